package weir.operators.window;

import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.window.RowWindow;
import weir.operators.state.SpillableIndexEntry;
import weir.support.slots.IntDeque;

/** The slots of the rows that one partition of a row window holds. */
final class RowWindowPartition extends SpillableIndexEntry implements RowWindow.Contents {
    /** What all the partitions of one window have in common. */
    static final class Shared {
        final WindowRowStore rows;
        final RowWindowOutput output;

        /** The indexes of the rows that are about to be evicted. */
        private final IntDeque passed = new IntDeque();

        /** How many rows they hold, in the heap or not. */
        long heldRows;

        Shared(WindowRowStore rows, RowWindowOutput output) {
            this.rows = rows;
            this.output = output;
        }
    }

    long count;

    private final Shared shared;
    private final IntDeque slots = new IntDeque();

    /** Null unless outliers were evicted, and no other rows since. */
    private @Nullable WindowMinMaxTracker extremes;

    RowWindowPartition(Shared shared) {
        this.shared = shared;
    }

    static RowWindowPartition read(Shared shared, StateReader in) {
        shared.output.flush();
        var partition = new RowWindowPartition(shared);
        for (int left = in.readInt(); left > 0; left--) {
            partition.slots.add(shared.rows.read(in));
        }
        partition.count = in.readLong();
        return partition;
    }

    @Override
    protected void write(StateWriter out) {
        out.writeInt(size());
        for (int index = 0; index < size(); index++) {
            shared.rows.write(slots.get(index), out);
        }
        out.writeLong(count);
    }

    @Override
    protected void release() {
        while (!slots.isEmpty()) {
            shared.rows.free(slots.removeFirst());
        }
    }

    void add(int slot) {
        slots.add(slot);
        count++;
        shared.heldRows++;
    }

    int slot(int index) {
        return slots.get(Objects.checkIndex(index, size()));
    }

    /** @param move gives a row's new slot for its old one */
    void moveRows(IntUnaryOperator move) {
        for (int index = 0; index < size(); index++) {
            slots.set(index, move.applyAsInt(slots.get(index)));
        }
    }

    int compare(int index, int otherIndex, int watched) {
        return shared.rows.compare(slots.get(index), slots.get(otherIndex), watched);
    }

    @Override
    public int size() {
        return slots.size();
    }

    @Override
    public long count() {
        return count;
    }

    @Override
    public long time(int index) {
        return shared.rows.time(slot(index));
    }

    @Override
    public @Nullable Object value(int index, int watched) {
        return shared.rows.value(slot(index), watched);
    }

    @Override
    public boolean isNull(int index, int watched) {
        return shared.rows.isNull(slot(index), watched);
    }

    @Override
    public long longValue(int index, int watched) {
        return shared.rows.longValue(slot(index), watched);
    }

    @Override
    public double doubleValue(int index, int watched) {
        return shared.rows.doubleValue(slot(index), watched);
    }

    @Override
    public void evictOldest(int rows) {
        for (int left = rows; left > 0; left--) {
            evict(slot(0));
            slots.removeFirst();
            extremes = null;
        }
    }

    @Override
    public void evictNewest() {
        evict(slot(size() - 1));
        slots.removeLast();
        if (extremes != null && extremes.hasSeen(size())) {
            extremes = null;
        }
    }

    @Override
    public void evictIf(IntPredicate test) {
        if (evictAmongFirst(size(), test) > 0) {
            extremes = null;
        }
    }

    @Override
    public void evictOutliers(int watched, IntPredicate test) {
        WindowMinMaxTracker known =
                extremes != null && extremes.watched == watched ? extremes : new WindowMinMaxTracker(this, watched);
        extremes = known;
        int rows = known.rowsToLastPassing(test);
        if (rows > 0) {
            known.evictedAmongFirst(rows, rows - evictAmongFirst(rows, test));
        }
    }

    @Override
    public void step(long start, long end) {
        shared.output.stepped(slots, start, end);
    }

    /** Gives how many it has evicted. No row moves until all have been tested. */
    private int evictAmongFirst(int rows, IntPredicate test) {
        IntDeque passed = shared.passed;
        for (int index = 0; index < rows; index++) {
            if (test.test(index)) {
                passed.add(index);
                evict(slots.get(index));
            }
        }
        int gap = 0;
        for (int index = passed.isEmpty() ? -1 : passed.get(passed.size() - 1); index >= 0; index--) {
            if (!passed.isEmpty() && passed.get(passed.size() - 1) == index) {
                passed.removeLast();
                gap++;
            } else {
                slots.set(index + gap, slots.get(index));
            }
        }
        for (int left = gap; left > 0; left--) {
            slots.removeFirst();
        }
        return gap;
    }

    private void evict(int slot) {
        shared.heldRows--;
        shared.output.evicted(slot);
        shared.rows.free(slot);
    }
}
