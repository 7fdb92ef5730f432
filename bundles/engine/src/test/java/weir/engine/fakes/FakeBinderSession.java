package weir.engine.fakes;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import weir.api.algebra.Project;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.script.BoundScript;
import weir.engine.planner.script.QueryReplanner;
import weir.engine.planner.script.ScriptBinder;

/** Binds scripts against one catalog, and takes all their queries for running. */
public final class FakeBinderSession {
    public final PrebuiltSyntaxTreeLanguage language = new PrebuiltSyntaxTreeLanguage();
    public final FakeQueryEnvironments surroundings = new FakeQueryEnvironments()
            .with(
                    language,
                    new InMemoryListTransport(),
                    new CommitCountingTransport(),
                    FakeQueryEnvironments.operator(Project.KIND));
    public final Catalog catalog = new Catalog(Options.NONE);
    public final Map<String, QueryReplanner.ReplannedQuery> running = new HashMap<>();

    public BoundScript bind(Statement... statements) {
        return keep(binder("script", statements).bind(false));
    }

    public BoundScript deploy(String name, Statement... statements) {
        return keep(binder(name, statements).rebind());
    }

    public Plan planOf(String query) {
        return requireNonNull(running.get(query)).query().plan();
    }

    /** The problems of a script that must fail, each as "place: message". */
    public List<String> problemsOf(Statement... statements) {
        return Assertions.assertThrows(ScriptException.class, () -> bind(statements)).problems().stream()
                .map(problem -> problem.place().file() + ": " + problem.message())
                .toList();
    }

    private ScriptBinder binder(String name, Statement... statements) {
        return new ScriptBinder(language.script(name, statements), catalog, surroundings.planning(), running);
    }

    private BoundScript keep(BoundScript bound) {
        bound.droppedQueries().forEach(running::remove);
        for (PlannedQuery query : bound.queries()) {
            running.put(
                    query.name(),
                    new QueryReplanner.ReplannedQuery(
                            query, requireNonNull(bound.definitions().get(query.name()))));
        }
        return bound;
    }
}
