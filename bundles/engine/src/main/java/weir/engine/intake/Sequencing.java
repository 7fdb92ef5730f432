package weir.engine.intake;

import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.operator.Loss;
import weir.api.plugin.Options;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.time.Timestamps;

/** Keeps a stream's watermark row by row, takes out the rows that are late or repeated, and places each loss in time. */
final class Sequencing {
    /** With more losses than this and no row among them, it stops waiting to learn how far the doubt reaches. */
    private static final int MOST_WAITING = 10_000;

    private final Scan scan;
    private final Reading reading;
    private final ZoneId zone;
    private final long slack;
    private final @Nullable Repeats repeats;

    /** A loss with no time waits for the next row, which bounds the times that it may have had. Later losses wait behind it. */
    private final List<Rejection> waiting = new ArrayList<>();

    private List<Delivery.Placed> placed = new ArrayList<>();
    private long watermark = EventTime.BEGINNING;

    Sequencing(Scan scan, Reading reading, ZoneId zone) {
        this.scan = scan;
        this.reading = reading;
        this.zone = zone;
        slack = Objects.requireNonNullElse(scan.slack(), 0L);
        Options options = reading.options();
        long within = options.has(IntakeOptions.UNIQUE_WITHIN)
                ? options.duration(IntakeOptions.UNIQUE_WITHIN).length()
                : slack;
        repeats = options.has(IntakeOptions.UNIQUE)
                ? new Repeats(scan.schema(), IntakeOptions.uniqueColumns(options, scan.schema()), within)
                : null;
    }

    boolean dropsRepeats() {
        return repeats != null;
    }

    long footprint() {
        return repeats == null ? 0 : repeats.footprint();
    }

    Delivery sequence(Screened screened) {
        Batch rows = screened.rows();
        long[] marks = screened.rejections().isEmpty() && waiting.isEmpty() && repeats == null
                ? marksIfNoneIsLate(rows.times())
                : null;
        if (marks == null) {
            return rowByRow(screened);
        }
        watermark = marks.length == 0 ? watermark : marks[marks.length - 1];
        return new Delivery(rows, marks, List.of(), watermark);
    }

    /** Moves the watermark with no row. */
    Delivery reach(long time) {
        release(0, EventTime.END);
        watermark = Math.max(watermark, time);
        return new Delivery(Delivery.NO_ROWS, new long[0], takePlaced(), watermark);
    }

    private long @Nullable [] marksIfNoneIsLate(long[] times) {
        long mark = watermark;
        long[] marks = slack == 0 ? times : new long[times.length];
        for (int row = 0; row < times.length; row++) {
            if (times[row] < mark) {
                return null;
            }
            mark = Math.max(mark, times[row] - slack);
            if (slack != 0) {
                marks[row] = mark;
            }
        }
        return marks;
    }

    private Delivery rowByRow(Screened screened) {
        Batch rows = screened.rows();
        int[] keys = repeats == null || rows.isEmpty() ? new int[0] : repeats.keysOf(rows, watermark);
        var rejections = new ArrayDeque<Rejection>(screened.rejections());
        var kept = new int[rows.size()];
        var marks = new long[rows.size()];
        int count = 0;
        for (int row = 0; row < rows.size(); row++) {
            long time = rows.times()[row];
            Rejection dropped = time < watermark
                    ? screened.reject(row, Loss.Reason.LATE, lateness(time))
                    : repeats != null && !repeats.admit(keys[row], time, watermark)
                            ? screened.reject(
                                    row, Loss.Reason.DUPLICATE, "it repeats an earlier row's " + repeats.columns())
                            : null;
            while (!rejections.isEmpty() && rejections.element().before() == row) {
                Rejection rejection = rejections.remove();
                // A late row was not kept with a NULL after all.
                if (dropped == null
                        || dropped.reason() != Loss.Reason.LATE
                        || rejection.reason() != Loss.Reason.NULLED) {
                    lose(rejection, count);
                }
            }
            if (dropped != null) {
                lose(dropped, count);
                continue;
            }
            release(count, time);
            watermark = Math.max(watermark, time - slack);
            marks[count] = watermark;
            kept[count++] = row;
        }
        for (Rejection rejection : rejections) {
            lose(rejection, count);
        }
        return new Delivery(
                count == rows.size() ? rows : rows.take(Arrays.copyOf(kept, count)),
                Arrays.copyOf(marks, count),
                takePlaced(),
                watermark);
    }

    private void lose(Rejection rejection, int after) {
        waiting.add(rejection);
        if (waiting.get(0).isTimed() || waiting.size() == MOST_WAITING) {
            release(after, EventTime.END);
        }
    }

    /** @param nextTime of the next row that is kept, or {@link EventTime#END} if that is not known */
    private void release(int after, long nextTime) {
        if (waiting.isEmpty()) {
            return;
        }
        // With no SLACK, the order of the input says nothing about time.
        Span doubt = scan.slack() == null
                ? new Span(EventTime.BEGINNING, EventTime.END)
                : new Span(watermark, EventTime.plus(nextTime, slack + 1));
        long now = watermark != EventTime.BEGINNING ? watermark + slack : nextTime != EventTime.END ? nextTime : 0;
        for (Rejection rejection : waiting) {
            Loss loss = rejection.toLoss(
                    scan.schema(),
                    rejection.isTimed() && rejection.time() >= watermark ? rejection.time() : now,
                    doubt);
            reading.count(loss);
            placed.add(new Delivery.Placed(after, loss));
        }
        waiting.clear();
    }

    private List<Delivery.Placed> takePlaced() {
        List<Delivery.Placed> taken = placed;
        placed = new ArrayList<>();
        return taken;
    }

    private String lateness(long time) {
        return "its time " + shown(time) + " is before the watermark " + shown(watermark)
                + "; a longer SLACK would keep it";
    }

    private String shown(long time) {
        return scan.hasLogicalTime() ? Long.toString(time) : Timestamps.format(time, zone);
    }
}
