package weir.cql.text;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import weir.api.time.TimeAmount;
import weir.cql.grammar.CqlLexer;
import weir.cql.grammar.CqlParser;

/** Cuts a text into tokens, and tells keywords and units from other words. */
public final class CqlTokenizer {
    private static final Map<String, Integer> KEYWORDS = keywordsByName();

    private static final Set<Integer> NESTED_TYPES = Set.of(CqlParser.ARRAY, CqlParser.MAP, CqlParser.ROW);

    private CqlTokenizer() {}

    /** The tokens of each statement that is not empty. Each list ends in an EOF, which is placed at the semicolon. */
    public static List<List<Token>> statements(ScriptSourceText source) {
        var statements = new ArrayList<List<Token>>();
        var current = new ArrayList<Token>();
        for (Token token : all(source)) {
            if (token.getType() != CqlParser.SEMICOLON && token.getType() != Token.EOF) {
                current.add(token);
            } else if (!current.isEmpty()) {
                current.add(retyped(token, Token.EOF));
                statements.add(current);
                current = new ArrayList<>();
            }
        }
        return statements;
    }

    /** All the tokens, and an EOF that is placed right after the last of them. */
    public static List<Token> all(ScriptSourceText source) {
        var lexer = new CqlLexer(CharStreams.fromString(source.text()));
        var tokens = new ArrayList<Token>();
        var end = new CommonToken(Token.EOF, "");

        int openTypes = 0;
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            int type = token.getType();
            if (type == CqlParser.SHIFT_RIGHT && openTypes > 1) {
                tokens.addAll(List.of(halfOf(token, token.getStartIndex()), halfOf(token, token.getStopIndex())));
                openTypes -= 2;
            } else {
                openTypes += type == CqlParser.LESS && NESTED_TYPES.contains(typeFromEnd(tokens, 1)) ? 1 : 0;
                openTypes -= type == CqlParser.GREATER && openTypes > 0 ? 1 : 0;
                tokens.add(type == CqlParser.WORD ? sorted(token, tokens) : token);
            }
            end.setStartIndex(token.getStopIndex() + 1);
        }
        blameFirstUnclosedText(tokens);
        tokens.add(end);
        return tokens;
    }

    /** The tokens, in which the keywords that version 1.0 took for aliases are plain words. */
    public static List<Token> withKeywordsOfVersion1(List<Token> tokens) {
        Set<Integer> later = Set.of(
                CqlParser.ANTI,
                CqlParser.ASOF,
                CqlParser.LATERAL,
                CqlParser.QUALIFY,
                CqlParser.SEMI,
                CqlParser.SIMILAR,
                CqlParser.WINDOW);
        return tokens.stream()
                .map(token -> later.contains(token.getType()) ? retyped(token, CqlParser.WORD) : token)
                .toList();
    }

    static boolean isReserved(int type) {
        return CqlParser._ATN
                .nextTokens(CqlParser._ATN.ruleToStartState[CqlParser.RULE_reservedWord])
                .contains(type);
    }

    /** Whether it is a name or a keyword, without quotes. */
    static boolean isWord(int type) {
        return type == CqlParser.WORD || type >= CqlParser.UNIT;
    }

    /** The token types of the keywords, by their names in upper case. */
    static Map<String, Integer> keywords() {
        return KEYWORDS;
    }

    static Token retyped(Token token, int type) {
        var copy = new CommonToken(token);
        copy.setType(type);
        return copy;
    }

    /** One of the two brackets that end a type such as {@code ARRAY<ARRAY<INT>>}. */
    private static Token halfOf(Token shift, int index) {
        var half = new CommonToken(retyped(shift, CqlParser.GREATER));
        half.setText(">");
        half.setStartIndex(index);
        half.setStopIndex(index);
        return half;
    }

    private static Map<String, Integer> keywordsByName() {
        var keywords = new LinkedHashMap<String, Integer>();
        for (int type = CqlParser.UNIT + 1; type <= CqlParser.VOCABULARY.getMaxTokenType(); type++) {
            keywords.put(CqlParser.VOCABULARY.getSymbolicName(type), type);
        }
        return Collections.unmodifiableMap(keywords);
    }

    private static Token sorted(Token word, List<Token> before) {
        String text = word.getText();
        Integer keyword = KEYWORDS.get(text.toUpperCase(Locale.ROOT));
        // Some letters beyond ASCII have an upper case within it.
        if (keyword != null && StandardCharsets.US_ASCII.newEncoder().canEncode(text)) {
            return retyped(word, keyword);
        }
        boolean endsInterval = typeFromEnd(before, 2) == CqlParser.INTERVAL
                && (typeFromEnd(before, 1) == CqlParser.NUMBER
                        || (typeFromEnd(before, 1) == CqlParser.TEXT
                                && before.get(before.size() - 1)
                                        .getText()
                                        .chars()
                                        .noneMatch(Character::isLetter)));
        boolean endsDuration = typeFromEnd(before, 1) == CqlParser.NUMBER
                && (TimeAmount.Unit.named(text).isPresent()
                        || (TimeAmount.one(text).isPresent() && isInBrackets(before)));
        return endsInterval || endsDuration ? retyped(word, CqlParser.UNIT) : word;
    }

    private static int typeFromEnd(List<Token> tokens, int distance) {
        return tokens.size() < distance
                ? Token.INVALID_TYPE
                : tokens.get(tokens.size() - distance).getType();
    }

    /**
     * A quote that is left open pairs with the next one, and so on to the end of the script. The one to blame is the first
     * whose text runs over a line's end or into a word. What follows it is inside out, and is left unread.
     */
    private static void blameFirstUnclosedText(List<Token> tokens) {
        if (typeFromEnd(tokens, 1) != CqlParser.UNCLOSED_TEXT) {
            return;
        }
        for (int i = 0; i < tokens.size() - 1; i++) {
            Token token = tokens.get(i);
            Token next = tokens.get(i + 1);
            boolean runsIntoWord = ScriptSourceText.touch(token, next)
                    && (isWord(next.getType()) || next.getType() == CqlParser.NUMBER);
            if (token.getType() == CqlParser.TEXT
                    && (runsIntoWord || token.getText().contains("\n"))) {
                tokens.subList(i, tokens.size()).clear();
                tokens.add(retyped(token, CqlParser.UNCLOSED_TEXT));
            }
        }
    }

    /** Outside a window, {@code 2024 year} is a number and its alias. */
    private static boolean isInBrackets(List<Token> before) {
        for (int at = before.size() - 1; at >= 0; at--) {
            String text = before.get(at).getText();
            if (text.equals("[") || text.equals("]") || text.equalsIgnoreCase("SELECT")) {
                return text.equals("[");
            }
        }
        return false;
    }
}
