package weir.cql.text;

import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.antlr.v4.runtime.Token;
import weir.api.plugin.Options;
import weir.api.syntax.Language;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;
import weir.cql.grammar.CqlParser;
import weir.support.script.NestingDepthCheck;

/** Keeps to {@link Language#MAX_NESTING}: in the tokens before they are parsed, and in the tree that comes of them. */
public record NestingLimit(long limit) {
    private static final Set<String> CHAINING = Set.of("+", "-", "*", "/", "%", "||", "->", "->>");

    public static NestingLimit of(Options settings) {
        long limit = settings.integer(Language.MAX_NESTING);
        if (limit < 1) {
            throw settings.wrong(Language.MAX_NESTING, "at least 1");
        }
        return new NestingLimit(limit);
    }

    public <T> Statement statement(ParsableTokenSequence<T> tokens, Function<T, Statement> builder) {
        return build(tokens, builder, new NestingDepthCheck(limit)::check);
    }

    public <T> Term term(ParsableTokenSequence<T> tokens, Function<T, Term> builder) {
        return build(tokens, builder, new NestingDepthCheck(limit)::check);
    }

    private <T, R> R build(ParsableTokenSequence<T> tokens, Function<T, R> builder, Consumer<R> check) {
        checkBrackets(tokens);
        try {
            R tree = builder.apply(tokens.parse());
            check.accept(tree);
            return tree;
        } catch (StackOverflowError limitSetTooHigh) {
            throw tokens.source()
                    .error(
                            tokens.tokens().get(0),
                            "this nests too deeply to be read, whatever max_nesting allows; split it into views");
        }
    }

    /** A chain of more operators than the limit's square nests too deeply whatever their precedence, and its tree could fill the heap. */
    private void checkBrackets(ParsableTokenSequence<?> tokens) {
        long chained = 0;
        int depth = 0;
        int previous = Token.INVALID_TYPE;
        for (Token token : tokens.tokens()) {
            switch (token.getType()) {
                case CqlParser.OPEN, CqlParser.OPEN_WINDOW, CqlParser.CASE -> depth++;
                case CqlParser.CLOSE, CqlParser.CLOSE_WINDOW -> depth--;
                case CqlParser.END -> depth -= depth > 0 && endsOperand(previous) ? 1 : 0;
                default -> {}
            }
            boolean breaksChain = token.getType() == CqlParser.COMMA || CqlTokenizer.isReserved(token.getType());
            chained = breaksChain ? 0 : chained + (CHAINING.contains(token.getText()) ? 1 : 0);
            if (depth > limit || chained / limit > limit) {
                throw NestingDepthCheck.tooDeep(tokens.source().place(token), limit);
            }
            previous = token.getType();
        }
    }

    /** After anything else, "end" is the name of a column. */
    private static boolean endsOperand(int type) {
        return switch (type) {
            case CqlParser.CLOSE,
                    CqlParser.NUMBER,
                    CqlParser.TEXT,
                    CqlParser.QUOTED,
                    CqlParser.TRUE,
                    CqlParser.FALSE,
                    CqlParser.NULL -> true;
            default -> CqlTokenizer.isWord(type) && !CqlTokenizer.isReserved(type);
        };
    }
}
