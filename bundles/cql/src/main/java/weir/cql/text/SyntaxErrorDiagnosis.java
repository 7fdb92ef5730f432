package weir.cql.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import weir.api.problem.NameSuggestion;
import weir.api.problem.ScriptException;
import weir.cql.grammar.CqlParser;

/**
 * Says why a phrase does not parse. It tries the repairs that people most often need, and reports one with which the
 * parser gets clearly further. The fault may lie a word before the parser's stop: a misspelt keyword passes for an alias.
 */
final class SyntaxErrorDiagnosis {
    /** Each trial parses the phrase again, so a longer one is only told where it stops. */
    private static final int MOST_TOKENS_TRIED = 5_000;

    private static final int TOKENS_THAT_CONFIRM = 3;
    private static final int MOST_LISTED = 9;
    private static final int LONGEST_QUOTED = 40;
    private static final List<Integer> PUNCTUATION =
            List.of(CqlParser.COMMA, CqlParser.OPEN, CqlParser.CLOSE, CqlParser.CLOSE_WINDOW, CqlParser.EQUALS);

    private final ParsableTokenSequence<?> statementTokens;
    private final List<Token> tokens;
    private final int stop;

    SyntaxErrorDiagnosis(ParsableTokenSequence<?> statementTokens) {
        this.statementTokens = statementTokens;
        this.tokens = statementTokens.tokens();
        this.stop = statementTokens.reach(tokens);
    }

    ScriptException error() {
        Optional<ScriptException> known = UnsupportedKeywords.refusal(statementTokens.source(), tokens, stop)
                .or(() -> UnsupportedSqlForms.refusal(statementTokens.source(), tokens, stop));
        if (stop > MOST_TOKENS_TRIED) {
            return known.orElseGet(() -> at(stop, "unexpected " + shown(stop)));
        }
        return known.or(this::unquotedValue)
                .or(() -> misspelt(stop - 1))
                .or(() -> misspelt(stop))
                .or(() -> SyntaxHints.ofWindow(statementTokens.source(), tokens, stop))
                .or(this::missingSemicolon)
                .or(this::strayComma)
                .or(() -> reserved(stop))
                .or(() -> reserved(stop - 1))
                .or(this::missingComma)
                .orElseGet(this::unexpected);
    }

    /** An option's value that goes on past its first word, as a path does. */
    private Optional<ScriptException> unquotedValue() {
        boolean goesOn = type(stop - 2) == CqlParser.EQUALS
                && type(stop - 1) != CqlParser.TEXT
                && ScriptSourceText.touch(tokens.get(stop - 1), tokens.get(stop))
                && type(stop) != Token.EOF
                && !PUNCTUATION.contains(type(stop));
        return when(goesOn && !fitsAt(stop - 1, CqlParser.OPEN), stop - 1, "put this value in 'single quotes'");
    }

    private Optional<ScriptException> misspelt(int index) {
        if (type(index) != CqlParser.WORD) {
            return Optional.empty();
        }
        String word = tokens.get(index).getText();
        List<String> fitting = CqlTokenizer.keywords().entrySet().stream()
                .filter(keyword ->
                        NameSuggestion.nearest(word, List.of(keyword.getKey())).isPresent())
                .filter(keyword -> word.length() > 1 && mends(index, 1, keyword.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        return NameSuggestion.nearest(word, fitting)
                .map(keyword -> at(index, "unexpected " + shown(index) + "; did you mean '" + keyword + "'?"));
    }

    private Optional<ScriptException> missingSemicolon() {
        boolean opensStatement = switch (type(stop)) {
            case CqlParser.CREATE, CqlParser.SELECT, CqlParser.INSERT, CqlParser.DROP, CqlParser.SET, CqlParser.WITH ->
                statementTokens.reach(tokens.subList(stop, Math.min(tokens.size(), stop + MOST_TOKENS_TRIED))) > 1;
            default -> false;
        };
        return when(opensStatement && fits(Token.EOF), stop, "a ';' is missing before " + shown(stop));
    }

    private Optional<ScriptException> strayComma() {
        return when(
                type(stop - 1) == CqlParser.COMMA && mends(stop - 1, 1),
                stop - 1,
                "remove this ',' before " + shown(stop));
    }

    private Optional<ScriptException> reserved(int index) {
        boolean lacksSelectList = type(index) == CqlParser.FROM
                && type(index - 1) == CqlParser.SELECT
                && type(index + 1) == CqlParser.WORD;
        if (!CqlTokenizer.isReserved(type(index))
                || index == 0
                || lacksSelectList
                || !mends(index, 1, CqlParser.WORD)) {
            return Optional.empty();
        }
        // Where the parser took it as a keyword, the next token must rule that out: a clause may just be unfinished.
        boolean meantAsName =
                index == stop || type(index - 1) == CqlParser.COMMA || type(index - 1) == CqlParser.SELECT;
        return when(
                meantAsName,
                index,
                shown(index) + " is a reserved word; to use it as a name, write \""
                        + tokens.get(index).getText() + "\"");
    }

    private Optional<ScriptException> missingComma() {
        for (int index = stop; index >= Math.max(1, stop - 1); index--) {
            if (type(index) != CqlParser.OPEN && mends(index, 0, CqlParser.COMMA)) {
                return Optional.of(at(index, "unexpected " + shown(index) + "; is a ',' missing before it?"));
            }
        }
        return Optional.empty();
    }

    private ScriptException unexpected() {
        List<String> expected = expected();
        if (expected.isEmpty()) {
            return at(stop, "unexpected " + shown(stop) + SyntaxHints.ofStatement(tokens, stop));
        }
        int last = expected.size() - 1;
        String choices = last == 0
                ? expected.get(0)
                : String.join(", ", expected.subList(0, last)) + " or " + expected.get(last);
        return at(stop, "expected " + choices + ", but found " + shown(stop));
    }

    /** What could stand at the stop, as far as that is short enough to help. */
    private List<String> expected() {
        if (fits(CqlParser.CASE) && fits(CqlParser.NUMBER)) {
            return List.of(fits(CqlParser.WITH) ? "a value" : "an expression");
        }
        if (fits(CqlParser.INTERVAL) && fits(CqlParser.MINUS) && !fits(CqlParser.TEXT) && !fits(CqlParser.OR)) {
            return List.of("an amount, such as 5 MINUTES");
        }
        if (fits(CqlParser.USING) && !fits(CqlParser.SELECT)) {
            return List.of("ON", "USING");
        }
        var expected = new ArrayList<String>();
        boolean takesName = fits(CqlParser.WORD);
        boolean mayEnd = fits(Token.EOF);
        if (takesName && !mayEnd && fits(CqlParser.QUOTED) && !fits(CqlParser.COMMA)) {
            expected.add(nameRole());
        }
        if (fits(CqlParser.NUMBER)) {
            expected.add("a number");
        }
        if (fits(CqlParser.TEXT)) {
            expected.add("text in 'single quotes'");
        }
        PUNCTUATION.stream()
                .filter(this::fits)
                .map(CqlParser.VOCABULARY::getLiteralName)
                .forEach(expected::add);
        var keywords = CqlTokenizer.keywords().entrySet().stream()
                .filter(keyword -> !takesName && fits(keyword.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(ArrayList::new));
        if (keywords.contains("IS")) {
            // After a whole operand, any operator could follow. What is due is what closes it.
            expected.removeAll(List.of("'='", "'('"));
            keywords.removeAll(List.of("AND", "BETWEEN", "ILIKE", "IN", "IS", "LIKE", "NOT", "OR", "SIMILAR"));
        }
        keywords.remove("PLACING");
        if (keywords.size() <= MOST_LISTED) {
            expected.addAll(keywords);
        } else {
            Stream.of("THEN", "END", "AS").filter(keywords::contains).limit(1).forEach(expected::add);
        }
        return mayEnd ? List.of() : expected;
    }

    private String nameRole() {
        if (type(stop - 1) == CqlParser.OPEN_WINDOW) {
            return "a window, such as TUMBLE 1 MINUTE or ROWS 100";
        }
        boolean followsColumn = type(stop - 1) != CqlParser.COMMA && fits(CqlParser.AS) && !fits(CqlParser.OR);
        return followsColumn ? "a type" : "a name";
    }

    private boolean fits(int type) {
        return fitsAt(stop, type);
    }

    private boolean fitsAt(int index, int type) {
        var attempt = new ArrayList<>(tokens.subList(0, index));
        attempt.add(CqlTokenizer.retyped(tokens.get(index), type));
        return statementTokens.reach(attempt) > index;
    }

    /** Whether the parser gets clearly past its stop once some tokens are replaced by others of these types. */
    private boolean mends(int index, int removed, int... inserted) {
        var attempt = new ArrayList<>(tokens.subList(0, index));
        Arrays.stream(inserted).forEach(type -> attempt.add(CqlTokenizer.retyped(tokens.get(index), type)));
        attempt.addAll(tokens.subList(index + removed, Math.min(tokens.size(), stop + TOKENS_THAT_CONFIRM)));
        return statementTokens.reach(attempt) >= attempt.size();
    }

    private int type(int index) {
        return index < 0 ? Token.INVALID_TYPE : tokens.get(index).getType();
    }

    private String shown(int index) {
        String text = tokens.get(index).getText();
        if (text.isEmpty()) {
            return "the end of the text";
        }
        String line = text.lines().findFirst().orElseThrow();
        String cut = line.length() > LONGEST_QUOTED ? line.substring(0, LONGEST_QUOTED) + "..." : line;
        return type(index) == CqlParser.TEXT ? "the text " + cut : "'" + cut + "'";
    }

    private Optional<ScriptException> when(boolean applies, int index, String message) {
        return applies ? Optional.of(at(index, message)) : Optional.empty();
    }

    private ScriptException at(int index, String message) {
        return statementTokens.source().error(tokens.get(index), message);
    }
}
