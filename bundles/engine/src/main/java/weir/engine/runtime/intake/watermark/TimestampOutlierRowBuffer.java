package weir.engine.runtime.intake.watermark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;

/**
 * Holds the rows of one partition whose time is far from the expected one, until later rows show whether the time or the expectation
 * is wrong. A first timestamp is expected near the clock, a first tick near zero, and a later tick near the latest.
 */
final class TimestampOutlierRowBuffer {
    private static final long OLD_MILLIS = Duration.ofDays(3653).toMillis();

    /** A clock that was never set starts in 1970. */
    private static final long START_OF_1971 = Duration.ofDays(365).toMillis();

    private static final long LEAST_LEAP_TICKS = 1_000_000;

    /** No count of milliseconds since 1970 is this large. */
    private static final long HUGE_FIRST_TICK = 10_000_000_000_000L;

    private static final int LEAP_FACTOR = 100;
    private static final int MOST_HELD = 1000;
    private static final long LONGEST_HOLD_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final boolean logical;
    private final LongFunction<String> shown;
    private final List<RowAwaitingWatermark> held = new ArrayList<>();
    private long latest = EventTime.BEGINNING;

    /** The longest step in ticks that is believed at once. It grows with each leap that proves true. */
    private long longestStep;

    private long heldSince;
    private boolean timesDiffer;

    /** Whether a loss with no time follows the held rows. They must then wait for the next row, which bounds that time. */
    private boolean awaitsRow;

    TimestampOutlierRowBuffer(boolean logical, long slack, LongFunction<String> shown) {
        this.logical = logical;
        this.shown = shown;
        longestStep = Math.max(LEAST_LEAP_TICKS, stepsAsLongAs(slack));
    }

    private static long stepsAsLongAs(long step) {
        return Math.min(step, EventTime.LIMIT / LEAP_FACTOR) * LEAP_FACTOR;
    }

    List<RowAwaitingWatermark> rows() {
        return held;
    }

    /** The partition has got at least this far. */
    void reach(long time) {
        latest = Math.max(latest, time);
    }

    /** Whether rows with these times may go past it unseen. */
    boolean passes(long[] times, long now) {
        if (!held.isEmpty() || times.length == 0) {
            return held.isEmpty();
        }
        if (latest == EventTime.BEGINNING && isFar(times[0], now)) {
            return false;
        }
        if (!logical) {
            return true;
        }
        long reached = latest == EventTime.BEGINNING ? times[0] : latest;
        for (long time : times) {
            if (time - reached > longestStep) {
                return false;
            }
            reached = Math.max(reached, time);
        }
        return true;
    }

    void add(RowAwaitingWatermark row, long now, RowAwaitingWatermark.HeldRowConsumer out) {
        if (!held.isEmpty() && row.time() > latest && !agrees(row.time(), now)) {
            setAside(row.time(), out);
        }
        if (held.isEmpty() ? !isFar(row.time(), now) : row.time() <= latest) {
            reach(row.time());
            out.add(row);
            return;
        }
        hold(row);
        if (held.size() >= MOST_HELD || (timesDiffer && isPlausibleStart())) {
            believe(now, out);
        }
    }

    private void hold(RowAwaitingWatermark row) {
        heldSince = held.isEmpty() ? System.nanoTime() : heldSince;
        timesDiffer = !held.isEmpty() && (timesDiffer || row.time() != first());
        held.add(row);
        awaitsRow = false;
    }

    void awaitRow() {
        awaitsRow = true;
    }

    /** Whether nothing has contradicted the held rows for a while, and they are enough to go by. */
    boolean isOverdue() {
        return !held.isEmpty()
                && !awaitsRow
                && (timesDiffer || isPlausibleStart())
                && System.nanoTime() - heldSince > LONGEST_HOLD_NANOS;
    }

    /** Lets the first held row go on, and judges the others by that. */
    void believe(long now, RowAwaitingWatermark.HeldRowConsumer out) {
        if (latest != EventTime.BEGINNING) {
            longestStep = Math.max(longestStep, stepsAsLongAs(first() - latest));
        }
        reach(first());
        List<RowAwaitingWatermark> rows = List.copyOf(held);
        held.clear();
        rows.forEach(row -> add(row, now, out));
    }

    /** Decides by a time that the source or the clock vouches for, or by the end. */
    void decide(long time, long now, RowAwaitingWatermark.HeldRowConsumer out) {
        while (!held.isEmpty() && time > latest) {
            if (time == EventTime.END || agrees(time, now)) {
                believe(now, out);
            } else {
                setAside(time, out);
            }
        }
    }

    private void setAside(long next, RowAwaitingWatermark.HeldRowConsumer out) {
        for (RowAwaitingWatermark row : held) {
            out.reject(row.rejected(
                    Loss.Reason.UNREADABLE,
                    "its time " + shown.apply(row.time()) + " is implausible, since the stream goes on at "
                            + shown.apply(next) + "; check its sender's clock"));
        }
        held.clear();
    }

    private boolean isFar(long time, long now) {
        if (latest != EventTime.BEGINNING) {
            return logical && time - latest > longestStep;
        }
        return logical ? Math.abs(time) > longestStep : now - time > OLD_MILLIS;
    }

    private boolean agrees(long time, long now) {
        long expected = latest != EventTime.BEGINNING ? latest : logical ? 0 : now;
        return Math.abs(time - first()) < Math.abs(time - expected);
    }

    /** Whether a replay, or a stream whose ticks are seconds or milliseconds since 1970, could start so. */
    private boolean isPlausibleStart() {
        return latest == EventTime.BEGINNING
                && (logical ? Math.abs(first()) < HUGE_FIRST_TICK : first() >= START_OF_1971);
    }

    private long first() {
        return held.get(0).time();
    }

    void save(StateWriter out) {
        out.writeLong(longestStep);
        RowAwaitingWatermark.write(out, held);
        out.writeBoolean(awaitsRow);
    }

    void restore(StateReader in) {
        longestStep = in.readLong();
        RowAwaitingWatermark.read(in).forEach(this::hold);
        awaitsRow = in.readBoolean();
    }
}
