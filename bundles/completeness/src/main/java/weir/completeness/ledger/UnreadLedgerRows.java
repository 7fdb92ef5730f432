package weir.completeness.ledger;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.RowBuffer;

/** The rows that have come and not yet been read, in the order in which they took their watermark onward. */
interface UnreadLedgerRows extends Stateful {
    /** The rows {@code [from, to)} of a batch. */
    record RowRange(Batch rows, int from, int to) {
        static RowRange of(Batch rows) {
            return new RowRange(rows, 0, rows.size());
        }

        Batch copy() {
            return rows.slice(from, to);
        }
    }

    static UnreadLedgerRows of(EvidenceLedgerInputs ledgerInputs) {
        Schema schema = ledgerInputs.feed().schema();
        if (ledgerInputs.stream().givesLastVersions() && ledgerInputs.stream().slack() != null) {
            return new WithOwnWatermarks(schema, WithOwnWatermarks.NO_COLUMN);
        }
        return schema.has(Scan.MARK)
                ? new WithOwnWatermarks(schema, schema.indexOf(Scan.MARK))
                : new InOrder(schema.types(), ledgerInputs.slack());
    }

    void add(Batch rows);

    /** Takes rows that count as having come only as they are released. All must be before any other comes, and before it is saved. */
    void withhold(Batch rows);

    void release(int rows);

    /** The watermark that the next row met, or {@link EventTime#END} if none waits. No row that is yet to be read is earlier. */
    long nextMark();

    /** No row that waits is later. */
    long latestWaiting();

    /** Some more rows that met a watermark before a cut. There must be one. */
    RowRange take(long cut);

    /** With one watermark for all, that follows from the rows' times. */
    final class InOrder implements UnreadLedgerRows {
        private final List<Type> types;
        private final long slack;
        private final Deque<Batch> batches = new ArrayDeque<>();
        private int nextRow;
        private long heldRows;
        private int withheld;
        private long latest = EventTime.BEGINNING;

        InOrder(List<Type> types, long slack) {
            this.types = types;
            this.slack = slack;
        }

        @Override
        public void add(Batch rows) {
            if (!rows.isEmpty()) {
                batches.add(rows);
                heldRows += rows.size();
            }
        }

        @Override
        public void withhold(Batch rows) {
            add(rows);
            withheld = rows.size();
        }

        @Override
        public void release(int rows) {
            withheld -= rows;
        }

        @Override
        public long nextMark() {
            return heldRows == withheld ? EventTime.END : EventTime.plus(latest, -slack);
        }

        @Override
        public long latestWaiting() {
            return batches.stream()
                    .flatMapToLong(rows -> LongStream.of(rows.times()))
                    .reduce(EventTime.BEGINNING, Math::max);
        }

        @Override
        public RowRange take(long cut) {
            Batch batch = batches.element();
            long[] times = batch.times();
            long lastAllowed = EventTime.plus(cut, slack);
            int from = nextRow;
            int to = from;
            long end = Math.min(times.length, from + heldRows - withheld);
            long reached = latest;
            do {
                reached = Math.max(reached, times[to++]);
            } while (to < end && reached < lastAllowed);
            nextRow = to;
            latest = reached;
            heldRows -= to - from;
            if (nextRow == times.length) {
                batches.remove();
                nextRow = 0;
            }
            return new RowRange(batch, from, to);
        }

        @Override
        public void save(StateWriter out) {
            out.writeLong(latest);
            Batch rows = RowBuffer.concat(types, batches);
            out.writeBatch(rows.slice(nextRow, rows.size()));
        }

        @Override
        public void restore(StateReader in) {
            latest = in.readLong();
            add(in.readBatch());
        }

        @Override
        public long footprint() {
            return 12 * heldRows * (types.size() + 1);
        }
    }

    /** Each row carries the watermark of its own partition. */
    final class WithOwnWatermarks implements UnreadLedgerRows, CompositeState {
        /** The rows come as the watermark passes them, so their times are their marks. */
        static final int NO_COLUMN = -1;

        private final int markColumn;
        private final EventTimeQueue byMark;
        private Batch withheld = Batch.at(0, List.of(), 0);
        private int released;

        WithOwnWatermarks(Schema schema, int markColumn) {
            this.markColumn = markColumn;
            byMark = new EventTimeQueue(schema.types());
        }

        @Override
        public void add(Batch rows) {
            byMark.add(exchanged(rows));
        }

        @Override
        public void withhold(Batch rows) {
            withheld = rows;
            released = 0;
        }

        @Override
        public void release(int rows) {
            released += rows;
            add(withheld.slice(released - rows, released));
        }

        @Override
        public long nextMark() {
            return byMark.firstTime();
        }

        @Override
        public long latestWaiting() {
            if (nextMark() == EventTime.END) {
                return EventTime.BEGINNING;
            }
            Batch rows = take(EventTime.END).rows();
            add(rows);
            return LongStream.of(rows.times()).reduce(EventTime.BEGINNING, Math::max);
        }

        @Override
        public RowRange take(long cut) {
            return RowRange.of(exchanged(byMark.takeBefore(cut)));
        }

        /** The rows with their marks for times, and their times for marks. */
        private Batch exchanged(Batch rows) {
            if (markColumn == NO_COLUMN) {
                return rows;
            }
            var columns = new ArrayList<>(rows.columns());
            var marks = (LongColumn) columns.set(markColumn, new LongColumn(Type.BIGINT, rows.times(), null));
            return new Batch(columns, marks.values());
        }

        @Override
        public List<EventTimeQueue> parts() {
            return List.of(byMark);
        }
    }
}
