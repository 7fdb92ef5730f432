package weir.operators.sliding;

import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.support.slots.IntDeque;
import weir.support.slots.RowStore;
import weir.support.slots.SlotAllocator;

/** The work that accumulators have yet to do for a batch. Each of their groups is a slot, with the aggregate of one row or of several. */
public final class MergePlan {
    /** The slot that is always empty. */
    static final int EMPTY = 0;

    /** For each slot that was loaded, its row. */
    final RowStore rows;

    private final SlotAllocator slots = new SlotAllocator();
    private IntDeque loaded = new IntDeque();
    private IntDeque released = new IntDeque();
    private IntDeque steps = new IntDeque();

    MergePlan(List<Type> types) {
        rows = new RowStore(types);
        var unused = slots.allocate();
    }

    /** Every slot is below this. */
    public int slotBound() {
        return slots.bound();
    }

    /** The empty slots that must each be given a row before the first step. */
    public int[] loadedSlots() {
        return loaded.toArray();
    }

    public Batch rowsOf(int[] loadedSlots) {
        return rows.rows(loadedSlots);
    }

    /** As {@link Accumulator#combine} takes them. */
    public int[] steps() {
        return steps.toArray();
    }

    /** The length of {@link #steps} so far. */
    public int position() {
        return steps.size();
    }

    /** Starts anew, and gives the steps that empty the slots which were released. They are to be done before the next batch. */
    public int[] finish() {
        var emptying = new int[Accumulator.STEP_LENGTH * released.size()];
        for (int index = 0; index < released.size(); index++) {
            emptying[Accumulator.STEP_LENGTH * index] = released.get(index);
            slots.free(released.get(index));
        }
        loaded = new IntDeque(loaded.size());
        released = new IntDeque(released.size());
        steps = new IntDeque(steps.size());
        return emptying;
    }

    /** An empty slot. */
    int allocate() {
        return slots.allocate();
    }

    /** A slot with the aggregate of one row. */
    int load(RowStore source, int row) {
        int slot = slots.allocate();
        rows.set(slot, source, row);
        loaded.add(slot);
        return slot;
    }

    /** The slot stays as it is to the end of the batch. */
    void release(int slot) {
        released.add(slot);
    }

    /** Makes a slot the merge of two. It may be the earlier of them. */
    void combine(int target, int earlier, int later) {
        steps.add(target, earlier, later);
    }
}
