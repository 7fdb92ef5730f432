package weir.engine.runtime.intake.batch;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.operator.Loss;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.support.rows.ValueSizes;

/**
 * What an input has for the graph.
 *
 * @param marks the watermark after each row
 * @param losses in order
 * @param watermark after all of it
 */
public record IntakeBatch(Batch rows, long[] marks, List<PositionedLoss> losses, long watermark) {
    private static final int BYTES_PER_ARRAY = 64;
    private static final int BYTES_PER_TEXT = 64;
    private static final int BYTES_PER_EMPTY_TEXT = 44;
    private static final int SAMPLED_TEXTS = 8;
    private static final int BYTES_PER_LOSS = 1024;

    public static final Batch NO_ROWS = new Batch(List.of(), new long[0]);

    /** A loss, and how many of the rows came before it. */
    public record PositionedLoss(int after, Loss loss) {}

    /** Whether it has at most a watermark. */
    public boolean isEmpty() {
        return rows.isEmpty() && losses.isEmpty();
    }

    /** What is left once some of its rows and losses have been taken. */
    public IntakeBatch after(int takenRows, int takenLosses) {
        return new IntakeBatch(
                rows.slice(takenRows, rows.size()),
                Arrays.copyOfRange(marks, takenRows, marks.length),
                losses.stream()
                        .skip(takenLosses)
                        .map(placed -> new PositionedLoss(Math.max(0, placed.after - takenRows), placed.loss))
                        .toList(),
                watermark);
    }

    /** The same with one loss, ahead of its rows. */
    public IntakeBatch with(Loss loss) {
        return new IntakeBatch(rows, marks, List.of(new PositionedLoss(0, loss)), watermark);
    }

    /** The times that its rows had, and that its losses may have had. With none, it starts at the end of time and ends at the beginning. */
    public Span span() {
        long start = EventTime.END;
        long end = EventTime.BEGINNING;
        for (long time : rows.times()) {
            start = Math.min(start, time);
            end = Math.max(end, time + 1);
        }
        for (PositionedLoss placed : losses) {
            start = Math.min(start, placed.loss.span().start());
            end = Math.max(end, placed.loss.span().end());
        }
        return new Span(start, end);
    }

    /** A time that neither its rows nor its watermark have reached, nor those of any earlier batch of the same partition. */
    public long unseen(Scan scan) {
        long end = EventTime.plus(watermark, Objects.requireNonNullElse(scan.slack(), 0L) + 1);
        return scan.isPartitioned()
                ? LongStream.of(rows.times()).map(time -> time + 1).reduce(end, Math::max)
                : end;
    }

    /** A rough estimate of its heap, in bytes. */
    public long footprint() {
        return footprintOf(rows) + (long) BYTES_PER_LOSS * losses.size();
    }

    public static long footprintOf(Batch rows) {
        long bytes = BYTES_PER_ARRAY + 2L * Long.BYTES * rows.size();
        for (Column column : rows.columns()) {
            bytes += BYTES_PER_ARRAY
                    + (column instanceof StringColumn texts
                            ? rows.size() * bytesPerText(texts)
                            : (long) rows.size() * Long.BYTES + ValueSizes.of(column));
        }
        return bytes;
    }

    /** By a few of them. It depends only on their values, so rows weigh the same when they have been stored. */
    private static long bytesPerText(StringColumn texts) {
        int samples = Math.min(texts.size(), SAMPLED_TEXTS);
        long length = 0;
        for (int sample = 0; sample < samples; sample++) {
            String text = texts.get((int) ((long) sample * texts.size() / samples));
            length += text == null ? 0 : text.length();
        }
        return Math.max(BYTES_PER_TEXT, BYTES_PER_EMPTY_TEXT + length / Math.max(1, samples));
    }

    public static IntakeBatch of(Batch rows, long watermark) {
        var marks = new long[rows.size()];
        Arrays.fill(marks, watermark);
        return new IntakeBatch(rows, marks, List.of(), watermark);
    }

    public static IntakeBatch nothing(long watermark) {
        return of(NO_ROWS, watermark);
    }

    /** A loss of no one row, but of any in a span. */
    public static Loss lossOf(Loss.Reason reason, Span span, String why) {
        return new Loss(reason, 0, why, "", span.start(), span.end(), span, false, Map.of());
    }
}
