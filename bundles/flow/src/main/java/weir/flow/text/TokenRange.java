package weir.flow.text;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.flow.grammar.FlowLexer;

/** One or more successive tokens of a script. */
public record TokenRange(FlowScriptStatements script, List<Token> tokens) {
    /** Whether it starts with {@code name =}. */
    public boolean isAssignment() {
        return isName(0) && is(1, FlowLexer.EQUALS);
    }

    /** The first token, without its quotes. */
    public Name name() {
        String typed = tokens.get(0).getText();
        return new Name(
                is(0, FlowLexer.QUOTED) ? typed.substring(1, typed.length() - 1).replace("\"\"", "\"") : typed,
                place());
    }

    /** No declaration has {@code ) name = kind(} in it, and no box. */
    void refuseRunningIntoBox() {
        for (int i = 1; i < size(); i++) {
            if (is(i - 1, FlowLexer.CLOSE)
                    && from(i).isAssignment()
                    && isName(i + 2)
                    && is(i + 3, FlowLexer.OPEN)
                    && startsLine(i)) {
                throw new ScriptException(from(i).place(), "a ';' is missing before this box");
            }
        }
    }

    private boolean startsLine(int index) {
        return from(index - 1).place().line() < from(index).place().line();
    }

    Place place() {
        return script.place(tokens.get(0));
    }

    /** Exactly as it was typed. */
    String text() {
        return tokens.get(0).getInputStream().getText(Interval.of(firstPoint(), lastPoint()));
    }

    int firstPoint() {
        return tokens.get(0).getStartIndex();
    }

    int lastPoint() {
        return tokens.get(size() - 1).getStopIndex();
    }

    int size() {
        return tokens.size();
    }

    TokenRange from(int start) {
        return between(start, size());
    }

    TokenRange between(int start, int end) {
        return new TokenRange(script, tokens.subList(start, end));
    }

    boolean is(int index, int type) {
        return index >= 0 && index < size() && tokens.get(index).getType() == type;
    }

    boolean isName(int index) {
        return is(index, FlowLexer.WORD) || is(index, FlowLexer.QUOTED);
    }

    /** Whether it ends in these keywords, after something that is no qualifier. */
    boolean endsWith(String... keywords) {
        int start = size() - keywords.length;
        return start > 0
                && !is(start - 1, FlowLexer.DOT)
                && IntStream.range(0, keywords.length)
                        .allMatch(i -> tokens.get(start + i).getText().equalsIgnoreCase(keywords[i]));
    }

    TokenRange withoutLast(int count) {
        return between(0, size() - count);
    }

    /** Where the bracket that it starts with is closed, or -1. */
    int closingBracket() {
        int depth = 0;
        for (int i = 0; i < size(); i++) {
            depth += depthChange(i);
            if (depth == 0) {
                return i;
            }
        }
        return -1;
    }

    boolean isBracketed() {
        return is(0, FlowLexer.OPEN) && closingBracket() == size() - 1;
    }

    /** Of a span in brackets, the parts between its own commas. */
    List<TokenRange> parts() {
        var parts = new ArrayList<TokenRange>();
        int start = 1;
        int depth = 0;
        for (int i = 1; i < size() && size() > 2; i++) {
            if (depth == 0 && (is(i, FlowLexer.COMMA) || is(i, FlowLexer.CLOSE))) {
                if (i == start) {
                    throw expected(i, "an argument");
                }
                parts.add(between(start, i));
                start = i + 1;
            }
            depth += depthChange(i);
        }
        return parts;
    }

    ScriptException expected(int index, String what) {
        return index < size()
                ? new ScriptException(
                        from(index).place(),
                        "expected " + what + ", but found '" + tokens.get(index).getText() + "'")
                : new ScriptException(from(size() - 1).place(), "expected " + what + " after this");
    }

    private int depthChange(int index) {
        return is(index, FlowLexer.OPEN) ? 1 : is(index, FlowLexer.CLOSE) ? -1 : 0;
    }
}
