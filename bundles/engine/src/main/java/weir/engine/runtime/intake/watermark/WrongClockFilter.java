package weir.engine.runtime.intake.watermark;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.data.BatchBuilder;
import weir.api.data.Type;
import weir.api.operator.Loss;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.RejectedRow;
import weir.engine.runtime.intake.batch.UndeliveredInputRows;
import weir.engine.runtime.intake.batch.ValidatedRecords;
import weir.engine.runtime.intake.reader.SourceReader;

/**
 * Stands before the sequencing of a live stream, and keeps a sender's wrong clock from moving the watermark. Rows wait here, and not
 * downstream, since operators and ledgers rely on the watermark being the latest time less the slack.
 */
public final class WrongClockFilter {
    /** Rows that are ahead of the clock may take one part in so many of max_state. */
    private static final int SHARE_OF_STATE = 8;

    private static final long NOTABLE_LEAD_MILLIS = 10_000;

    private record PartitionBuffers(TimestampOutlierRowBuffer outliers, FutureRowBuffer future) {}

    private final Scan scan;
    private final List<Type> types;
    private final SourceReader reader;
    private final WatermarkTracker tracker;
    private final Warnings warnings;
    private final boolean logical;
    private final long slack;
    private final long mostBytes;
    private final List<PartitionBuffers> partitions = new ArrayList<>();
    private volatile long footprint;

    public WrongClockFilter(Scan scan, SourceReader reader, WatermarkTracker tracker, RuntimeEnvironment environment) {
        this.reader = reader;
        types = SourceDefinition.of(scan).schema().types();
        this.scan = scan;
        this.tracker = tracker;
        warnings = environment.warnings();
        logical = scan.hasLogicalTime();
        slack = Objects.requireNonNullElse(scan.slack(), 0L);
        mostBytes = EngineSettings.maxState(environment.settings(), true) / SHARE_OF_STATE;
    }

    /** @param now the clock when the rows had come */
    public List<IntakeBatch> sequence(ValidatedRecords validatedRecords, int number, long now) {
        PartitionBuffers partition = at(number);
        long[] times = validatedRecords.rows().times();
        if (!partition.future.isEmpty()
                || !partition.outliers.passes(times, now)
                || (!logical && !validatedRecords.timesAreUpTo(now))) {
            var pass = new PartitionPass(number, now);
            RowAwaitingWatermark.split(validatedRecords, pass.entrance());
            return pass.sequence();
        }
        long before = tracker.watermark(number);
        List<IntakeBatch> inputBatches = tracker.sequence(validatedRecords, number);
        if (tracker.watermark(number) > before) {
            partition.future.noteRow(latestOf(number), now);
        }
        return inputBatches;
    }

    /** Rows of a partition may have been missed. */
    public void interrupt(int number, long now) {
        at(number).outliers.awaitRow();
        postpone(number, now);
    }

    /** A partition may have rows on their way that are behind the clock. */
    public void postpone(int number, long now) {
        at(number).future.postpone(now);
    }

    public boolean holds(int number) {
        return number < partitions.size()
                && !(partitions.get(number).future.isEmpty()
                        && partitions.get(number).outliers.rows().isEmpty());
    }

    /** Lets go of the rows that have waited long enough. While others still wait, the watermark follows the clock. */
    public List<IntakeBatch> release(int number, long now) {
        PartitionBuffers partition = at(number);
        if (partition.outliers.isOverdue()) {
            var pass = new PartitionPass(number, now);
            partition.outliers.believe(now, pass);
            return pass.sequence();
        }
        if (!partition.future.followsClock(now)) {
            return List.of();
        }
        long reached = partition.future.othersAt(now);
        PartitionPass pass = upTo(reached, number, now);
        return partition.future.isEmpty() ? pass.sequence() : pass.sequenceAndRaise(reached - slack);
    }

    /** As {@link WatermarkTracker#raise}, after the rows that would otherwise be late. */
    public List<IntakeBatch> raise(int number, long mark, long now) {
        return upTo(EventTime.plus(mark, slack), number, now).sequenceAndRaise(mark);
    }

    /** The stream has ended. */
    public List<IntakeBatch> releaseAll(int number, long now) {
        return upTo(EventTime.END, number, now).sequence();
    }

    private PartitionPass upTo(long time, int number, long now) {
        PartitionBuffers partition = at(number);
        var pass = new PartitionPass(number, now);
        partition.outliers.decide(time, now, pass);
        partition.future.releaseUpTo(time, pass.passedRows);
        return pass;
    }

    public UndeliveredInputRows held() {
        return UndeliveredInputRows.of(
                partitions.stream()
                        .mapToLong(each ->
                                each.future.size() + (long) each.outliers.rows().size())
                        .sum(),
                partitions.stream()
                        .flatMap(each -> Stream.concat(each.outliers.rows().stream(), each.future.rows()))
                        .map(RowAwaitingWatermark::raw));
    }

    /** Any thread may ask. */
    public long footprint() {
        return footprint;
    }

    public void save(StateWriter out) {
        out.writeList(partitions, partition -> {
            partition.outliers.save(out);
            partition.future.save(out);
        });
    }

    public void restore(StateReader in) {
        for (int number = 0, count = in.readInt(); number < count; number++) {
            at(number).outliers.restore(in);
            at(number).future.restore(in);
        }
        footprint = futureBytes();
    }

    private long futureBytes() {
        return partitions.stream().mapToLong(each -> each.future.footprint()).sum();
    }

    private PartitionBuffers at(int number) {
        while (partitions.size() <= number) {
            partitions.add(new PartitionBuffers(
                    new TimestampOutlierRowBuffer(logical, slack, reader::shown), new FutureRowBuffer()));
        }
        PartitionBuffers partition = partitions.get(number);
        partition.outliers.reach(latestOf(number));
        return partition;
    }

    private long latestOf(int number) {
        return EventTime.plus(tracker.watermark(number), slack);
    }

    /** One turn of a partition. It takes the rows that are no outliers. */
    private final class PartitionPass implements RowAwaitingWatermark.HeldRowConsumer {
        final PassedRows passedRows = new PassedRows();
        private final int number;
        private final long now;
        private final PartitionBuffers partition;
        private final long bytesOfOthers;
        private final long earlierLead;
        private final boolean heldBefore;
        private long latest;

        PartitionPass(int number, long now) {
            this.number = number;
            this.now = now;
            partition = partitions.get(number);
            bytesOfOthers = footprint - partition.future.footprint();
            earlierLead = partition.future.isEmpty() ? 0 : partition.future.lead();
            heldBefore = !partition.outliers.rows().isEmpty();
            latest = latestOf(number);
        }

        RowAwaitingWatermark.HeldRowConsumer entrance() {
            return new RowAwaitingWatermark.HeldRowConsumer() {
                @Override
                public void add(RowAwaitingWatermark row) {
                    partition.outliers.add(row, now, PartitionPass.this);
                    passedRows.reordered |= !partition.outliers.rows().isEmpty();
                }

                @Override
                public void reject(RejectedRow rejectedRow) {
                    if (!rejectedRow.isTimed()) {
                        partition.outliers.awaitRow();
                    }
                    passedRows.reject(rejectedRow);
                }
            };
        }

        @Override
        public void add(RowAwaitingWatermark row) {
            if (!logical && row.time() > Math.max(now, latest)) {
                hold(row);
                return;
            }
            if (row.time() > latest) {
                latest = row.time();
                partition.future.noteRow(latest, now);
                partition.future.releaseUpTo(latest, passedRows);
            }
            passedRows.add(row);
        }

        private void hold(RowAwaitingWatermark row) {
            if (bytesOfOthers + partition.future.footprint() > mostBytes) {
                passedRows.reject(
                        row.rejected(
                                Loss.Reason.FUTURE,
                                "its time " + reader.shown(row.time())
                                        + " is ahead of the clock, and too many such rows wait; set its sender's clock, or raise max_state"));
                return;
            }
            if (row.time() - now > NOTABLE_LEAD_MILLIS && partition.future.isEmpty()) {
                warnings.warn(
                        "rows of " + scan.name() + " that are ahead of the clock",
                        scan.name() + " has rows that are ahead of the clock, and holds each until its time has come;"
                                + " check the clocks and time zones of its senders");
            }
            partition.future.hold(row, now);
            passedRows.lead = Math.max(passedRows.lead, partition.future.lead());
        }

        @Override
        public void reject(RejectedRow rejectedRow) {
            passedRows.reject(rejectedRow);
        }

        /** A row that has waited says nothing of the time of a later loss, and a lost row may have been as far ahead as any. */
        List<IntakeBatch> sequence() {
            footprint = bytesOfOthers + partition.future.footprint();
            long lead = Math.max(earlierLead, passedRows.lead);
            tracker.extendDoubt(
                    number, lead > 0 ? now + lead : heldBefore || passedRows.reordered ? latest : EventTime.BEGINNING);
            return passedRows.rows.isEmpty() && passedRows.rejectedRows.isEmpty()
                    ? List.of()
                    : tracker.sequence(passedRows.validatedRecords(), number);
        }

        List<IntakeBatch> sequenceAndRaise(long mark) {
            List<IntakeBatch> inputBatches = sequence();
            tracker.raise(number, mark);
            return inputBatches;
        }
    }

    /** The rows and rejections that go on. */
    private final class PassedRows implements RowAwaitingWatermark.HeldRowConsumer {
        final List<RowAwaitingWatermark> rows = new ArrayList<>();
        final List<RejectedRow> rejectedRows = new ArrayList<>();
        long lead;
        boolean reordered;

        @Override
        public void add(RowAwaitingWatermark row) {
            if (!row.nulled().isEmpty()) {
                reject(row.asNulled());
            }
            rows.add(row);
        }

        @Override
        public void reject(RejectedRow rejectedRow) {
            rejectedRows.add(rejectedRow.before(rows.size()));
        }

        ValidatedRecords validatedRecords() {
            var batch = new BatchBuilder(types);
            rows.forEach(row -> batch.addRow(row.time(), row.cells()));
            return new ValidatedRecords(
                    batch.build(),
                    row -> rows.get(row).position(),
                    row -> rows.get(row).raw(),
                    rejectedRows);
        }
    }
}
