package weir.engine.planner.plan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Scan;
import weir.api.bind.Rewrite;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.api.syntax.PlanVersionSetting;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.revision.RevisionPlanner;
import weir.engine.planner.revision.RevisionStep;

/** Takes a bound plan through the phases of rewrites. */
public final class QueryPlanner {
    /** Rewrites that undo each other must not hang the planner. Every round leaves a correct plan. */
    private static final int MOST_ROUNDS = 50;

    private final PluginBinderContext context;
    private final List<Rewrite> rewrites;
    private final Set<String> applied = new LinkedHashSet<>();

    /** A finished plan, the one that it was made from, and the names of the rewrites that changed it. */
    public record OptimisedPlan(Plan bound, Plan plan, List<String> rewrites) {}

    /** Version 1.0 had no optional rewrite that changes state. */
    public QueryPlanner(QueryPlanningEnvironment environment) {
        this(
                environment,
                PlanVersionSetting.isVersion1(environment.settings())
                        ? rewritesFitting(List.of(), environment)
                        : environment.plugins().all(ExtensionPoint.REWRITE));
    }

    /** @param rewrites in the order in which they take turns */
    public QueryPlanner(QueryPlanningEnvironment environment, List<Rewrite> rewrites) {
        this.rewrites = rewrites;
        context = new PluginBinderContext(environment);
    }

    /** One whose plans can take over the state of a query that these rewrites have changed. */
    public static QueryPlanner fitting(List<String> applied, QueryPlanningEnvironment environment) {
        return new QueryPlanner(environment, rewritesFitting(applied, environment));
    }

    private static List<Rewrite> rewritesFitting(List<String> applied, QueryPlanningEnvironment environment) {
        return environment.plugins().all(ExtensionPoint.REWRITE).stream()
                .filter(rewrite -> !rewrite.changesState()
                        || applied.contains(rewrite.describe().name()))
                .toList();
    }

    /** A plan after the first phase alone. */
    public Plan withColumns(Plan bound) {
        return run(Rewrite.Phase.ADD_COLUMNS, bound);
    }

    /** @param place of the query, for an error that has no better one */
    public OptimisedPlan plan(Plan bound, Place place) {
        Plan plan = new RevisionPlanner(context, each -> rewritten(each, place)).plan(bound);
        Plan unwrapped = RevisionStep.unwrap(plan);
        context.plugins()
                .findShedding()
                .ifPresent(shedding -> shedding.checkRevisions(unwrapped, !unwrapped.equals(plan), place));
        return new OptimisedPlan(bound, plan, List.copyOf(applied));
    }

    private Plan rewritten(Plan bound, Place place) {
        Plan plan = run(Rewrite.Phase.ANNOTATE, withColumns(bound));
        refuseMarkers(plan);
        for (int round = 0; round < MOST_ROUNDS && context.settings().flag(EngineSettings.OPTIMISER); round++) {
            Plan before = plan;
            plan = run(Rewrite.Phase.OPTIMISE, plan);
            if (plan.equals(before)) {
                break;
            }
        }
        plan = run(Rewrite.Phase.IMPLEMENT, plan);
        for (Plan step : plan.steps()) {
            if (!step.is(Scan.KIND) && context.plugins().operatorFor(step).isEmpty()) {
                context.plugins().named(ExtensionPoint.OPERATOR, new Name(step.kind(), place));
                throw new ScriptException(
                        place,
                        "every operator named " + step.kind()
                                + " declines this query's step; install or start a bundle with one that takes it");
            }
        }
        return plan;
    }

    private Plan run(Rewrite.Phase phase, Plan start) {
        Plan plan = start;
        for (Rewrite rewrite : rewrites) {
            boolean runs = rewrite.phase() == phase
                    && (!rewrite.changesState() || context.settings().flag(EngineSettings.OPTIMISER));
            Plan rewritten = runs ? rewrite.apply(plan, context) : plan;
            if (!rewritten.schema().equals(plan.schema())) {
                throw new IllegalStateException(
                        "the rewrite " + rewrite.describe().name() + " changed the columns of the result");
            }
            if (!rewritten.equals(plan)) {
                applied.add(rewrite.describe().name());
            }
            plan = rewritten;
        }
        return plan;
    }

    private static void refuseMarkers(Plan plan) {
        for (Plan step : plan.steps()) {
            for (Expression expression : step.parameters().expressions()) {
                for (Expression part : expression.parts()) {
                    if (part instanceof Expression.Marker marker) {
                        throw Set.of(Aggregate.INCLUDE_EMPTY, Filter.WHEN_COMPLETE)
                                        .contains(marker.name())
                                ? PluginRegistrySnapshot.unknown(
                                        "marker", new Name(marker.name(), marker.place()), List.of())
                                : new ScriptException(
                                        marker.place(),
                                        marker.name().toUpperCase(Locale.ROOT)
                                                + " cannot be worked out here; select it in a subquery, and use that column");
                    }
                }
            }
        }
    }
}
