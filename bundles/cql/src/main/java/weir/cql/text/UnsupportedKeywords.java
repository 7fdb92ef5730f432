package weir.cql.text;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import weir.api.problem.NameSuggestion;
import weir.api.problem.ScriptException;
import weir.cql.grammar.CqlParser;

/**
 * Keywords of other dialects of SQL. They are names here, but taken for an alias they would change what a query means in silence, so as
 * an alias they need AS.
 */
public final class UnsupportedKeywords {
    private static final String JOINS = "a join is INNER, LEFT, RIGHT, FULL, CROSS, SEMI, ANTI or ASOF";
    private static final Map<String, String> CURES = cures(
            "POSITIONAL", "number each side's rows with ROW_NUMBER(), and join on that",
            "APPLY", "write JOIN LATERAL (select) ON TRUE",
            "STRAIGHT_JOIN", "write JOIN",
            "PREWHERE", "write WHERE",
            "PIVOT", "write an aggregate with FILTER (WHERE ...) for each column",
            "UNPIVOT", "write a select for each column, and combine them with UNION ALL",
            "TABLESAMPLE", "read from a shedder, as in FROM random(s, drop => 0.9)",
            "MATCH_RECOGNIZE", "compare a row with earlier ones by LAG, or by a join that bounds the times",
            "MINUS", "write EXCEPT",
            "ISNULL", "write IS NULL",
            "NOTNULL", "write IS NOT NULL",
            "COLLATE", "text is ordered by UTF-16 code unit, so compare LOWER(x) to ignore case",
            "REGEXP RLIKE GLOB", "write LIKE or REGEXP_LIKE(text, pattern)",
            "OVERLAPS", "compare the starts and the ends",
            "XOR", "write <> between the two conditions");

    /** Words that other dialects put before JOIN, but that people also choose as aliases. */
    private static final Set<String> JOIN_WORDS = Set.of(
            "ANY",
            "ARRAY",
            "BROADCAST",
            "EXCEPTION",
            "GLOBAL",
            "HASH",
            "INTERVAL",
            "LOCAL",
            "LOOKUP",
            "LOOP",
            "LT",
            "MERGE",
            "NEAREST",
            "PASTE",
            "REMOTE",
            "SPLICE",
            "TEMPORAL",
            "LEFTOUTER",
            "LEFT_OUTER",
            "RIGHTOUTER",
            "RIGHT_OUTER",
            "FULLOUTER",
            "FULL_OUTER",
            "LEFT_ANTI",
            "LEFTANTI",
            "LEFT_SEMI",
            "LEFTSEMI",
            "AS_OF");

    private static final Set<Integer> OPEN_A_JOIN =
            Set.of(CqlParser.JOIN, CqlParser.INNER, CqlParser.LEFT, CqlParser.RIGHT, CqlParser.FULL, CqlParser.CROSS);
    private static final Set<Integer> END_AN_OPERAND = Set.of(
            CqlParser.WORD,
            CqlParser.QUOTED,
            CqlParser.CLOSE,
            CqlParser.CLOSE_WINDOW,
            CqlParser.NUMBER,
            CqlParser.TEXT);

    private UnsupportedKeywords() {}

    /** Refuses a statement that parses only because such a word, or a misspelt kind of join, passed for an alias. */
    public static void refuseAsAliases(ParsableTokenSequence<?> statementTokens, ParserRuleContext tree) {
        var pending = new ArrayDeque<ParserRuleContext>(List.of(tree));
        while (!pending.isEmpty()) {
            ParserRuleContext next = pending.remove();
            if (next instanceof CqlParser.BareAliasContext) {
                check(statementTokens, next.start);
            }
            pending.addAll(next.getRuleContexts(ParserRuleContext.class));
        }
    }

    /** The error for such a word before the parser's stop: one that follows an operand, and so can be no column. */
    static Optional<ScriptException> refusal(ScriptSourceText source, List<Token> tokens, int stop) {
        for (int index = 1; index <= stop; index++) {
            Token word = tokens.get(index);
            if (CURES.containsKey(spelling(word)) && standsAsKeyword(tokens, index)) {
                return Optional.of(source.error(word, absence(word)));
            }
        }
        return Optional.empty();
    }

    private static boolean standsAsKeyword(List<Token> tokens, int index) {
        int before = tokens.get(index - 1).getType();
        return END_AN_OPERAND.contains(before)
                || (before != CqlParser.JOIN && OPEN_A_JOIN.contains(before))
                || before == CqlParser.OUTER;
    }

    private static void check(ParsableTokenSequence<?> statementTokens, Token alias) {
        String asAlias = ". For an alias, write AS " + alias.getText();
        if (CURES.containsKey(spelling(alias))) {
            throw statementTokens.source().error(alias, absence(alias) + asAlias);
        }
        List<Token> tokens = statementTokens.tokens();
        int next = tokens.get(alias.getTokenIndex() + 1).getType();
        if (alias.getType() == CqlParser.QUOTED || !OPEN_A_JOIN.contains(next) || qualifiesAColumn(alias, tokens)) {
            return;
        }
        if (JOIN_WORDS.contains(spelling(alias))) {
            throw statementTokens.source().error(alias, "there is no " + spelling(alias) + " JOIN; " + JOINS + asAlias);
        }
        Optional<String> meant = NameSuggestion.nearest(alias.getText(), List.of("LEFT", "RIGHT", "FULL"));
        if (meant.isPresent() && next == CqlParser.JOIN) {
            throw statementTokens
                    .source()
                    .error(alias, "did you mean '" + meant.get() + "'? For an alias, write AS " + alias.getText());
        }
    }

    private static boolean qualifiesAColumn(Token alias, List<Token> tokens) {
        return IntStream.range(1, tokens.size())
                .anyMatch(index -> tokens.get(index).getText().equals(".")
                        && ScriptSourceText.unquoted(tokens.get(index - 1)).equalsIgnoreCase(alias.getText()));
    }

    private static String absence(Token word) {
        return "there is no " + spelling(word) + "; " + CURES.get(spelling(word));
    }

    private static String spelling(Token word) {
        return word.getText().toUpperCase(Locale.ROOT);
    }

    /** @param pairs words with spaces between them, and then their cure */
    private static Map<String, String> cures(String... pairs) {
        var cures = new HashMap<String, String>();
        for (int index = 0; index < pairs.length; index += 2) {
            for (String word : pairs[index].split(" ", -1)) {
                cures.put(word, pairs[index + 1]);
            }
        }
        return Map.copyOf(cures);
    }
}
