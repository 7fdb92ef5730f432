package weir.engine.planner.script;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import weir.api.bind.DeclarationKind;
import weir.api.load.SheddingDeclarationKind;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.syntax.PlanVersionSetting;
import weir.api.syntax.Select;
import weir.api.syntax.Statement;
import weir.engine.planner.catalog.Catalog;
import weir.engine.planner.catalog.QueryDefinition;
import weir.engine.planner.catalog.RelationResolver;
import weir.engine.planner.catalog.StatementWithOrigin;
import weir.engine.planner.catalog.SubmittedScript;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plan.QueryPlanner;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.select.SelectBinder;

/** Plans queries again under the declarations that they follow, as a catalog now has them. All else stays as it was. */
public final class QueryReplanner {
    private final Catalog catalog;
    private final ReplanCause cause;
    private final Map<String, QueryDeclarations> declarations;
    private final List<PlannedQuery> peers;
    private final Map<List<Object>, RelationResolver> resolvers = new HashMap<>();

    /** What may have changed. */
    public enum ReplanCause {
        /** Shedding and QoS, which hold for a whole script wherever they stand in it. */
        OVERLOAD,
        DECLARATIONS,
        /** Also a declaration that is written as before, since its files may have. */
        FILES
    }

    /** A query's new plan, and what it was made from. */
    public record ReplannedQuery(PlannedQuery query, QueryDefinition definition) {}

    /**
     * @param declarations the new ones of some queries, by the keys of their names
     * @param peers all the queries that run or are about to
     */
    public QueryReplanner(
            Catalog catalog, ReplanCause cause, Map<String, QueryDeclarations> declarations, List<PlannedQuery> peers) {
        this.catalog = catalog;
        this.cause = cause;
        this.declarations = declarations;
        this.peers = peers;
    }

    /** Empty if the plan would be the same. */
    public Optional<ReplannedQuery> replan(PlannedQuery query, QueryDefinition definition) {
        Catalog revised = definition.definitions().definitionsAlone();
        QueryDeclarations own = declarations.get(Catalog.key(query.name()));
        boolean mayDiffer = revise(revised, definition.submittedScript(), query.environment())
                || own != null
                || (cause == ReplanCause.FILES && query.isOutdated());
        PlannedQuery next = mayDiffer
                ? query.replanned(
                        plan(query, definition, revised, own == null ? QueryDeclarations.of(query.plan()) : own))
                : query;
        Plan plan = fittedToPeers(next.plan(), query.environment());
        return plan.equals(query.plan())
                ? Optional.empty()
                : Optional.of(
                        new ReplannedQuery(next.withPlan(plan), new QueryDefinition(definition.written(), revised)));
    }

    private Plan fittedToPeers(Plan plan, QueryPlanningEnvironment environment) {
        Supplier<List<SheddingDeclarationKind.Peer>> others = () -> peers.stream()
                .map(peer -> new SheddingDeclarationKind.Peer(peer.plan(), new PluginBinderContext(peer.environment())))
                .toList();
        return environment
                .findPlugin(SheddingDeclarationKind.class, SheddingDeclarationKind.NAME)
                .map(shedding -> shedding.fitToPeers(plan, others, new PluginBinderContext(environment)))
                .orElse(plan);
    }

    /** Tells whether a plan may differ for it. Of the declarations that are dropped, queries follow shedding alone. */
    private boolean revise(Catalog revised, SubmittedScript script, QueryPlanningEnvironment environment) {
        Predicate<StatementWithOrigin<Statement.Declare>> sheds = RelationResolver::isShedding;
        Predicate<StatementWithOrigin<Statement.Declare>> isFollowed = sheds.negate()
                .and(written -> cause != ReplanCause.OVERLOAD
                        && environment
                                .plugins()
                                .find(
                                        ExtensionPoint.DECLARATION,
                                        written.statement().kind().text())
                                .filter(DeclarationKind::isFollowed)
                                .isPresent());
        boolean mayDiffer = false;
        // A new declaration may call a function that is newer than the query.
        catalog.functions().stream()
                .filter(function -> revised.findFunction(function.name().text()).isEmpty())
                .forEach(function -> {
                    revised.put(function);
                    if (!function.written().from().equals(script)) {
                        revised.isolateAsIn(catalog, function.written().from());
                    }
                });
        for (Catalog.CatalogEntry then : revised.definitions()) {
            List<StatementWithOrigin<Statement.Declare>> now = catalog.find(
                            then.name().text())
                    .map(Catalog.CatalogEntry::declarations)
                    .orElse(then.declarations());
            List<StatementWithOrigin<Statement.Declare>> followed =
                    now.stream().filter(isFollowed).toList();
            Catalog.CatalogEntry next = then.with(replaced(
                    followed.isEmpty() ? then.declarations() : replaced(then.declarations(), isFollowed, followed),
                    sheds,
                    now.stream().filter(sheds).toList()));
            mayDiffer |= (cause == ReplanCause.FILES && !followed.isEmpty()) || !next.equals(then);
            revised.put(next);
            next.declarations().stream()
                    .filter(declared -> !then.declarations().contains(declared)
                            && !declared.from().equals(script))
                    .forEach(declared -> revised.isolateAsIn(catalog, declared.from()));
        }
        return mayDiffer;
    }

    private QueryPlanner.OptimisedPlan plan(
            PlannedQuery query, QueryDefinition definition, Catalog revised, QueryDeclarations own) {
        Select select = definition.select();
        // The state of version 1.0 fits only its own joins and subqueries. Labels are added by rewrites, which are
        // today's.
        QueryPlanningEnvironment environment =
                query.isOutdated() ? asVersion1(query.environment()) : query.environment();
        RelationResolver resolver = resolvers.computeIfAbsent(
                List.of(
                        definition.submittedScript(),
                        revised.entries(),
                        environment.settings().toMap()),
                unused -> new RelationResolver(revised, definition.submittedScript(), environment, Set.of()));
        QueryPlanner.OptimisedPlan optimisedPlan = QueryPlanner.fitting(query.rewrites(), query.environment())
                .plan(new SelectBinder(environment, resolver.under(own, query.name())).query(select), select.place());
        QueryDeclarationBinder.check(own, query.name(), optimisedPlan.plan(), environment);
        return new QueryPlanner.OptimisedPlan(
                optimisedPlan.bound(), own.on(optimisedPlan.plan()), optimisedPlan.rewrites());
    }

    private static QueryPlanningEnvironment asVersion1(QueryPlanningEnvironment environment) {
        return environment.with(environment
                .settings()
                .with(new Options.Entry(
                        PlanVersionSetting.SETTING.name(),
                        Place.NOWHERE,
                        PlanVersionSetting.VERSION_1,
                        Place.NOWHERE)));
    }

    /** The new ones stand where the first old one did, since a later declaration may build on them. */
    private static <T> List<T> replaced(List<T> all, Predicate<T> isOld, List<T> others) {
        var kept = new ArrayList<>(all.stream().filter(isOld.negate()).toList());
        kept.addAll((int) all.stream().takeWhile(isOld.negate()).count(), others);
        return kept;
    }
}
