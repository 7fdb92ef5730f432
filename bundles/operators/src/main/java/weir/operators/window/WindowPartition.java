package weir.operators.window;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import weir.api.time.EventTime;
import weir.api.window.RowWindow;
import weir.support.rows.BoxedRow;

/** The rows that one partition of a row window holds. */
final class WindowPartition implements RowWindow.Contents {
    /** @param watched the values that the window's policy reads */
    record WindowRow(long time, BoxedRow row, BoxedRow watched) {}

    /** Hears what the policy does. */
    interface PartitionListener {
        void evicted(WindowRow windowRow);

        void stepped(WindowPartition partition, long start, long end);
    }

    static final Comparator<WindowPartition> BY_EXPIRY = Comparator.<WindowPartition>comparingLong(
                    partition -> partition.expiry)
            .thenComparingLong(partition -> partition.age);

    final BoxedRow key;
    /** Partitions that began earlier have lower ones, and expire first in a tie. */
    final long age;

    long expiry = EventTime.END;
    long count;

    private final PartitionListener listener;
    private List<WindowRow> windowRow = new ArrayList<>();
    private int evicted;

    WindowPartition(BoxedRow key, long age, PartitionListener listener) {
        this.key = key;
        this.age = age;
        this.listener = listener;
    }

    void add(WindowRow row) {
        windowRow.add(row);
        count++;
    }

    List<WindowRow> rows() {
        return windowRow.subList(evicted, windowRow.size());
    }

    @Override
    public int size() {
        return windowRow.size() - evicted;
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
            listener.evicted(at(0));
            evicted++;
        }
        if (evicted > size()) {
            windowRow.subList(0, evicted).clear();
            evicted = 0;
        }
    }

    @Override
    public void evictIf(IntPredicate test) {
        var kept = new ArrayList<WindowRow>();
        for (int index = 0; index < size(); index++) {
            if (test.test(index)) {
                listener.evicted(at(index));
            } else {
                kept.add(at(index));
            }
        }
        windowRow = kept;
        evicted = 0;
    }

    @Override
    public void step(long start, long end) {
        listener.stepped(this, start, end);
    }

    private WindowRow at(int index) {
        return windowRow.get(evicted + Objects.checkIndex(index, size()));
    }
}
