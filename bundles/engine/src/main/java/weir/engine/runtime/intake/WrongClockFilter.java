package weir.engine.runtime.intake;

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
import weir.engine.runtime.source.SourceDefinition;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * Stands before the sequencing of a live stream, and keeps a sender's wrong clock from moving the watermark. Rows wait here, and not
 * downstream, since operators and ledgers rely on the watermark being the latest time less the slack.
 */
final class WrongClockFilter {
    /** Rows that are ahead of the clock may take one part in so many of max_state. */
    private static final int SHARE_OF_STATE = 8;

    private static final long NOTABLE_LEAD_MILLIS = 10_000;

    private record Partition(OutlierTimeBuffer outliers, FutureRowBuffer future) {}

    private final Scan scan;
    private final List<Type> types;
    private final SourceReader reading;
    private final WatermarkTracker sequencing;
    private final Warnings warnings;
    private final boolean logical;
    private final long slack;
    private final long mostBytes;
    private final List<Partition> partitions = new ArrayList<>();
    private volatile long footprint;

    WrongClockFilter(Scan scan, SourceReader reading, WatermarkTracker sequencing, QueryEnvironment environment) {
        this.reading = reading;
        types = SourceDefinition.of(scan).schema().types();
        this.scan = scan;
        this.sequencing = sequencing;
        warnings = environment.warnings();
        logical = scan.hasLogicalTime();
        slack = Objects.requireNonNullElse(scan.slack(), 0L);
        mostBytes = EngineSettings.maxState(environment.settings(), true) / SHARE_OF_STATE;
    }

    /** @param now the clock when the rows had come */
    List<InputBatch> sequence(ValidatedRecords screened, int number, long now) {
        Partition partition = at(number);
        long[] times = screened.rows().times();
        if (!partition.future.isEmpty()
                || !partition.outliers.passes(times, now)
                || (!logical && anyAfter(times, now))) {
            var pass = new Pass(number, now);
            HeldRow.split(screened, pass.entrance());
            return pass.sequence();
        }
        long before = sequencing.watermark(number);
        List<InputBatch> deliveries = sequencing.sequence(screened, number);
        if (sequencing.watermark(number) > before) {
            partition.future.noteRow(latestOf(number), now);
        }
        return deliveries;
    }

    /** With no branch, so that it runs on vectors. */
    private static boolean anyAfter(long[] times, long now) {
        long leads = 0;
        for (long time : times) {
            leads |= now - time;
        }
        return leads < 0;
    }

    /** Rows of a partition may have been missed. */
    void interrupt(int number, long now) {
        at(number).outliers.awaitRow();
        postpone(number, now);
    }

    /** A partition may have rows on their way that are behind the clock. */
    void postpone(int number, long now) {
        at(number).future.postpone(now);
    }

    boolean holds(int number) {
        return number < partitions.size()
                && !(partitions.get(number).future.isEmpty()
                        && partitions.get(number).outliers.rows().isEmpty());
    }

    /** Lets go of the rows that have waited long enough. While others still wait, the watermark follows the clock. */
    List<InputBatch> release(int number, long now) {
        Partition partition = at(number);
        if (partition.outliers.isOverdue()) {
            var pass = new Pass(number, now);
            partition.outliers.believe(now, pass);
            return pass.sequence();
        }
        if (!partition.future.followsClock(now)) {
            return List.of();
        }
        long reached = partition.future.othersAt(now);
        Pass pass = upTo(reached, number, now);
        return partition.future.isEmpty() ? pass.sequence() : pass.sequenceAndRaise(reached - slack);
    }

    /** As {@link WatermarkTracker#raise}, after the rows that would otherwise be late. */
    List<InputBatch> raise(int number, long mark, long now) {
        return upTo(EventTime.plus(mark, slack), number, now).sequenceAndRaise(mark);
    }

    /** The stream has ended. */
    List<InputBatch> releaseAll(int number, long now) {
        return upTo(EventTime.END, number, now).sequence();
    }

    private Pass upTo(long time, int number, long now) {
        Partition partition = at(number);
        var pass = new Pass(number, now);
        partition.outliers.decide(time, now, pass);
        partition.future.releaseUpTo(time, pass.kept);
        return pass;
    }

    UnreadRows held() {
        return UnreadRows.of(
                partitions.stream()
                        .mapToLong(each ->
                                each.future.size() + (long) each.outliers.rows().size())
                        .sum(),
                partitions.stream()
                        .flatMap(each -> Stream.concat(each.outliers.rows().stream(), each.future.rows()))
                        .map(HeldRow::raw));
    }

    /** Any thread may ask. */
    long footprint() {
        return footprint;
    }

    void save(StateWriter out) {
        ChecksummedSections.writeList(out, partitions, partition -> {
            partition.outliers.save(out);
            partition.future.save(out);
        });
    }

    void restore(StateReader in) {
        for (int number = 0, count = in.readInt(); number < count; number++) {
            at(number).outliers.restore(in);
            at(number).future.restore(in);
        }
        footprint = futureBytes();
    }

    private long futureBytes() {
        return partitions.stream().mapToLong(each -> each.future.footprint()).sum();
    }

    private Partition at(int number) {
        while (partitions.size() <= number) {
            partitions.add(new Partition(new OutlierTimeBuffer(logical, slack, reading::shown), new FutureRowBuffer()));
        }
        Partition partition = partitions.get(number);
        partition.outliers.reach(latestOf(number));
        return partition;
    }

    private long latestOf(int number) {
        return EventTime.plus(sequencing.watermark(number), slack);
    }

    /** One turn of a partition. It takes the rows that are no outliers. */
    private final class Pass implements HeldRow.Output {
        final Kept kept = new Kept();
        private final int number;
        private final long now;
        private final Partition partition;
        private final long bytesOfOthers;
        private final long earlierLead;
        private final boolean heldBefore;
        private long latest;

        Pass(int number, long now) {
            this.number = number;
            this.now = now;
            partition = partitions.get(number);
            bytesOfOthers = footprint - partition.future.footprint();
            earlierLead = partition.future.isEmpty() ? 0 : partition.future.lead();
            heldBefore = !partition.outliers.rows().isEmpty();
            latest = latestOf(number);
        }

        HeldRow.Output entrance() {
            return new HeldRow.Output() {
                @Override
                public void add(HeldRow row) {
                    partition.outliers.add(row, now, Pass.this);
                    kept.reordered |= !partition.outliers.rows().isEmpty();
                }

                @Override
                public void reject(RejectedRow rejection) {
                    if (!rejection.isTimed()) {
                        partition.outliers.awaitRow();
                    }
                    kept.reject(rejection);
                }
            };
        }

        @Override
        public void add(HeldRow row) {
            if (!logical && row.time() > Math.max(now, latest)) {
                hold(row);
                return;
            }
            if (row.time() > latest) {
                latest = row.time();
                partition.future.noteRow(latest, now);
                partition.future.releaseUpTo(latest, kept);
            }
            kept.add(row);
        }

        private void hold(HeldRow row) {
            if (bytesOfOthers + partition.future.footprint() > mostBytes) {
                kept.reject(
                        row.rejected(
                                Loss.Reason.FUTURE,
                                "its time " + reading.shown(row.time())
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
            kept.lead = Math.max(kept.lead, partition.future.lead());
        }

        @Override
        public void reject(RejectedRow rejection) {
            kept.reject(rejection);
        }

        /** A row that has waited says nothing of the time of a later loss, and a lost row may have been as far ahead as any. */
        List<InputBatch> sequence() {
            footprint = bytesOfOthers + partition.future.footprint();
            long lead = Math.max(earlierLead, kept.lead);
            sequencing.extendDoubt(
                    number, lead > 0 ? now + lead : heldBefore || kept.reordered ? latest : EventTime.BEGINNING);
            return kept.rows.isEmpty() && kept.rejections.isEmpty()
                    ? List.of()
                    : sequencing.sequence(kept.screened(), number);
        }

        List<InputBatch> sequenceAndRaise(long mark) {
            List<InputBatch> deliveries = sequence();
            sequencing.raise(number, mark);
            return deliveries;
        }
    }

    /** The rows and rejections that go on. */
    private final class Kept implements HeldRow.Output {
        final List<HeldRow> rows = new ArrayList<>();
        final List<RejectedRow> rejections = new ArrayList<>();
        long lead;
        boolean reordered;

        @Override
        public void add(HeldRow row) {
            if (!row.nulled().isEmpty()) {
                reject(row.asNulled());
            }
            rows.add(row);
        }

        @Override
        public void reject(RejectedRow rejection) {
            rejections.add(rejection.before(rows.size()));
        }

        ValidatedRecords screened() {
            var batch = new BatchBuilder(types);
            rows.forEach(row -> batch.addRow(row.time(), row.cells()));
            return new ValidatedRecords(
                    batch.build(),
                    row -> rows.get(row).position(),
                    row -> rows.get(row).raw(),
                    rejections);
        }
    }
}
