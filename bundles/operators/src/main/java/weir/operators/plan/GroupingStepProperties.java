package weir.operators.plan;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.RowGrouping;
import weir.api.operator.MomentHandling;
import weir.api.operator.Sharding;
import weir.api.property.PlanProperties;

/** What the kinds of step that take rows together have in common. */
public final class GroupingStepProperties {
    private GroupingStepProperties() {}

    /** Whether a step keeps rows of a stream that nothing ever takes away. */
    public static boolean onlyGains(@Nullable RowGrouping extent, PlanProperties input) {
        return !input.isTable()
                && (extent == RowGrouping.WHOLE || (extent == RowGrouping.INSTANT && !input.mayRetract()));
    }

    public static MomentHandling momentHandling(@Nullable RowGrouping extent) {
        return extent == RowGrouping.REVISED ? MomentHandling.READ : MomentHandling.UNKNOWN;
    }

    /**
     * How a step is divided. The result of a whole input takes the latest time of all its rows, and changes end at that time, so only
     * windows are divided.
     */
    public static Sharding sharding(RowGrouping extent, Supplier<Sharding> inWindows) {
        return switch (extent) {
            case STEP -> inWindows.get();
            case WHOLE, INSTANT -> Sharding.ONE_TASK;
            case REVISED -> new Sharding.InStep();
        };
    }
}
