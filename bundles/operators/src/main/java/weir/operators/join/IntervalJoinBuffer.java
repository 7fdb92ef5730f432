package weir.operators.join;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.operator.OperatorContext;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.operators.state.BoxedRowCodec;
import weir.operators.state.ExpiringEntry;
import weir.operators.state.ExpiringMap;
import weir.support.rows.BoxedRow;

/** The rows of one side of an interval join, each until the last instant at which a match can come. */
final class IntervalJoinBuffer implements Stateful {
    /** A row's node in the set and its place in the queue, and its share of those. */
    private static final int BYTES_PER_ROW = 160;

    /** One row. Equal rows are held apart, since their deadlines may differ. */
    static final class BufferedRow {
        final BoxedRow row;
        final long deadline;
        private final RowsOfKey owner;
        private final long number;
        private boolean matched;

        private BufferedRow(RowsOfKey owner, BoxedRow row, long deadline, long number, boolean matched) {
            this.owner = owner;
            this.row = row;
            this.deadline = deadline;
            this.number = number;
            this.matched = matched;
        }

        boolean isMatched() {
            return matched;
        }
    }

    private static final Comparator<BufferedRow> BY_ARRIVAL = Comparator.comparingLong(buffered -> buffered.number);
    private static final Comparator<BufferedRow> BY_DEADLINE =
            Comparator.<BufferedRow>comparingLong(buffered -> buffered.deadline).thenComparing(BY_ARRIVAL);

    /** It expires with the first of its rows. */
    private final class RowsOfKey extends ExpiringEntry {
        final Set<BufferedRow> byArrival = new LinkedHashSet<>(2);
        final PriorityQueue<BufferedRow> byDeadline = new PriorityQueue<>(1, BY_DEADLINE);
        long bytes;

        RowsOfKey(BoxedRow key) {
            super(key);
        }

        void add(BoxedRow row, long deadline, long number, boolean matched) {
            var buffered = new BufferedRow(this, row, deadline, number, matched);
            byArrival.add(buffered);
            byDeadline.add(buffered);
            bytes += BYTES_PER_ROW + row.footprint();
        }

        @Override
        protected void write(StateWriter out) {
            out.writeInt(byArrival.size());
            for (BufferedRow buffered : byArrival) {
                codec.write(buffered.row, out);
                out.writeLong(buffered.deadline);
                out.writeLong(buffered.number);
                out.writeBoolean(buffered.matched);
            }
        }
    }

    private final List<Type> keyTypes;
    private final BoxedRowCodec codec;
    private final ExpiringMap<RowsOfKey> byKey;
    private long arrivals;
    private long size;

    /** @param name that of its keyed state */
    IntervalJoinBuffer(String name, List<Type> keyTypes, List<Type> types, OperatorContext context) {
        this.keyTypes = keyTypes;
        codec = new BoxedRowCodec(types);
        byKey = new ExpiringMap<>(name, keyTypes, context::keyedState, this::read);
    }

    private RowsOfKey read(BoxedRow key, StateReader in) {
        var rows = new RowsOfKey(key);
        for (int left = in.readInt(); left > 0; left--) {
            rows.add(codec.read(in), in.readLong(), in.readLong(), in.readBoolean());
        }
        return rows;
    }

    /** Gets ready to add and find rows with these keys. */
    void fetch(List<List<Column>> keys) {
        byKey.fetch(keys);
    }

    /** As {@link ExpiringMap#beginToEnd}. */
    void beginToEnd() {
        byKey.beginToEnd();
    }

    void add(BoxedRow key, BoxedRow row, long deadline, boolean matched) {
        RowsOfKey rows = byKey.get(key);
        if (rows == null) {
            rows = new RowsOfKey(key);
            byKey.add(rows, arrivals);
        }
        rows.add(row, deadline, arrivals++, matched);
        size++;
        noteChange(rows);
    }

    /** In order of arrival. A key with a NULL equals none. */
    List<BufferedRow> withKey(BoxedRow key) {
        RowsOfKey rows = key.hasNull() ? null : byKey.get(key);
        return rows == null ? List.of() : List.copyOf(rows.byArrival);
    }

    void noteMatch(BufferedRow buffered) {
        if (!buffered.matched) {
            buffered.matched = true;
            noteChange(buffered.owner);
        }
    }

    /** {@link EventTime#END} if no row will leave. */
    long firstDeadline() {
        RowsOfKey first = byKey.first();
        return first == null ? EventTime.END : first.expiry();
    }

    long size() {
        return size;
    }

    BufferedRow removeFirst() {
        RowsOfKey rows = requireNonNull(byKey.first());
        BufferedRow first = rows.byDeadline.remove();
        rows.byArrival.remove(first);
        rows.bytes -= BYTES_PER_ROW + first.row.footprint();
        size--;
        noteChange(rows);
        return first;
    }

    private void noteChange(RowsOfKey rows) {
        BufferedRow first = rows.byDeadline.peek();
        if (first == null) {
            byKey.remove(rows);
        } else {
            byKey.update(rows, first.deadline, first.number, rows.bytes);
        }
    }

    @Override
    public void save(StateWriter out) {
        if (byKey.save(out)) {
            out.writeLong(arrivals);
            out.writeLong(size);
            return;
        }
        List<BufferedRow> all = byKey.inHeap().stream()
                .flatMap(rows -> rows.byArrival.stream())
                .sorted(BY_ARRIVAL)
                .toList();
        BoxedRow.write(
                out,
                keyTypes,
                all.stream().map(buffered -> buffered.owner.key()).toList());
        BoxedRow.write(
                out, codec.types(), all.stream().map(buffered -> buffered.row).toList());
        for (BufferedRow buffered : all) {
            out.writeLong(buffered.deadline);
            out.writeBoolean(buffered.matched);
        }
    }

    @Override
    public void restore(StateReader in) {
        if (byKey.restore(in)) {
            arrivals = in.readLong();
            size = in.readLong();
            return;
        }
        List<BoxedRow> keys = BoxedRow.read(in);
        List<BoxedRow> rows = BoxedRow.read(in);
        for (int index = 0; index < rows.size(); index++) {
            add(keys.get(index), rows.get(index), in.readLong(), in.readBoolean());
        }
    }

    @Override
    public void spill() {
        byKey.spill();
    }

    @Override
    public long footprint() {
        return byKey.footprint();
    }
}
