package weir.operators.window;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.window.RowWindow;
import weir.operators.state.BoxedRowCodec;
import weir.operators.state.ExpiringEntry;
import weir.support.rows.BoxedRow;

/** The rows that one partition of a row window holds. */
final class WindowPartition extends ExpiringEntry implements RowWindow.Contents {
    /** @param watched the values that the window's policy reads */
    record WindowRow(long time, BoxedRow row, BoxedRow watched) {
        long footprint() {
            return row.footprint() + watched.footprint();
        }
    }

    /** Hears what the policy does. */
    interface PartitionListener {
        void evicted(WindowRow row);

        void stepped(WindowPartition partition, long start, long end);
    }

    /** What all the partitions of one window have in common. */
    record Shared(BoxedRowCodec rows, BoxedRowCodec watched, PartitionListener listener) {}

    long count;

    /** The heap that its rows take. */
    long bytes;

    private final Shared shared;
    private List<WindowRow> held = new ArrayList<>(1);
    private int evicted;

    WindowPartition(BoxedRow key, Shared shared) {
        super(key);
        this.shared = shared;
    }

    static WindowPartition read(BoxedRow key, Shared shared, StateReader in) {
        var partition = new WindowPartition(key, shared);
        for (int left = in.readInt(); left > 0; left--) {
            partition.add(new WindowRow(in.readLong(), shared.rows.read(in), shared.watched.read(in)));
        }
        partition.count = in.readLong();
        return partition;
    }

    @Override
    protected void write(StateWriter out) {
        out.writeInt(size());
        for (WindowRow row : rows()) {
            out.writeLong(row.time);
            shared.rows.write(row.row, out);
            shared.watched.write(row.watched, out);
        }
        out.writeLong(count);
    }

    void add(WindowRow row) {
        held.add(row);
        count++;
        bytes += row.footprint();
    }

    private void evict(WindowRow row) {
        bytes -= row.footprint();
        shared.listener.evicted(row);
    }

    List<WindowRow> rows() {
        return held.subList(evicted, held.size());
    }

    @Override
    public int size() {
        return held.size() - evicted;
    }

    @Override
    public long count() {
        return count;
    }

    @Override
    public long time(int index) {
        return at(index).time;
    }

    @Override
    public @Nullable Object value(int index, int watched) {
        return at(index).watched.get(watched);
    }

    @Override
    public void evictOldest(int rows) {
        for (int left = rows; left > 0; left--) {
            evict(at(0));
            evicted++;
        }
        if (evicted > size()) {
            held.subList(0, evicted).clear();
            evicted = 0;
        }
    }

    @Override
    public void evictIf(IntPredicate test) {
        var kept = new ArrayList<WindowRow>();
        for (int index = 0; index < size(); index++) {
            if (test.test(index)) {
                evict(at(index));
            } else {
                kept.add(at(index));
            }
        }
        held = kept;
        evicted = 0;
    }

    @Override
    public void step(long start, long end) {
        shared.listener.stepped(this, start, end);
    }

    private WindowRow at(int index) {
        return held.get(evicted + Objects.checkIndex(index, size()));
    }
}
