package weir.operators.frame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.algebra.FrameBounds;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.slots.IntDeque;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/** The rows that wait for their results or may still be in a frame, each in a slot with what tells its place in the order. */
final class FrameRows {
    private static final int BYTES_PER_SLOT = 32;

    final SlottedRowStore arguments;
    final SlottedRowStore keys;

    /** Filled only if rows wait for later ones. */
    final SlottedRowStore whole;

    /** The number of each row or of its group within its partition. */
    long[] positions = {};

    int[] partitions = {};

    private final CompiledFrame frame;
    private final boolean keepsWholeRows;
    private final SlottedRowStore startValues;
    private final SlottedRowStore endValues;
    private final SlotAllocator slots = new SlotAllocator();
    private final IntDeque released = new IntDeque();
    private int[] uses = {};

    FrameRows(CompiledFrame frame, boolean keepsWholeRows) {
        this.frame = frame;
        this.keepsWholeRows = keepsWholeRows;
        arguments = new SlottedRowStore(frame.argumentTypes);
        keys = new SlottedRowStore(frame.keyTypes);
        whole = new SlottedRowStore(frame.input.types());
        startValues = new SlottedRowStore(frame.keyTypes);
        endValues = new SlottedRowStore(frame.keyTypes);
    }

    /** Gives each row a slot, which must then be used. */
    int[] add(Batch rows) {
        int[] placed = allocate(rows.size());
        arguments.setAll(placed, rows.with(rows.columns(frame.argumentColumns)));
        if (!frame.bounds.countsRows()) {
            keys.setAll(placed, frame.sortKeys(rows));
        }
        if (frame.startValue != null) {
            startValues.setAll(placed, rows.with(List.of(frame.startValue.evaluate(rows))));
        }
        if (frame.endValue != null) {
            endValues.setAll(placed, rows.with(List.of(frame.endValue.evaluate(rows))));
        }
        if (keepsWholeRows) {
            whole.setAll(placed, rows);
        }
        return placed;
    }

    private int[] allocate(int count) {
        var placed = new int[count];
        for (int row = 0; row < count; row++) {
            placed[row] = slots.allocate();
        }
        if (slots.bound() > uses.length) {
            int capacity = Math.max(slots.bound(), 2 * uses.length);
            uses = Arrays.copyOf(uses, capacity);
            positions = Arrays.copyOf(positions, capacity);
            partitions = Arrays.copyOf(partitions, capacity);
        }
        return placed;
    }

    void use(int slot) {
        uses[slot]++;
    }

    /** After its last use, the slot can still be read until {@link #recycle}. */
    void release(int slot) {
        if (--uses[slot] == 0) {
            released.add(slot);
        }
    }

    void recycle() {
        while (!released.isEmpty()) {
            slots.free(released.removeFirst());
        }
        released.clear();
    }

    boolean isBeforeStart(int slot, int frameOf) {
        return compare(slot, frameOf, frame.bounds.start(), startValues) < 0;
    }

    boolean isAfterEnd(int slot, int frameOf) {
        return compare(slot, frameOf, frame.bounds.end(), endValues) > 0;
    }

    private int compare(int slot, int frameOf, FrameBounds.Bound bound, SlottedRowStore values) {
        return switch (bound.unit()) {
            case UNBOUNDED -> 0;
            case ROWS, GROUPS -> Long.compare(positions[slot] - positions[frameOf], bound.offset());
            case VALUE -> frame.keyOrder.compare(keys, slot, values, frameOf);
        };
    }

    /** Whether a row with some keys lies after the value at which a frame ends. */
    boolean isAfterEndValue(SlottedRowStore otherKeys, int otherSlot, int frameOf) {
        return frame.keyOrder.compare(otherKeys, otherSlot, endValues, frameOf) > 0;
    }

    void renumberPartitions(int[] numbers) {
        for (int slot = 0; slot < slots.bound(); slot++) {
            partitions[slot] = uses[slot] > 0 ? numbers[partitions[slot]] : 0;
        }
    }

    /** For each slot that is in use, the one that its row will have after a restore. */
    int[] save(StateWriter out) {
        int[] used =
                IntStream.range(0, slots.bound()).filter(slot -> uses[slot] > 0).toArray();
        out.writeLongs(IntStream.of(used).mapToLong(slot -> positions[slot]).toArray());
        filled().forEach(store -> out.writeBatch(store.rows(used)));
        var numbers = new int[slots.bound()];
        for (int number = 0; number < used.length; number++) {
            numbers[used[number]] = number;
        }
        return numbers;
    }

    /** The slots have yet to be used, and to be given their partitions. */
    void restore(StateReader in) {
        long[] saved = in.readLongs();
        int[] placed = allocate(saved.length);
        System.arraycopy(saved, 0, positions, 0, saved.length);
        filled().forEach(store -> store.setAll(placed, in.readBatch()));
    }

    private List<SlottedRowStore> filled() {
        var stores = new ArrayList<>(List.of(arguments));
        if (!frame.bounds.countsRows()) {
            stores.add(keys);
        }
        if (frame.startValue != null) {
            stores.add(startValues);
        }
        if (frame.endValue != null) {
            stores.add(endValues);
        }
        if (keepsWholeRows) {
            stores.add(whole);
        }
        return stores;
    }

    long footprint() {
        return filled().stream().mapToLong(SlottedRowStore::footprint).sum() + (long) uses.length * BYTES_PER_SLOT;
    }
}
