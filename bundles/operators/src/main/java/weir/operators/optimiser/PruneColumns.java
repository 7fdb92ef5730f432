package weir.operators.optimiser;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.Unnest;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Field;
import weir.api.function.AggregateFunction;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.PlanProperties;

/**
 * Stops computing and copying what nothing reads. A scan keeps its columns, so that queries still share it. So does
 * whatever lies below a step that has not declared that it ignores other columns.
 */
public final class PruneColumns implements Rewrite {
    private final boolean underMovingAggregates;

    /** @param underMovingAggregates whether it is the rewrite that also prunes below aggregates whose rows leave */
    public PruneColumns(boolean underMovingAggregates) {
        this.underMovingAggregates = underMovingAggregates;
    }

    @Override
    public Description describe() {
        return underMovingAggregates
                ? Description.of(
                        "prune-moving-columns",
                        "Has a continuous window hold only the columns that its aggregate reads.")
                : Description.of("prune-columns", "Leaves out the columns that nothing reads.");
    }

    @Override
    public boolean changesState() {
        return underMovingAggregates;
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        List<Plan> inputsFirst = plan.steps();
        if (underMovingAggregates && inputsFirst.stream().noneMatch(step -> isMovingInAnyOrder(step, context))) {
            return plan;
        }
        var needs = new HashMap<Plan, Set<String>>();
        needs.put(plan, Set.copyOf(plan.schema().names()));
        for (int index = inputsFirst.size() - 1; index >= 0; index--) {
            Plan step = inputsFirst.get(index);
            Set<String> read = readBy(step, Objects.requireNonNull(needs.get(step)), context);
            step.inputs()
                    .forEach(input -> needs.computeIfAbsent(input, unused -> new HashSet<>())
                            .addAll(input.schema().names().stream()
                                    .filter(read::contains)
                                    .toList()));
        }
        var pruned = new HashMap<Plan, Plan>();
        for (Plan step : inputsFirst) {
            Set<String> needed = Objects.requireNonNull(needs.get(step));
            List<Plan> inputs = step.inputs().stream()
                    .map(input -> isWorthNarrowing(input, step, context)
                            ? narrowed(Objects.requireNonNull(pruned.get(input)), readBy(step, needed, context))
                            : Objects.requireNonNull(pruned.get(input)))
                    .toList();
            pruned.put(step, withOnly(step, needed).withInputs(inputs));
        }
        return Objects.requireNonNull(pruned.get(plan));
    }

    /** The columns of its inputs that a step reads to give the needed ones, and those of its own that it cannot do without. */
    private Set<String> readBy(Plan step, Set<String> needed, PlanContext context) {
        PlanProperties properties = context.properties(step);
        var columns = new HashSet<String>();
        if (!properties.ignoresOtherColumns() && !(underMovingAggregates && isMovingInAnyOrder(step, context))) {
            step.inputs().forEach(input -> columns.addAll(input.schema().names()));
            return columns;
        }
        columns.addAll(needed);
        if (!step.is(Project.KIND) && !step.is(Aggregate.KIND)) {
            columns.addAll(step.own().names());
        }
        return properties.columnsRead(columns);
    }

    /** An aggregate that gets retractions tells rows apart by all their columns, unless it does not matter which of two has left. */
    private static boolean isMovingInAnyOrder(Plan step, PlanContext context) {
        return step.is(Aggregate.KIND)
                && !context.properties(step).ignoresOtherColumns()
                && Aggregate.of(step).measures().stream()
                        .allMatch(measure -> context.findPlugin(AggregateFunction.class, measure.function())
                                .filter(function -> function.accumulator(measure.arguments(), measure.type())
                                        .ignoresOrder())
                                .isPresent());
    }

    private static Plan withOnly(Plan step, Set<String> needed) {
        if (step.is(Unnest.KIND)) {
            Unnest unnest = Unnest.of(step);
            List<String> unread = step.input().schema().fields().stream()
                    .filter(column -> column.type().isNested() && !needed.contains(column.name()))
                    .map(Field::name)
                    .toList();
            return unnest.with(unnest.condition(), unread).plan();
        }
        if (step.is(Project.KIND)) {
            return new Project(
                            step.input(),
                            Project.of(step).columns().stream()
                                    .filter(column -> needed.contains(column.name()))
                                    .toList())
                    .plan();
        }
        if (step.is(Aggregate.KIND)) {
            Aggregate aggregate = Aggregate.of(step);
            List<AggregateCall> measures = aggregate.measures().stream()
                    .filter(measure -> needed.contains(measure.name()))
                    .toList();
            return aggregate.with(aggregate.input(), aggregate.keys(), measures).plan();
        }
        return step;
    }

    /** Spares a step that copies rows the columns of a scan or a shedder that it does not need, and a window those of any step. */
    private static boolean isWorthNarrowing(Plan input, Plan reader, PlanContext context) {
        Lineage given = Lineage.of(input, context);
        Lineage taken = Lineage.of(reader, context);
        return !(taken instanceof Project)
                && (given instanceof Scan
                        || given instanceof Lineage.Shed
                        || (taken instanceof WindowStep && input.carriedInputs() == 1));
    }

    private static Plan narrowed(Plan input, Set<String> read) {
        List<Assignment> kept = input.schema().fields().stream()
                .filter(field -> read.contains(field.name()))
                .map(Assignment::keep)
                .toList();
        return kept.size() < input.schema().size() ? new Project(input, kept).plan() : input;
    }
}
