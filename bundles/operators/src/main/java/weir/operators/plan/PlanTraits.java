package weir.operators.plan;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.operator.OperatorContext;
import weir.api.operator.Sharding;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.syntax.JoinType;

/** Facts about the rows that a plan gives. */
public final class PlanTraits {
    private PlanTraits() {}

    public static boolean isStream(Plan plan) {
        return !Scan.readsOnlyTables(plan);
    }

    /** Whether it may retract a row. A step that is not known here is taken to pass on what it is given. */
    public static boolean retracts(Plan plan, OperatorContext context) {
        return retracts(plan, context, new HashSet<>());
    }

    private static boolean retracts(Plan plan, OperatorContext context, Set<Plan> seen) {
        if (!seen.add(plan)) {
            return false;
        }
        if (plan.is(RelationChanges.KIND)) {
            return RelationChanges.of(plan).give() == RelationChanges.Give.SIGNED;
        }
        boolean itself = switch (plan.kind()) {
            case WindowStep.KIND ->
                WindowStep.of(plan).shape() == WindowStep.Shape.CONTINUOUS
                        && context.policy(WindowStep.of(plan).window()).evicts();
            case Aggregate.KIND -> keepsChanging(Aggregate.of(plan).extent());
            case Rank.KIND -> keepsChanging(Rank.of(plan).extent());
            case Join.KIND ->
                keepsChanging(Join.of(plan).extent())
                        && Join.of(plan).type() != JoinType.INNER
                        && !Join.of(plan).waitsForMatches();
            default -> !isPlain(plan) && isRevised(plan);
        };
        return itself || plan.inputs().stream().anyMatch(input -> retracts(input, context, seen));
    }

    /** Whether a step over this extent keeps rows of a stream that no window ever takes away. */
    public static boolean onlyGains(@Nullable RowGrouping extent, Plan input) {
        if (extent == RowGrouping.WHOLE) {
            return isStream(input);
        }
        return extent == RowGrouping.INSTANT
                && input.steps().stream()
                        .filter(step -> step.is(WindowStep.KIND))
                        .allMatch(step -> WindowStep.of(step).window().name().equals("unbounded"))
                && isStream(input);
    }

    /** Whether a value is its row's event time. */
    public static boolean isEventTime(Expression value, Plan rows) {
        if (!(value instanceof Expression.Reference column)) {
            return false;
        }
        return switch (rows.kind()) {
            case Scan.KIND -> column.name().equals(Scan.of(rows).timeColumn());
            case Project.KIND -> isEventTime(Project.of(rows).inline(column), rows.input());
            case Union.KIND -> rows.inputs().stream().allMatch(input -> isEventTime(column, input));
            case Aggregate.KIND ->
                Aggregate.of(rows).extent() == RowGrouping.WHOLE
                        && Aggregate.of(rows).keys().stream()
                                .anyMatch(key -> key.name().equals(column.name())
                                        && isEventTime(key.expression(), rows.input()));
            case Join.KIND ->
                Join.of(rows).extent() == null
                        && !Join.of(rows).keepsTable()
                        && rows.inputs().stream()
                                .anyMatch(input -> input.schema().has(column.name()) && isEventTime(column, input));
            default ->
                rows.carriedInputs() > 0
                        && !rows.is(WindowStep.KIND)
                        && !rows.own().has(column.name())
                        && isEventTime(column, rows.input());
        };
    }

    /** Whether a result over this extent is corrected with retractions. */
    public static boolean keepsChanging(@Nullable RowGrouping extent) {
        return extent == RowGrouping.INSTANT || extent == RowGrouping.REVISED;
    }

    private static boolean isPlain(Plan step) {
        return step.is(Filter.KIND) || step.is(Project.KIND) || step.is(Union.KIND);
    }

    private static boolean isRevised(Plan plan) {
        return plan.steps().stream()
                .anyMatch(
                        step -> step.is(WindowStep.KIND) && WindowStep.of(step).earlyBy() != null);
    }

    /**
     * How a step over an extent is divided. The result of a whole input takes the latest time of all its rows, and changes end at that
     * time, so only windows are divided.
     */
    public static Sharding sharding(RowGrouping extent, Supplier<Sharding> inWindows) {
        return switch (extent) {
            case STEP -> inWindows.get();
            case WHOLE, INSTANT -> Sharding.ONE_TASK;
            case REVISED -> new Sharding.InStep();
        };
    }
}
