package weir.engine.runtime.history;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;

/**
 * One reader's way through a range of a {@link CompressedLog}, which keeps what it has yet to read. Whatever it does not give, since that is not
 * wanted, gone or damaged, it replaces by a loss.
 */
public final class HistoryCursor implements AutoCloseable {
    private final CompressedLog log;
    private final RowLayout layout;
    private final Span wanted;
    private final HistoryPosition limit;
    private final Deque<CompressedLog.Run> decoded = new ArrayDeque<>();
    private volatile HistoryPosition position;
    private @Nullable SegmentReader reader;
    private Set<String> columnsRead = Set.of();
    private Consumer<String> onDamage = why -> {};
    private long watermark = EventTime.BEGINNING;

    /** Whether it has told of the times that are not kept or not wanted. */
    private boolean begun;

    HistoryCursor(CompressedLog log, RowLayout layout, Span wanted, HistoryPosition position, HistoryPosition limit) {
        this.log = log;
        this.layout = layout;
        this.wanted = wanted;
        this.position = position;
        this.limit = limit;
        log.add(this);
    }

    /**
     * @param columns rows in which one of these is unknown are void
     * @param damage is told of each segment that cannot be read
     */
    public void readFor(Set<String> columns, Consumer<String> damage) {
        columnsRead = columns;
        onDamage = damage;
    }

    public HistoryPosition position() {
        return position;
    }

    public long rowsLeft() {
        return Math.max(0, limit.rows() - position.rows());
    }

    public boolean isAtLimit() {
        return !position.isBefore(limit);
    }

    /** The last that it gave. */
    public long watermark() {
        return watermark;
    }

    /** Null at its limit. */
    public @Nullable IntakeBatch next() {
        return next(Long.MAX_VALUE);
    }

    /** @param stop it gives nothing that came after the row before this number */
    public @Nullable IntakeBatch next(long stop) {
        if (!begun) {
            begun = true;
            return missing(
                    "it is not kept",
                    new Span(EventTime.BEGINNING, Math.max(log.forgottenUntil(), wanted.start())),
                    new Span(wanted.end(), EventTime.END));
        }
        while (position.isBefore(limit) && position.rows() < stop) {
            CompressedLog.Run run = decoded.peek();
            IntakeBatch next = run == null ? fill() : take(run, stop);
            if (next != null) {
                watermark = next.watermark();
                return next;
            }
        }
        return null;
    }

    /** Decodes more. It gives a loss if it had to pass over rows. */
    private @Nullable IntakeBatch fill() {
        CompressedLog.Ahead ahead = log.after(position);
        HistorySegment segment = ahead.segment();
        HistoryPosition start = segment != null
                ? segment.start()
                : ahead.runs().isEmpty() ? limit : ahead.runs().get(0).start();
        if (position.isBefore(start)) {
            position = start;
            return missing("it is not kept", new Span(EventTime.BEGINNING, log.forgottenUntil()));
        }
        if (segment == null) {
            decoded.addAll(ahead.runs());
            CompressedLog.Run last = decoded.getLast();
            if (!position.isBefore(last.start().after(last.batch()))) {
                position = limit;
                return missing("it is not kept", new Span(EventTime.BEGINNING, log.forgottenUntil()));
            }
        } else if (!SegmentReader.overlap(segment.span(), wanted)) {
            position = segment.end();
        } else {
            try {
                decodeBlock(segment);
            } catch (IOException damage) {
                String why = log.pathOf(segment) + " is missing or damaged";
                onDamage.accept(
                        why + "; " + (segment.end().rows() - position.rows())
                                + " rows are left out, and their time is void. To have them again, put the file back from a backup");
                position = segment.end();
                return missing(why, segment.span());
            }
        }
        return null;
    }

    private void decodeBlock(HistorySegment segment) throws IOException {
        if (reader == null || !reader.reads(segment)) {
            reader = new SegmentReader(log.pathOf(segment), segment);
        }
        HistoryPosition start = reader.position();
        for (IntakeBatch batch : reader.next(position, wanted)) {
            decoded.add(new CompressedLog.Run(segment.layout(), start, batch));
            start = start.after(batch);
        }
        if (decoded.isEmpty() && position.isBefore(reader.position())) {
            position = reader.position();
        }
    }

    /** The part of a batch that lies between its position and its limit, or null if there is none. */
    private @Nullable IntakeBatch take(CompressedLog.Run run, long stop) {
        IntakeBatch whole = run.batch();
        HistoryPosition end = run.start().after(whole);
        if (position.isBefore(run.start())) {
            position = run.start();
            return missing("it is not kept", new Span(EventTime.BEGINNING, log.forgottenUntil()));
        }
        if (end.isBefore(position) || (!position.isBefore(end) && whole.watermark() <= watermark)) {
            decoded.remove();
            return null;
        }
        IntakeBatch part = position.equals(run.start())
                ? whole
                : whole.after((int) (position.rows() - run.start().rows()), (int)
                        (position.losses() - run.start().losses()));
        if (stop <= end.rows() && stop <= limit.rows()) {
            int rows = (int) (stop - position.rows());
            part = head(part, rows, (int)
                    part.losses().stream().filter(loss -> loss.after() < rows).count());
        } else if (limit.isBefore(end)) {
            part = head(part, (int) (limit.rows() - position.rows()), (int) (limit.losses() - position.losses()));
        } else {
            decoded.remove();
        }
        position = position.after(part);
        return adapted(part, run.layout());
    }

    private IntakeBatch head(IntakeBatch batch, int rows, int losses) {
        return new IntakeBatch(
                batch.rows().slice(0, rows),
                Arrays.copyOf(batch.marks(), rows),
                batch.losses().subList(0, losses),
                rows == 0 ? watermark : batch.marks()[rows - 1]);
    }

    private IntakeBatch adapted(IntakeBatch batch, RowLayout earlier) {
        if (earlier.equals(layout) && (batch.rows().isEmpty() ? batch.watermark() : batch.marks()[0]) >= watermark) {
            return batch;
        }
        IntakeBatch ordered = ShorterSlack.apply(layout.adapt(batch, earlier), layout, watermark);
        Span span = batch.span();
        if (span.start() >= span.end() || Collections.disjoint(layout.unknownIn(earlier), columnsRead)) {
            return ordered;
        }
        var losses = new ArrayList<>(missing("a column was not read then", span).losses());
        losses.addAll(ordered.losses());
        return new IntakeBatch(ordered.rows(), ordered.marks(), losses, ordered.watermark());
    }

    private IntakeBatch missing(String why, Span... spans) {
        return new IntakeBatch(
                IntakeBatch.NO_ROWS,
                new long[0],
                Stream.of(spans)
                        .filter(span -> span.start() < span.end())
                        .map(span ->
                                new IntakeBatch.PositionedLoss(0, IntakeBatch.lossOf(Loss.Reason.MISSED, span, why)))
                        .toList(),
                watermark);
    }

    public void save(StateWriter out) {
        out.writeLong(wanted.start());
        out.writeLong(wanted.end());
        position.write(out);
        limit.write(out);
        out.writeLong(watermark);
        out.writeBoolean(begun);
    }

    public static HistoryCursor restore(StateReader in, CompressedLog log, RowLayout layout) {
        var cursor = new HistoryCursor(
                log,
                layout,
                new Span(in.readLong(), in.readLong()),
                HistoryPosition.read(in),
                HistoryPosition.read(in));
        cursor.watermark = in.readLong();
        cursor.begun = in.readBoolean();
        return cursor;
    }

    @Override
    public void close() {
        log.remove(this);
    }
}
