package weir.engine.runtime.revision;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.engine.runtime.graph.NestedGraph;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * The states from which a plan can be run again, and the tables that it has been given since the oldest. A snapshot at a slice has had just
 * the rows of the earlier slices.
 */
final class PlanSnapshots implements Stateful {
    /** What a version of a table weighs besides its rows. */
    private static final int ROWS_PER_VERSION = 100;

    private final KeyedState state;
    private final NavigableMap<Long, Snapshot> bySlice = new TreeMap<>();
    private final List<TableVersion> tables = new ArrayList<>();
    private long namespace;
    private long nextKey;

    /** @param watermark that of the plan's result */
    record Snapshot(long slice, long watermark, long bytes, long key) {}

    /** @param open the net of the changes that the plan had given and could still change */
    record Contents(byte[] graph, Batch open) {}

    /** @param time the table had these rows for the streams' rows from then on */
    record TableVersion(long time, int input, long rows, long key) {}

    PlanSnapshots(KeyedState state) {
        this.state = state;
    }

    boolean isEmpty() {
        return bySlice.isEmpty();
    }

    Snapshot oldest() {
        return bySlice.firstEntry().getValue();
    }

    Snapshot newest() {
        return bySlice.lastEntry().getValue();
    }

    void add(long slice, NestedGraph graph, Batch open) {
        byte[] bytes = ChecksummedSections.bytesOf(out -> {
            out.writeBytes(graph.save());
            out.writeBatch(open);
        });
        Snapshot replaced = bySlice.put(slice, new Snapshot(slice, graph.watermark(), bytes.length, put(bytes)));
        if (replaced != null) {
            delete(replaced.key);
        }
    }

    Contents read(Snapshot snapshot) {
        StateReader in = get(snapshot.key);
        return new Contents(in.readBytes(), in.readBatch());
    }

    /** Something has come for a slice, so the later snapshots lack it. The oldest always stays. */
    void dropAfter(long slice) {
        drop(bySlice.tailMap(Math.max(slice, bySlice.firstKey()), false));
    }

    /** @param time at which the slice starts */
    void dropBefore(long slice, long time) {
        drop(bySlice.headMap(slice, false));
        while (!tables.isEmpty() && tables.get(0).time < time) {
            delete(tables.remove(0).key);
        }
    }

    private void drop(Map<Long, Snapshot> some) {
        some.values().forEach(snapshot -> delete(snapshot.key));
        some.clear();
    }

    void addTable(long time, int input, Batch rows) {
        tables.add(new TableVersion(
                time,
                input,
                rows.size() + ROWS_PER_VERSION,
                put(ChecksummedSections.bytesOf(out -> out.writeBatch(rows)))));
    }

    long tableRowsBefore(long time) {
        return tables.stream()
                .filter(version -> version.time < time)
                .mapToLong(TableVersion::rows)
                .sum();
    }

    /** In order of time. */
    Deque<TableVersion> tablesFrom(long time) {
        return new ArrayDeque<>(
                tables.stream().filter(version -> version.time >= time).toList());
    }

    Batch read(TableVersion version) {
        return get(version.key).readBatch();
    }

    private long put(byte[] bytes) {
        namespace = namespace == 0 ? state.newNamespace() : namespace;
        state.put(namespace, RowsByTime.keysOf(List.of(nextKey)), List.of(bytes));
        return nextKey++;
    }

    private StateReader get(long key) {
        return ChecksummedSections.reader(requireNonNull(
                state.get(namespace, RowsByTime.keysOf(List.of(key))).get(0)));
    }

    private void delete(long key) {
        state.put(namespace, RowsByTime.keysOf(List.of(key)), Collections.<byte @Nullable []>singletonList(null));
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(namespace);
        out.writeLong(nextKey);
        out.writeList(
                bySlice.values(),
                each -> out.writeLongs(new long[] {each.slice, each.watermark, each.bytes, each.key}));
        out.writeList(tables, each -> out.writeLongs(new long[] {each.time, each.input, each.rows, each.key}));
    }

    @Override
    public void restore(StateReader in) {
        namespace = in.readLong();
        nextKey = in.readLong();
        in.readList(in::readLongs)
                .forEach(each -> bySlice.put(each[0], new Snapshot(each[0], each[1], each[2], each[3])));
        in.readList(in::readLongs)
                .forEach(each -> tables.add(new TableVersion(each[0], (int) each[1], each[2], each[3])));
    }

    @Override
    public long footprint() {
        return 0;
    }
}
