package weir.cql.text;

import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.cql.grammar.CqlParser;
import weir.support.script.ScriptLineIndex;

/** A text, and where in the user's file its tokens are. */
public final class ScriptSourceText {
    private final String text;
    private final ScriptLineIndex lines;

    /** A text whose first character is at {@code start}. */
    public ScriptSourceText(String text, Place start) {
        this.text = text;
        this.lines = new ScriptLineIndex(text, start);
    }

    public static ScriptSourceText ofFile(String name, String text) {
        return new ScriptSourceText(text.startsWith("\uFEFF") ? text.substring(1) : text, new Place(name, 1, 1, ""));
    }

    String text() {
        return text;
    }

    public Place place(Token token) {
        return lines.at(token.getStartIndex());
    }

    public Place place(ParserRuleContext phrase) {
        return place(phrase.start);
    }

    /** The name that a rule of one token matched. */
    public Name name(ParserRuleContext word) {
        String name = unquoted(word.start);
        if (name.isEmpty()) {
            throw error(word.start, "a name cannot be empty; an empty text is written ''");
        }
        return new Name(name, place(word));
    }

    public ScriptException error(Token token, String message) {
        return new ScriptException(place(token), message);
    }

    /** The phrase exactly as it was typed. */
    public static String typed(ParserRuleContext phrase) {
        return phrase.start
                .getInputStream()
                .getText(Interval.of(phrase.start.getStartIndex(), phrase.stop.getStopIndex()));
    }

    /** What a token says, without its quotes if it has any. */
    public static String unquoted(Token token) {
        String typed = token.getText();
        if (token.getType() != CqlParser.TEXT && token.getType() != CqlParser.QUOTED) {
            return typed;
        }
        String quote = typed.substring(0, 1);
        return typed.substring(1, typed.length() - 1).replace(quote + quote, quote);
    }

    /** Whether nothing, not even a space, stands between two tokens. */
    public static boolean touch(Token first, Token second) {
        return first.getStopIndex() + 1 == second.getStartIndex();
    }
}
