package weir.operators.sliding;

import java.util.Arrays;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.support.slots.IntDeque;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/** The work that accumulators have yet to do for a batch. Each of their groups is a slot, with the aggregate of one row or of several. */
public final class PendingAccumulatorOperations {
    /** The slot that is always empty. */
    static final int EMPTY = 0;

    /** Room for more steps than this is given up after a batch. */
    private static final int MOST_STEPS_KEPT = 1 << 18;

    /** For each slot that was loaded, its row. */
    final SlottedRowStore rows;

    private final SlotAllocator slots = new SlotAllocator();
    private final IntDeque loaded = new IntDeque();
    private final IntDeque released = new IntDeque();

    /** Slots that serve every batch, which keeps them out from between the rows: for its retractions, and for its results. */
    private int[] spares = {};

    private int[] steps = {};
    private int position;

    PendingAccumulatorOperations(List<Type> types) {
        rows = new SlottedRowStore(types);
        var unused = slots.allocate();
    }

    /** Gives each row a slot. That of an insertion is to be loaded, and that of a retraction lasts for this batch. */
    public int[] place(Batch changes) {
        var placed = new int[changes.size()];
        int retractions = 0;
        for (int row = 0; row < placed.length; row++) {
            placed[row] = changes.isRetraction(row) ? spare(retractions++) : allocateLoaded();
        }
        rows.setAll(placed, changes);
        return placed;
    }

    /** Every slot is below this. */
    public int slotBound() {
        return slots.bound();
    }

    /** The empty slots that must each be given its row before the first step. */
    public int[] loadedSlots() {
        return loaded.toArray();
    }

    public Batch rowsOf(int[] loadedSlots) {
        return rows.rows(loadedSlots);
    }

    /** As {@link Accumulator#combine} takes them, up to the {@link #position}. */
    public int[] steps() {
        return steps;
    }

    public int position() {
        return position;
    }

    /** Starts anew, once all its work has been done. */
    public void clear() {
        while (!released.isEmpty()) {
            slots.free(released.removeFirst());
        }
        released.clear();
        loaded.clear();
        position = 0;
        steps = steps.length > MOST_STEPS_KEPT ? new int[0] : steps;
    }

    /** An empty slot. */
    int allocate() {
        return slots.allocate();
    }

    int spare(int number) {
        if (number >= spares.length) {
            int known = spares.length;
            spares = Arrays.copyOf(spares, Math.max(number + 1, 2 * known));
            for (int spare = known; spare < spares.length; spare++) {
                spares[spare] = slots.allocate();
            }
        }
        return spares[number];
    }

    /** A new slot with the row of another, and with the aggregate of that row alone. */
    int reload(int slot) {
        int fresh = allocateLoaded();
        rows.set(fresh, rows, slot);
        return fresh;
    }

    /** Empties a slot, which is not used again in this batch. */
    void release(int slot) {
        combine(slot, EMPTY, EMPTY);
        released.add(slot);
    }

    /** Makes a slot the merge of two. It may be the earlier of them. */
    void combine(int target, int earlier, int later) {
        int at = position;
        if (at == steps.length) {
            steps = Arrays.copyOf(steps, Math.max(Accumulator.STEP_LENGTH, 2 * at));
        }
        steps[at] = target;
        steps[at + 1] = earlier;
        steps[at + 2] = later;
        position = at + Accumulator.STEP_LENGTH;
    }

    private int allocateLoaded() {
        int slot = slots.allocate();
        loaded.add(slot);
        return slot;
    }
}
