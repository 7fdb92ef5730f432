package weir.engine.planner.script;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.Script;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.OptionVariableSubstitution;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.StatementWithOrigin;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.history.HistoryTimeBounds;
import weir.engine.planner.history.QueryStart;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plan.QueryPlanner;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.revision.RevisionPlanner;
import weir.engine.planner.view.ViewLayout;
import weir.engine.planner.view.ViewReaderCheck;

/** Carries out one script's statements on queries, and gathers what they do to those of the session. */
final class QueryStatementBinder {
    private final Script script;
    private final Catalog catalog;
    private final CatalogStatementBinder definitions;
    private final Map<String, QueryReplanner.ReplannedQuery> running;
    private final Map<String, PlannedQuery> queries = new LinkedHashMap<>();
    private final Map<String, QueryDefinition> queryDefinitions = new HashMap<>();
    private final List<String> droppedQueries = new ArrayList<>();
    private final Map<String, QueryDeclarations> declarations = new HashMap<>();
    /** Whether a query must have the same name in the script's next version, wherever it then stands. */
    private boolean namesLast;

    QueryStatementBinder(
            Script script,
            Catalog catalog,
            CatalogStatementBinder definitions,
            Map<String, QueryReplanner.ReplannedQuery> running) {
        this.script = script;
        this.catalog = catalog;
        this.definitions = definitions;
        this.running = new HashMap<>(running);
    }

    /** Drops the queries of the last script of its name, for this one's to take their places. */
    void replaceLastVersion() {
        namesLast = true;
        catalog.queriesOf(script.name()).forEach(this::drop);
    }

    void plan(StatementWithOrigin<Statement.CreateQuery> written) {
        Statement.CreateQuery query = written.statement();
        Name given = query.name();
        String name = given != null ? given.text() : nameFor(query.sink());
        if (given != null && catalog.queries().contains(Catalog.key(name))) {
            if (!query.replace()) {
                throw new ScriptException(
                        given.place(),
                        "there is a query called '" + name
                                + "' already; choose another name, or use CREATE OR REPLACE");
            }
            drop(name);
        }
        QueryPlanningEnvironment environment = definitions.environment();
        Plan bound = HistoryTimeBounds.pushDown(
                definitions.bind(
                        query.select(),
                        relation -> Optional.ofNullable(running.get(Catalog.key(relation.text())))
                                .map(QueryReplanner.ReplannedQuery::query)),
                environment);
        boolean revises = RevisionPlanner.revises(bound);
        ViewReaderCheck.check(bound, revises, query.select().place(), view -> queries.containsKey(Catalog.key(view)));
        QueryPlanner.OptimisedPlan optimisedPlan =
                new QueryPlanner(environment).plan(bound, query.select().place());
        SinkDefinition sink = query.sink() == null ? null : sinkFor(query.sink(), optimisedPlan.plan(), revises);
        queryDefinitions.put(Catalog.key(name), new QueryDefinition(written, catalog.definitionsAlone()));
        catalog.addQuery(name, script.name());
        queries.put(
                Catalog.key(name),
                new PlannedQuery(
                        name,
                        given != null,
                        bound,
                        QueryStart.on(
                                optimisedPlan.plan(),
                                OptionVariableSubstitution.fill(query.options(), environment),
                                environment),
                        optimisedPlan.rewrites(),
                        revises,
                        sink,
                        environment));
    }

    /** Plans the query that keeps a materialized view. */
    void planView(StatementWithOrigin<Statement.CreateMaterializedView> written) {
        plan(written.asQuery());
        QueryPlanningEnvironment environment = definitions.environment();
        Options options = OptionVariableSubstitution.fill(written.statement().options(), environment);
        queries.computeIfPresent(
                Catalog.key(written.statement().name().text()),
                (key, query) -> query.withPlan(
                        ViewLayout.derive(requireNonNull(query.bound()), options, new PluginBinderContext(environment))
                                .on(query.plan())));
    }

    private String nameFor(@Nullable Name sink) {
        return namesLast && sink != null && !catalog.queries().contains(Catalog.key(sink.text()))
                ? sink.text()
                : catalog.unusedQueryName("q");
    }

    private SinkDefinition sinkFor(Name name, Plan plan, boolean revises) {
        SinkDefinition sink = definitions.sink(name);
        for (PlannedQuery other : queries.values()) {
            if (other.sink() != null && other.sink().isSameAs(sink)) {
                throw new ScriptException(
                        name.place(),
                        "the query " + other.name()
                                + " writes there already; combine the two with UNION ALL, or use another sink");
            }
        }
        sink.check(definitions.environment(), plan.schema(), revises);
        return sink;
    }

    void drop(String name) {
        catalog.forgetQuery(name);
        running.remove(Catalog.key(name));
        declarations.remove(Catalog.key(name));
        if (queries.remove(Catalog.key(name)) == null) {
            droppedQueries.add(name);
        }
    }

    /** Changes the declarations on a query. One that runs is only tried here, and follows once the script is accepted. */
    void amend(Name name, UnaryOperator<QueryDeclarations> change) {
        String key = Catalog.key(name.text());
        PlannedQuery own = queries.get(key);
        QueryReplanner.ReplannedQuery known = own == null
                ? running.get(key)
                : new QueryReplanner.ReplannedQuery(own, requireNonNull(queryDefinitions.get(key)));
        if (known == null) {
            throw new ScriptException(
                    name.place(),
                    "the query " + name.text() + " does not run; declare this in the script that creates it");
        }
        QueryDeclarations changed = change.apply(declarations.getOrDefault(
                key, QueryDeclarations.of(known.query().plan())));
        Optional<QueryReplanner.ReplannedQuery> replanned = new QueryReplanner(
                        catalog, QueryReplanner.ReplanCause.OVERLOAD, Map.of(key, changed), List.of())
                .replan(known.query(), known.definition());
        if (own == null) {
            declarations.put(key, changed);
        } else {
            replanned.ifPresent(next -> put(key, next));
        }
    }

    /**
     * @param cause which of the declarations that came after a query it must follow
     * @param declared whether the script has a declaration
     */
    BoundScript outcome(QueryReplanner.ReplanCause cause, boolean declared) {
        List<PlannedQuery> peers = Stream.concat(
                        running.values().stream().map(QueryReplanner.ReplannedQuery::query), queries.values().stream())
                .toList();
        var replanner = new QueryReplanner(catalog, cause, Map.of(), peers);
        boolean declares = declared;
        for (String key : List.copyOf(queries.keySet())) {
            Optional<QueryReplanner.ReplannedQuery> replanned =
                    replanner.replan(requireNonNull(queries.get(key)), requireNonNull(queryDefinitions.get(key)));
            replanned.ifPresent(next -> put(key, next));
            // Running queries may have had no window for their stream's shedder.
            declares |= replanned.isPresent();
        }
        return new BoundScript(List.copyOf(queries.values()), queryDefinitions, droppedQueries, declares, declarations);
    }

    private void put(String key, QueryReplanner.ReplannedQuery replanned) {
        queries.put(key, replanned.query());
        queryDefinitions.put(key, replanned.definition());
    }
}
