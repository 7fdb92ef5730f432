package weir.engine.planner.plan;

import java.util.Optional;
import weir.api.algebra.Aggregate;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.plan.Plan;

/** Finds the window in a step. */
public final class StepWindowFinder {
    private StepWindowFinder() {}

    public static Optional<WindowCall> of(Plan step) {
        return Optional.ofNullable(
                step.is(WindowStep.KIND)
                        ? WindowStep.of(step).window()
                        : step.is(Aggregate.KIND) ? Aggregate.of(step).slicedBy() : null);
    }
}
