package weir.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.Problem;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.Script;
import weir.api.syntax.Statement;
import weir.api.syntax.Term;
import weir.flow.graph.FlowScriptGraph;
import weir.flow.text.FlowBox;
import weir.flow.text.FlowScriptStatements;
import weir.flow.text.TokenRange;

/** Queries as graphs of named boxes. Its declarations and expressions are those of CQL, whose service parses them. */
@Component(service = Language.class)
public final class FlowLanguage implements Language {
    private static final int MOST_PROBLEMS = 100;

    private final Language cql;

    @Activate
    public FlowLanguage(@Reference(target = "(language=cql)") Language cql) {
        this.cql = cql;
    }

    @Override
    public Description describe() {
        return Description.of("flow", "a query as a graph of named boxes").reading(MAX_NESTING);
    }

    @Override
    public List<Statement> parse(Script script, Options settings) {
        var text = new FlowScriptStatements(script, cql, settings);
        var problems = new ArrayList<Problem>();
        var declarations = new ArrayDeque<Statement>();
        attempt(problems, () -> declarations.addAll(cql.parse(text.declarations(), settings)));

        var graph = new FlowScriptGraph(
                text.statements().stream()
                        .filter(TokenRange::isAssignment)
                        .map(TokenRange::name)
                        .toList(),
                settings);
        for (TokenRange statement : text.statements()) {
            if (statement.isAssignment()) {
                attempt(problems, () -> add(statement, graph));
            } else if (!declarations.isEmpty()) {
                graph.declare(declarations.remove());
            }
        }
        if (problems.isEmpty()) {
            return graph.statements();
        }
        problems.sort(Comparator.comparingInt(problem -> problem.place().line()));
        throw new ScriptException(problems);
    }

    @Override
    public Term parseExpression(String text, Place start, Options settings) {
        return cql.parseExpression(text, start, settings);
    }

    private void add(TokenRange assignment, FlowScriptGraph graph) {
        try {
            graph.add(FlowBox.read(assignment, cql, graph.settings()));
        } catch (ScriptException wrong) {
            graph.skip(assignment.name());
            throw wrong;
        } catch (StackOverflowError limitSetTooHigh) {
            throw new ScriptException(
                    assignment.name().place(),
                    "this nests too deeply to be read, whatever max_nesting allows; split it with view(...)");
        }
    }

    private static void attempt(List<Problem> problems, Runnable step) {
        try {
            if (problems.size() < MOST_PROBLEMS) {
                step.run();
            }
        } catch (ScriptException wrong) {
            problems.addAll(wrong.problems());
        }
    }
}
