package weir.engine.runtime.revision;

import weir.api.algebra.Scan;
import weir.api.time.EventTime;
import weir.engine.planner.revision.RevisionStep;

/** Event time in slices of one length, which are the units in which rows are stored and run again. */
record TimeSlices(long length) {
    private static final int PER_LATE_SPAN = 256;
    private static final long LEAST_TICKS = 16;

    static TimeSlices of(RevisionStep step, ReplayThresholds thresholds) {
        boolean ticks = step.inputs().stream().anyMatch(input -> Scan.of(input).hasLogicalTime());
        return new TimeSlices(Math.max(step.lateSpan() / PER_LATE_SPAN, ticks ? LEAST_TICKS : thresholds.leastSlice()));
    }

    long numberOf(long time) {
        return Math.floorDiv(time, length);
    }

    /** The first slice starts with time itself, and none starts after its end. */
    long startOf(long number) {
        return number <= numberOf(EventTime.BEGINNING)
                ? EventTime.BEGINNING
                : number > numberOf(EventTime.END) ? EventTime.END : number * length;
    }
}
