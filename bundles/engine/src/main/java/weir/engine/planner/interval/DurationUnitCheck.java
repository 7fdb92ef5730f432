package weir.engine.planner.interval;

import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;

/** Holds a duration against the time of its stream, which is by the clock or counts ticks. */
public final class DurationUnitCheck {
    private DurationUnitCheck() {}

    public static void requireSameClock(TimeAmount amount, boolean logicalTime, Place place) {
        if (amount.amount() != 0 && (amount.unit() == TimeAmount.Unit.TICK) != logicalTime) {
            throw new ScriptException(
                    place,
                    logicalTime
                            ? "this stream's time is a BIGINT, which counts ticks; write the number without a unit"
                            : "this duration needs a unit, as in " + amount.amount() + " SECONDS");
        }
    }
}
