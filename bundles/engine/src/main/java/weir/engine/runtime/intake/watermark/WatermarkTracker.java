package weir.engine.runtime.intake.watermark;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.intake.batch.RejectedRow;
import weir.engine.runtime.intake.batch.ValidatedRecords;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * Keeps the watermark of each of a stream's partitions row by row, takes out the rows that are late or repeated or only heartbeats, and
 * places each loss in time.
 */
public final class WatermarkTracker {
    /** With more losses than this and no row among them, it stops waiting to learn how far the doubt reaches. */
    private static final int MOST_WAITING = 10_000;

    private static final class PartitionWatermark {
        /** A loss with no time waits for the next row, which bounds the times that it may have had. Later losses wait behind it. */
        final List<RejectedRow> waiting = new ArrayList<>();

        long watermark;

        /** No loss that is placed from now on is known to be earlier than this. */
        long doubtUntil = EventTime.BEGINNING;

        PartitionWatermark(long watermark) {
            this.watermark = watermark;
        }
    }

    private final Scan scan;
    private final SourceReader reader;
    private final long slack;
    private final long lateBeyondSlack;
    private final @Nullable DuplicateKeyFilter filter;
    private final List<PartitionWatermark> partitions =
            new ArrayList<>(List.of(new PartitionWatermark(EventTime.BEGINNING)));
    private List<IntakeBatch.PositionedLoss> placed = new ArrayList<>();

    public WatermarkTracker(Scan scan, SourceReader reader) {
        this.scan = scan;
        this.reader = reader;
        slack = Objects.requireNonNullElse(scan.slack(), 0L);
        lateBeyondSlack = scan.lateBeyondSlack();
        filter = DuplicateKeyFilter.of(scan);
    }

    public boolean dropsRepeats() {
        return filter != null;
    }

    public Optional<DuplicateKeyFilter> repeatFilter() {
        return Optional.ofNullable(filter);
    }

    public long footprint() {
        return filter == null ? 0 : filter.footprint();
    }

    public void save(StateWriter out) {
        out.writeList(partitions, partition -> {
            out.writeLong(partition.watermark);
            IntakeBatchCodec.writeRejections(out, partition.waiting);
        });
        IntakeBatchCodec.writePlaced(out, placed);
        ChecksummedSections.writeOptional(out, filter == null ? null : ChecksummedSections.bytesOf(filter::save));
    }

    public void restore(StateReader in) {
        partitions.clear();
        for (int left = in.readInt(); left > 0; left--) {
            var partition = new PartitionWatermark(in.readLong());
            partition.waiting.addAll(IntakeBatchCodec.readRejectedRows(in));
            partitions.add(partition);
        }
        placed.addAll(IntakeBatchCodec.readPlaced(in));
        byte[] seen = ChecksummedSections.readOptional(in);
        if (filter != null && seen != null) {
            filter.restore(ChecksummedSections.reader(seen));
        }
    }

    public int partitions() {
        return partitions.size();
    }

    long watermark(int number) {
        return partitions.get(number).watermark;
    }

    /** From now on, the doubt of a partition's losses reaches at least to a time, whatever its next row says. */
    void extendDoubt(int number, long time) {
        PartitionWatermark partition = partitions.get(number);
        partition.doubtUntil = Math.max(partition.doubtUntil, time);
    }

    /** A partition that turns up later starts at the stream's watermark. */
    public void expect(int count) {
        while (partitions.size() < count) {
            partitions.add(new PartitionWatermark(leastBut(null)));
        }
    }

    /** One batch, and one more for each heartbeat, so that the watermark moves just where that stood. */
    public List<IntakeBatch> sequence(ValidatedRecords validatedRecords, int number) {
        PartitionWatermark partition = partitions.get(number);
        var inputBatches = new ArrayList<IntakeBatch>(1);
        int from = 0;
        for (int heartbeat : reader.openSource().heartbeats(validatedRecords.rows())) {
            IntakeBatch before = sequence(validatedRecords.slice(from, heartbeat), partition);
            if (validatedRecords.rows().times()[heartbeat] - slack > partition.watermark) {
                noteMover(validatedRecords, heartbeat);
            }
            raise(number, validatedRecords.rows().times()[heartbeat] - slack);
            inputBatches.add(before);
            inputBatches.add(rest());
            from = heartbeat + 1;
        }
        inputBatches.add(
                sequence(validatedRecords.slice(from, validatedRecords.rows().size()), partition));
        return inputBatches;
    }

    /** Rows may have been missed between a partition's last and its next. */
    public void interrupt(int number, String reason) {
        PartitionWatermark partition = partitions.get(number);
        if (partition.waiting.stream().noneMatch(rejectedRow -> rejectedRow.reason() == Loss.Reason.INTERRUPTED)) {
            if (partition.watermark != EventTime.BEGINNING) {
                reader.warnOfInterruption(reason);
            }
            partition.waiting.add(
                    new RejectedRow(0, Loss.Reason.INTERRUPTED, 0, reason, "", RejectedRow.UNTIMED, List.of()));
        }
    }

    /** Moves a partition's watermark with no row, as a row would that is later by the slack. */
    public void raise(int number, long mark) {
        PartitionWatermark partition = partitions.get(number);
        if (mark > partition.watermark) {
            release(partition, 0, EventTime.plus(mark, slack));
            partition.watermark = mark;
        }
    }

    /** The losses that have been placed since the last batch, and the watermark. */
    public IntakeBatch rest() {
        return new IntakeBatch(IntakeBatch.NO_ROWS, new long[0], takePlaced(), leastBut(null));
    }

    public IntakeBatch end() {
        IntStream.range(0, partitions.size()).forEach(number -> raise(number, EventTime.END));
        return rest();
    }

    private IntakeBatch sequence(ValidatedRecords validatedRecords, PartitionWatermark partition) {
        Batch rows = validatedRecords.rows();
        long before = partition.watermark;
        long[] marks = validatedRecords.rejectedRows().isEmpty() && partition.waiting.isEmpty() && filter == null
                ? marksIfNoneIsLate(validatedRecords, before)
                : null;
        if (marks == null) {
            return rowByRow(validatedRecords, partition);
        }
        partition.watermark = marks.length == 0 ? before : marks[marks.length - 1];
        if (partition.watermark > before) {
            noteMover(validatedRecords, EventTime.firstAtOrAfter(marks, 0, partition.watermark));
        }
        return inputBatch(rows, before, marks, partition);
    }

    private void noteMover(ValidatedRecords validatedRecords, int row) {
        if (scan.finite() && scan.slack() != null && row >= 0) {
            reader.noteMover(
                    validatedRecords.position().applyAsLong(row),
                    validatedRecords.rows().times()[row]);
        }
    }

    /** @param marks the partition's own, after each row */
    private IntakeBatch inputBatch(Batch rows, long before, long[] marks, PartitionWatermark partition) {
        if (!scan.isPartitioned()) {
            return new IntakeBatch(rows, marks, takePlaced(), partition.watermark);
        }
        long others = leastBut(partition);
        long[] met = LongStream.concat(LongStream.of(before), LongStream.of(marks))
                .limit(marks.length)
                .toArray();
        return new IntakeBatch(
                rows.plus(List.of(new LongColumn(Type.BIGINT, met, null))),
                LongStream.of(marks).map(mark -> Math.min(mark, others)).toArray(),
                takePlaced(),
                Math.min(partition.watermark, others));
    }

    private long leastBut(@Nullable PartitionWatermark excepted) {
        long least = EventTime.END;
        for (PartitionWatermark partition : partitions) {
            least = partition.equals(excepted) ? least : Math.min(least, partition.watermark);
        }
        return least;
    }

    private long @Nullable [] marksIfNoneIsLate(ValidatedRecords validatedRecords, long watermark) {
        long[] times = validatedRecords.rows().times();
        if (slack == 0) {
            return validatedRecords.timesNeverFall() && (times.length == 0 || times[0] >= watermark) ? times : null;
        }
        long mark = watermark;
        long[] marks = new long[times.length];
        for (int row = 0; row < times.length; row++) {
            if (times[row] < mark) {
                return null;
            }
            mark = Math.max(mark, times[row] - slack);
            marks[row] = mark;
        }
        return marks;
    }

    private IntakeBatch rowByRow(ValidatedRecords validatedRecords, PartitionWatermark partition) {
        Batch rows = validatedRecords.rows();
        long before = partition.watermark;
        long others = leastBut(partition);
        int[] keys = filter == null || rows.isEmpty() ? new int[0] : filter.keysOf(rows, Math.min(before, others));
        var rejectedRows = new ArrayDeque<RejectedRow>(validatedRecords.rejectedRows());
        var kept = new int[rows.size()];
        var marks = new long[rows.size()];
        int count = 0;
        int mover = -1;
        for (int row = 0; row < rows.size(); row++) {
            long time = rows.times()[row];
            RejectedRow dropped = time < partition.watermark
                    ? validatedRecords.reject(row, Loss.Reason.LATE, lateness(time, partition.watermark))
                    : filter != null && !filter.admit(keys[row], time, Math.min(partition.watermark, others))
                            ? validatedRecords.reject(row, Loss.Reason.DUPLICATE, filter.reason())
                            : null;
            while (!rejectedRows.isEmpty() && rejectedRows.element().before() == row) {
                RejectedRow rejectedRow = rejectedRows.remove();
                // A row that is too late was not kept with a NULL after all.
                if (!isTooLate(time, partition.watermark) || rejectedRow.reason() != Loss.Reason.NULLED) {
                    lose(partition, rejectedRow, count);
                }
            }
            if (dropped != null) {
                noteMover(validatedRecords, mover);
                mover = -1;
                lose(partition, dropped, count);
                continue;
            }
            release(partition, count, time);
            mover = time - slack > partition.watermark ? row : mover;
            partition.watermark = Math.max(partition.watermark, time - slack);
            marks[count] = partition.watermark;
            kept[count++] = row;
        }
        noteMover(validatedRecords, mover);
        for (RejectedRow rejectedRow : rejectedRows) {
            lose(partition, rejectedRow, count);
        }
        return inputBatch(
                count == rows.size() ? rows : rows.take(Arrays.copyOf(kept, count)),
                before,
                Arrays.copyOf(marks, count),
                partition);
    }

    /** It is counted at once, though it may have to wait for its place. */
    private void lose(PartitionWatermark partition, RejectedRow rejectedRow, int after) {
        reader.count(placed(rejectedRow, partition, EventTime.END));
        if (revisesAtOnce(rejectedRow, partition)) {
            placed.add(new IntakeBatch.PositionedLoss(after, placed(rejectedRow, partition, EventTime.END)));
            return;
        }
        partition.waiting.add(rejectedRow);
        if (partition.waiting.get(0).isTimed()) {
            release(partition, after, EventTime.END);
        } else if (partition.waiting.size() >= MOST_WAITING) {
            release(partition, after, scan.finite() ? EventTime.END : partition.watermark);
            if (!scan.finite()) {
                // The doubt of a stream that never ends must not last for ever, so one loss stays to stand for it.
                interrupt(partitions.indexOf(partition), "many rows could not be read");
            }
        }
    }

    /** A late row does not wait behind a loss with no time, since a live stream's next row in time may be long in coming. */
    private boolean revisesAtOnce(RejectedRow rejectedRow, PartitionWatermark partition) {
        return !scan.finite()
                && rejectedRow.isTimed()
                && rejectedRow.time() < partition.watermark
                && !isTooLate(rejectedRow.time(), partition.watermark);
    }

    /** @param nextTime of the next row that is kept, or {@link EventTime#END} if that is not known */
    private void release(PartitionWatermark partition, int after, long nextTime) {
        if (!partition.waiting.isEmpty()) {
            partition.waiting.forEach(rejectedRow ->
                    placed.add(new IntakeBatch.PositionedLoss(after, placed(rejectedRow, partition, nextTime))));
            partition.waiting.clear();
        }
    }

    private Loss placed(RejectedRow rejectedRow, PartitionWatermark partition, long nextTime) {
        long watermark = partition.watermark;
        // With no SLACK, the order of a finite input says nothing about time.
        Span doubt = scan.slack() == null && scan.finite()
                ? new Span(EventTime.BEGINNING, EventTime.END)
                : new Span(watermark, EventTime.plus(Math.max(nextTime, partition.doubtUntil), slack + 1));
        boolean knowsNext = nextTime != EventTime.END && nextTime != EventTime.BEGINNING;
        long now = watermark != EventTime.BEGINNING ? watermark + slack : knowsNext ? nextTime : 0;
        return rejectedRow.toLoss(
                scan.schema(),
                watermark,
                rejectedRow.isTimed() && rejectedRow.time() >= watermark ? rejectedRow.time() : now,
                doubt);
    }

    private List<IntakeBatch.PositionedLoss> takePlaced() {
        if (placed.isEmpty()) {
            return List.of();
        }
        List<IntakeBatch.PositionedLoss> taken = placed;
        placed = new ArrayList<>();
        return taken;
    }

    private boolean isTooLate(long time, long watermark) {
        return time < EventTime.plus(watermark, -lateBeyondSlack);
    }

    private String lateness(long time, long watermark) {
        String cure = lateBeyondSlack == 0
                ? "; a longer SLACK would keep it"
                : isTooLate(time, watermark)
                        ? ", and past LATE too, so it revised nothing; a longer LATE would keep it"
                        : ", but within LATE, so it still revised the results of EMIT CHANGES and materialized views"
                                + (filter == null ? "" : ", unless it was a repeat");
        return "its time " + reader.shown(time) + " is before the watermark " + reader.shown(watermark) + cure;
    }
}
