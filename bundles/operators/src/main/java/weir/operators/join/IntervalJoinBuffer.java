package weir.operators.join;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;

/** The rows of one side of an interval join, each until the last instant at which a match can come. */
final class IntervalJoinBuffer implements Stateful {
    /** One row. Equal rows are held apart, since their deadlines may differ. */
    static final class BufferedRow {
        final BoxedRow key;
        final BoxedRow row;
        final long deadline;
        private final long number;
        boolean matched;

        private BufferedRow(BoxedRow key, BoxedRow row, long deadline, long number) {
            this.key = key;
            this.row = row;
            this.deadline = deadline;
            this.number = number;
        }
    }

    private static final Comparator<BufferedRow> BY_ARRIVAL =
            Comparator.comparingLong(bufferedRow -> bufferedRow.number);

    private final List<Type> keyTypes;
    private final List<Type> types;
    private final Map<BoxedRow, Set<BufferedRow>> byKey = new HashMap<>();
    private final PriorityQueue<BufferedRow> byDeadline =
            new PriorityQueue<>(Comparator.<BufferedRow>comparingLong(bufferedRow -> bufferedRow.deadline)
                    .thenComparing(BY_ARRIVAL));
    private long arrivals;
    private long bytes;

    IntervalJoinBuffer(List<Type> keyTypes, List<Type> types) {
        this.keyTypes = keyTypes;
        this.types = types;
    }

    void add(BoxedRow key, BoxedRow row, long deadline, boolean matched) {
        var bufferedRow = new BufferedRow(key, row, deadline, arrivals++);
        bufferedRow.matched = matched;
        byKey.computeIfAbsent(key, unused -> new LinkedHashSet<>(2)).add(bufferedRow);
        byDeadline.add(bufferedRow);
        bytes += key.footprint() + row.footprint();
    }

    /** In order of arrival. A key with a NULL equals none. */
    List<BufferedRow> withKey(BoxedRow key) {
        return key.hasNull() ? List.of() : List.copyOf(byKey.getOrDefault(key, Set.of()));
    }

    /** {@link EventTime#END} if no row will leave. */
    long firstDeadline() {
        BufferedRow first = byDeadline.peek();
        return first == null ? EventTime.END : first.deadline;
    }

    int size() {
        return byDeadline.size();
    }

    BufferedRow removeFirst() {
        BufferedRow first = byDeadline.remove();
        Set<BufferedRow> sameKey = Objects.requireNonNull(byKey.get(first.key));
        sameKey.remove(first);
        if (sameKey.isEmpty()) {
            byKey.remove(first.key);
        }
        bytes -= first.key.footprint() + first.row.footprint();
        return first;
    }

    @Override
    public void save(StateWriter out) {
        List<BufferedRow> all = byDeadline.stream().sorted(BY_ARRIVAL).toList();
        BoxedRow.write(
                out, keyTypes, all.stream().map(bufferedRow -> bufferedRow.key).toList());
        BoxedRow.write(
                out, types, all.stream().map(bufferedRow -> bufferedRow.row).toList());
        for (BufferedRow bufferedRow : all) {
            out.writeLong(bufferedRow.deadline);
            out.writeBoolean(bufferedRow.matched);
        }
    }

    @Override
    public void restore(StateReader in) {
        List<BoxedRow> keys = BoxedRow.read(in);
        List<BoxedRow> rows = BoxedRow.read(in);
        for (int index = 0; index < rows.size(); index++) {
            add(keys.get(index), rows.get(index), in.readLong(), in.readBoolean());
        }
    }

    @Override
    public long footprint() {
        return bytes;
    }
}
