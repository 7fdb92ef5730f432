package weir.cql.text;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import weir.api.problem.ScriptException;
import weir.cql.grammar.CqlParser;

/** The form of what the user was writing, for an error that no small repair explains. */
final class SyntaxHints {
    private static final String WINDOW =
            "a window stands in square brackets right after its stream, as in FROM s [TUMBLE 1 MINUTE]"
                    + " or FROM s [RANGE 1 HOUR SLIDE 5 MINUTES]";
    private static final Set<Integer> WINDOW_WORDS = Set.of(
            CqlParser.TUMBLE, CqlParser.RANGE, CqlParser.ROWS, CqlParser.SESSION, CqlParser.LANDMARK, CqlParser.LATEST);
    private static final Set<Integer> CLAUSES = Set.of(
            CqlParser.FROM,
            CqlParser.JOIN,
            CqlParser.WHERE,
            CqlParser.GROUP,
            CqlParser.INCLUDE,
            CqlParser.HAVING,
            CqlParser.ORDER,
            CqlParser.LIMIT,
            CqlParser.EMIT);

    private SyntaxHints() {}

    /** The error for a window in the wrong place, in the wrong brackets or in another dialect's words. */
    static Optional<ScriptException> ofWindow(ScriptSourceText source, List<Token> tokens, int stop) {
        int type = tokens.get(stop).getType();
        if (type == CqlParser.OPEN_WINDOW) {
            return Optional.of(source.error(tokens.get(stop), WINDOW));
        }
        if (stop < 2 || (type != CqlParser.NUMBER && type != CqlParser.BY)) {
            return Optional.empty();
        }
        Token word = tokens.get(stop - 1);
        boolean bracketed = tokens.get(stop - 2).getType() == CqlParser.OPEN_WINDOW;
        boolean isSubscript = bracketed
                && (type == CqlParser.BY) == (word.getType() == CqlParser.LATEST)
                && word.getType() != CqlParser.LANDMARK;
        if (isSubscript && WINDOW_WORDS.contains(word.getType())) {
            return Optional.of(source.error(tokens.get(stop - 2), WINDOW));
        }
        return bracketed == WINDOW_WORDS.contains(word.getType())
                ? Optional.empty()
                : Optional.of(source.error(word, WINDOW));
    }

    /** The end of a message about a token before which the statement could have ended; empty if no form would help. */
    static String ofStatement(List<Token> tokens, int stop) {
        boolean creates = tokens.get(0).getType() == CqlParser.CREATE && stop > 2;
        int kind = creates
                ? tokens.get(tokens.get(1).getType() == CqlParser.OR ? 3 : 1).getType()
                : CqlParser.SELECT;
        return switch (kind) {
            case CqlParser.STREAM ->
                "; write CREATE STREAM name (columns) [ORDER BY column [SLACK duration]] WITH (options)";
            case CqlParser.TABLE -> "; write CREATE TABLE name (columns) WITH (options)";
            case CqlParser.SINK -> "; write CREATE SINK name WITH (options)";
            default ->
                CLAUSES.contains(tokens.get(stop).getType())
                        ? "; clauses go in the order FROM, JOIN, WHERE, GROUP BY, INCLUDE EMPTY, HAVING, ORDER BY, LIMIT, EMIT"
                        : "";
        };
    }
}
