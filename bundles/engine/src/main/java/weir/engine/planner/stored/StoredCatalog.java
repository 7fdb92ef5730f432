package weir.engine.planner.stored;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.plugin.Options;
import weir.api.state.StateReader;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.StatementWithOrigin;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.expression.V1WindowBoundsCutover;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/**
 * A catalog and the plans of its queries, as they are stored. Definitions are places in their scripts. Plans are stored whole,
 * and never made again, but without the options of their sources and sinks, whose {@code ${KEY}}s may stand for secrets.
 */
public record StoredCatalog(Catalog catalog, List<StoredPlan> queries) {
    /** A query's plan, and what it was made from. */
    public record StoredPlan(PlannedQuery query, QueryDefinition queryDefinition) {
        /** The same, with windows that keep their {@link V1WindowBoundsCutover} until a time. */
        public StoredPlan withFormerEdgesUntil(long time) {
            QueryPlanningEnvironment environment = query.environment();
            return new StoredPlan(
                    query.in(environment.with(V1WindowBoundsCutover.keptUntil(time, environment.settings()))),
                    queryDefinition);
        }
    }

    /** @param home paths below it are stored as relative ones, so that it can be moved */
    public byte[] toBytes(Path home) {
        return new CatalogWriter(home).write(this);
    }

    /** @param defaults the settings that hold where no script has set others */
    public static StoredCatalog read(StateReader in, Path home, Options defaults, QueryPlanningEnvironment base) {
        return new CatalogReader(in, home, defaults, base).read();
    }

    /** The settings that its queries have a say by: an isolated script's own, and else the session's. Never none. */
    public List<Options> settingsInForce() {
        return queries.isEmpty()
                ? List.of(catalog.settings())
                : queries.stream()
                        .map(plan ->
                                plan.queryDefinition.definitions().isIsolated(plan.queryDefinition.submittedScript())
                                        ? plan.query.environment().settings()
                                        : catalog.settings())
                        .toList();
    }

    /** The scripts that are deployed, or of which anything is left, each once. */
    public List<SubmittedScript> scripts() {
        return Stream.of(
                        catalog.written().map(StatementWithOrigin::from),
                        queries.stream().map(plan -> plan.queryDefinition.submittedScript()),
                        catalog.deployed().stream())
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }
}
