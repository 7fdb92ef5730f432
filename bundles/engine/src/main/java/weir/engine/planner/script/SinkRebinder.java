package weir.engine.planner.script;

import java.util.List;
import java.util.Optional;
import weir.api.plugin.Options;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.OptionVariableSubstitution;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.StatementWithOrigin;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Has live queries follow the sinks that a script has defined anew. */
public final class SinkRebinder {
    private final Catalog catalog;
    private final SubmittedScript script;
    private final QueryPlanningEnvironment base;

    /**
     * @param catalog as the script has left it
     * @param base its settings win over the catalog's
     */
    public SinkRebinder(Catalog catalog, SubmittedScript script, QueryPlanningEnvironment base) {
        this.catalog = catalog;
        this.script = script;
        this.base = base;
    }

    /**
     * Empty if the query's sink is as it was.
     *
     * @throws weir.api.problem.ScriptException if the new one does not fit the query's columns
     */
    public Optional<QueryReplanner.ReplannedQuery> repoint(PlannedQuery query, QueryDefinition definition) {
        SinkDefinition old = query.sink();
        Catalog.CatalogEntry now = old == null ? null : catalog.find(old.name()).orElse(null);
        if (old == null
                || now == null
                || !now.kind().equals(Catalog.SINK)
                || !now.written().from().equals(script)) {
            return Optional.empty();
        }
        Catalog revised = definition.definitions().definitionsAlone();
        revised.put(now);
        revised.isolateAsIn(catalog, script);
        List<Options.Entry> options = now.options().orElseThrow().entries();
        for (StatementWithOrigin<Statement.Setting> set : catalog.sets()) {
            String key = set.statement().entry().key();
            if (!revised.sets().contains(set)
                    && options.stream().anyMatch(option -> OptionVariableSubstitution.isUsedIn(option.value(), key))) {
                revised.set(set, base);
            }
        }
        SinkDefinition next = now.asSink(revised.environmentOf(
                now.written(), definition.submittedScript(), revised.environmentAt(definition.written(), base)));
        if (next.isWrittenAs(old)) {
            return Optional.empty();
        }
        next.check(query.environment(), query.plan().schema(), query.revises());
        return Optional.of(new QueryReplanner.ReplannedQuery(
                query.writingTo(next), new QueryDefinition(definition.written(), revised)));
    }
}
