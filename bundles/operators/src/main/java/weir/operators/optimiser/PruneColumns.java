package weir.operators.optimiser;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.TimeSort;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Assignment;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.operators.plan.PlanTraits;

/**
 * Stops computing and copying what nothing reads. A scan keeps its columns, so that queries still share it. So does
 * whatever lies below a step that tells rows apart by all their values, or below one that is not known here.
 */
public final class PruneColumns implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("prune-columns", "Leaves out the columns that nothing reads.");
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        List<Plan> inputsFirst = plan.steps();
        var needs = new HashMap<Plan, Set<String>>();
        needs.put(plan, Set.copyOf(plan.schema().names()));
        for (int index = inputsFirst.size() - 1; index >= 0; index--) {
            Plan step = inputsFirst.get(index);
            Set<String> read = readBy(step, Objects.requireNonNull(needs.get(step)));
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
                    .map(input -> narrowed(Objects.requireNonNull(pruned.get(input)), step, readBy(step, needed)))
                    .toList();
            pruned.put(step, withOnly(step, needed).withInputs(inputs));
        }
        return Objects.requireNonNull(pruned.get(plan));
    }

    /** The columns of its inputs that a step reads to give the needed ones. */
    private static Set<String> readBy(Plan step, Set<String> needed) {
        var read = new HashSet<String>();
        Plan pruned = withOnly(step, needed);
        pruned.parameters().expressions().forEach(expression -> read.addAll(expression.columns()));
        if (pruned.carriedInputs() > 0) {
            read.addAll(needed);
        }
        List<String> others = otherColumnsRead(pruned);
        if (others == null) {
            step.inputs().forEach(input -> read.addAll(input.schema().names()));
        } else {
            read.addAll(others);
        }
        return read;
    }

    /** The columns that a step reads outside its expressions, or null for all. */
    private static @Nullable List<String> otherColumnsRead(Plan step) {
        return switch (step.kind()) {
            case Project.KIND, Filter.KIND, TimeSort.KIND, Lag.KIND, WindowStep.KIND -> List.of();
            case Aggregate.KIND -> {
                Aggregate aggregate = Aggregate.of(step);
                Stream<String> opened = aggregate.openings() == null
                        ? Stream.empty()
                        : aggregate.keys().stream().map(Assignment::name);
                yield PlanTraits.keepsChanging(aggregate.extent())
                        ? null
                        : Stream.concat(aggregate.bounds().names().stream(), opened)
                                .toList();
            }
            case Join.KIND ->
                PlanTraits.keepsChanging(Join.of(step).extent())
                        ? null
                        : Join.of(step).bounds();
            case Rank.KIND ->
                PlanTraits.keepsChanging(Rank.of(step).extent())
                        ? null
                        : Rank.of(step).bounds();
            default -> null;
        };
    }

    private static Plan withOnly(Plan step, Set<String> needed) {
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
    private static Plan narrowed(Plan input, Plan reader, Set<String> read) {
        List<Assignment> kept = input.schema().fields().stream()
                .filter(field -> read.contains(field.name()))
                .map(Assignment::keep)
                .toList();
        return (input.is(Scan.KIND)
                                || input.is(SheddingSteps.KIND)
                                || (reader.is(WindowStep.KIND) && input.carriedInputs() == 1))
                        && !reader.is(Project.KIND)
                        && kept.size() < input.schema().size()
                ? new Project(input, kept).plan()
                : input;
    }
}
