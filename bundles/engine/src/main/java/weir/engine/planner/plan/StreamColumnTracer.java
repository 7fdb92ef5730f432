package weir.engine.planner.plan;

import java.util.List;
import java.util.Optional;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/** Follows a step's columns down to the first stream that it reads, so that a row can be told by that stream's own values. */
public final class StreamColumnTracer {
    private StreamColumnTracer() {}

    /** The name of that stream. */
    public static String streamOf(Plan step) {
        return step.is(Scan.KIND)
                ? Scan.of(step).name()
                : towardsStream(step).map(StreamColumnTracer::streamOf).orElse("");
    }

    /** The column's name in that stream, or {@code kind.name} if a step has added it, or nothing if it comes from elsewhere. */
    public static Optional<String> sourceOf(Plan step, String column) {
        Optional<Plan> input = towardsStream(step);
        if (input.isEmpty()) {
            return Optional.of(column).filter(name -> step.is(Scan.KIND));
        }
        if (step.is(Project.KIND) || step.is(Aggregate.KIND)) {
            List<Assignment> given = step.is(Project.KIND)
                    ? Project.of(step).columns()
                    : Aggregate.of(step).keys();
            return given.stream()
                    .filter(each -> each.name().equals(column))
                    .findFirst()
                    .flatMap(each -> each.expression() instanceof Expression.Reference kept
                            ? sourceOf(input.get(), kept.name())
                            : Optional.empty());
        }
        if (step.own().has(column)) {
            return Optional.of(step.kind() + "." + column);
        }
        return input.filter(below -> below.schema().has(column)).flatMap(below -> sourceOf(below, column));
    }

    private static Optional<Plan> towardsStream(Plan step) {
        return step.inputs().stream()
                .filter(input -> !Scan.readsOnlyTables(input))
                .findFirst();
    }
}
