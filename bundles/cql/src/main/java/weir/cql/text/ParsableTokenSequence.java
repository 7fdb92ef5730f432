package weir.cql.text;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import weir.cql.grammar.CqlParser;

/** The tokens of one statement or expression, up to an EOF, and the rule that they should match. */
public record ParsableTokenSequence<T>(ScriptSourceText source, List<Token> tokens, Function<CqlParser, T> rule) {
    /** The parse tree, or a placed error. */
    public T parse() {
        LexicalErrorCheck.refuseBadCharacters(source, tokens);
        try {
            return rule.apply(parser(tokens, PredictionMode.SLL));
        } catch (ParseCancellationException perhapsForLackOfContext) {
            if (reach(tokens) < tokens.size()) {
                throw new SyntaxErrorDiagnosis(this).error();
            }
            return rule.apply(parser(tokens, PredictionMode.LL));
        }
    }

    public boolean fits() {
        return reach(tokens) == tokens.size();
    }

    /** How many of these tokens fit the rule before one does not. */
    int reach(List<Token> attempt) {
        CqlParser parser = parser(attempt, PredictionMode.LL);
        parser.setBuildParseTree(false);
        try {
            T unused = rule.apply(parser);
            return attempt.size();
        } catch (ParseCancellationException stopped) {
            return ((RecognitionException) requireNonNull(stopped.getCause()))
                    .getOffendingToken()
                    .getTokenIndex();
        }
    }

    private static CqlParser parser(List<Token> tokens, PredictionMode mode) {
        var parser = new CqlParser(new CommonTokenStream(new ListTokenSource(tokens)));
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        parser.getInterpreter().setPredictionMode(mode);
        return parser;
    }
}
