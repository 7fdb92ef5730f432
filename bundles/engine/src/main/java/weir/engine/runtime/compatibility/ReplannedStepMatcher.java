package weir.engine.runtime.compatibility;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.operator.Lineage;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/**
 * Which step of a running plan hands its state to which step of the plan that replaces it. The two come from one select under two
 * ontologies or shedders, so they differ in how columns are worked out, and little else.
 */
public final class ReplannedStepMatcher {

    private final PluginBinderContext context;
    private final Map<Plan, Plan> predecessors = new HashMap<>();
    private final List<Plan> unmatched;
    private final Set<Plan> restarted = new HashSet<>();

    private boolean dropsHistory;

    /** @throws RunException if a new step would have had to see earlier rows, or state would be lost that is more than a column's history */
    ReplannedStepMatcher(Plan running, Plan next, QueryPlanningEnvironment environment, Predicate<Plan> holdsState) {
        context = new PluginBinderContext(environment);
        Set<Plan> before = Set.copyOf(running.steps());
        unmatched = new ArrayList<>(running.steps());
        unmatched.removeAll(Set.copyOf(next.steps()));
        for (Plan step : next.steps()) {
            if (!before.contains(step)) {
                match(step);
            }
        }
        // No result rests on what a shedder has learnt, or on a table that nothing reads.
        unmatched.removeIf(step -> step.is(SheddingSteps.CHOOSE) || keepsTablesAlone(step));
        for (Plan step : unmatched) {
            if (holdsState.test(step)) {
                if (!keepsHistory(step)) {
                    throw new RunException("what the " + step.kind() + " step holds would be lost");
                }
                dropsHistory = true;
            }
        }
    }

    public Optional<Plan> predecessorOf(Plan step) {
        return Optional.ofNullable(predecessors.get(step));
    }

    /** Whether the history behind a column is dropped, of which users must be told. */
    public boolean dropsHistory() {
        return dropsHistory;
    }

    /** Whether all that a step keeps is the history behind a column, which may start anew. */
    private boolean keepsHistory(Plan step) {
        Lineage lineage = Lineage.of(step, context);
        return lineage.keepsEachRow() && lineage.history().isPresent();
    }

    /** Whether a step of the new plan reads, however indirectly, a history that starts anew. */
    public boolean readsRestartedHistory(Plan step) {
        return step.inputs().stream().flatMap(input -> input.steps().stream()).anyMatch(restarted::contains);
    }

    /** Whether a step's state would serve another too, though that is in another query. */
    public boolean holdsTablesOf(Plan step, Plan other) {
        return keepsTablesAlone(step) && stateLayout(step).equals(stateLayout(other));
    }

    /** Whether it gives the same rows without the earlier ones, if not the same values. */
    private boolean canStartEmpty(Plan step) {
        Lineage lineage = Lineage.of(step, context);
        return lineage.keepsEachRow()
                || (lineage.isPerRow() && lineage.history().isEmpty())
                || step.is(SheddingSteps.DROPPED);
    }

    private static boolean keepsTablesAlone(Plan step) {
        return step.parameters().flag(CommonParameters.KEEPS_TABLES_ALONE);
    }

    private void match(Plan step) {
        if (Scan.readsOnlyTables(step) && unmatched.stream().noneMatch(Scan::readsOnlyTables)) {
            return;
        }
        if (step.is(Scan.KIND) || Scan.readsOnlyTables(step)) {
            throw new RunException("a table that it has read would change");
        }
        Optional<Plan> predecessor = unmatched.stream()
                .filter(old -> stateLayout(old).equals(stateLayout(step)))
                .findFirst();
        if (predecessor.isPresent()) {
            unmatched.remove(predecessor.get());
            predecessors.put(step, predecessor.get());
        } else if ((step.inputs().size() > 1 && !keepsTablesAlone(step)) || !canStartEmpty(step)) {
            throw new RunException("its " + step.kind() + " step would have to keep other things");
        } else if (keepsHistory(step)) {
            restarted.add(step);
        }
    }

    /** All that the form and the meaning of a step's state depend on. */
    private List<Object> stateLayout(Plan step) {
        if (keepsHistory(step)) {
            return List.of(step.kind(), step.own(), step.parameters());
        }
        if (step.is(SheddingSteps.CHOOSE)) {
            return List.of(step.kind(), step.own());
        }
        if (keepsTablesAlone(step)) {
            return List.of(
                    step.kind(),
                    step.parameters(),
                    step.inputs().subList(1, step.inputs().size()));
        }
        boolean keepsNoRows = step.is(Aggregate.KIND) && Aggregate.of(step).slicedBy() != null;
        Plan bearing = context.plugins()
                .operatorFor(step)
                .map(kind -> kind.stateBearing(step))
                .orElse(step);
        return List.of(
                step.kind(),
                step.own().types(),
                bearing.parameters().mapExpressions(expression -> new Expression.Literal(null, expression.type())),
                bearing.inputs().stream()
                        .skip(keepsNoRows ? 1 : 0)
                        .map(Plan::schema)
                        .toList(),
                conditionsBefore(bearing));
    }

    /** An edit may change a condition. If a later optimiser has moved one past a step, its state is that of other rows. */
    private static long conditionsBefore(Plan step) {
        return step.steps().stream()
                .filter(earlier -> earlier.is(Filter.KIND))
                .flatMap(filter -> Filter.of(filter).condition().conjuncts().stream())
                .filter(condition -> !condition.equals(Expression.Literal.TRUE))
                .count();
    }
}
