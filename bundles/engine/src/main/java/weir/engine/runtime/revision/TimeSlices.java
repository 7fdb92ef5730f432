package weir.engine.runtime.revision;

import java.util.List;
import java.util.Objects;
import weir.api.algebra.Scan;
import weir.api.time.EventTime;

/** Event time in slices of one length, which are the units in which rows are stored and run again. */
record TimeSlices(long length) {
    private static final int PER_LATE_SPAN = 256;
    private static final long LEAST_TICKS = 16;

    /** @param streams with their LATE figures as their slacks */
    static TimeSlices of(List<Scan> streams, ReplayThresholds thresholds) {
        long span = streams.stream()
                .mapToLong(stream -> Objects.requireNonNullElse(stream.slack(), 0L))
                .max()
                .orElse(0);
        return new TimeSlices(Math.max(
                span / PER_LATE_SPAN,
                streams.stream().anyMatch(Scan::hasLogicalTime) ? LEAST_TICKS : thresholds.leastSlice()));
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
