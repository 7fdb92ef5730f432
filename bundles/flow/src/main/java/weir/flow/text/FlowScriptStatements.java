package weir.flow.text;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.syntax.Language;
import weir.api.syntax.Script;
import weir.flow.grammar.FlowLexer;
import weir.support.script.ScriptLineIndex;

/** A script, cut into its statements. */
public final class FlowScriptStatements {
    private final Script script;
    private final String text;
    private final ScriptLineIndex lines;
    private final List<TokenRange> statements = new ArrayList<>();

    public FlowScriptStatements(Script script, Language cql, Options settings) {
        this.script = script;
        this.text = script.text().replaceFirst("^\uFEFF", "");
        this.lines = new ScriptLineIndex(text, new Place(script.name(), 1, 1, ""));
        List<Token> tokens = List.copyOf(new FlowLexer(CharStreams.fromString(text)).getAllTokens());
        if (!tokens.isEmpty() && tokens.get(tokens.size() - 1).getType() == FlowLexer.UNCLOSED) {
            // No statement's end can be trusted now. CQL refuses such a text at the quote or comment that is to blame.
            cql.parseExpression(text, lines.at(0), settings);
        }
        int start = 0;
        for (int end = 0; end <= tokens.size(); end++) {
            if (end == tokens.size() || tokens.get(end).getType() == FlowLexer.SEMICOLON) {
                if (end > start) {
                    statements.add(new TokenRange(this, tokens.subList(start, end)));
                }
                start = end + 1;
            }
        }
        statements.forEach(TokenRange::refuseRunningIntoBox);
    }

    public List<TokenRange> statements() {
        return statements;
    }

    /** The script with its boxes blanked out, which leaves CQL with every word in its place. */
    public Script declarations() {
        int[] points = text.codePoints().toArray();
        for (TokenRange statement : statements) {
            if (statement.isAssignment()) {
                for (int i = statement.firstPoint(); i <= statement.lastPoint(); i++) {
                    points[i] = points[i] == '\n' || points[i] == '\r' ? points[i] : ' ';
                }
            }
        }
        return new Script(script.name(), new String(points, 0, points.length), script.folder());
    }

    Place place(Token token) {
        return lines.at(token.getStartIndex());
    }
}
