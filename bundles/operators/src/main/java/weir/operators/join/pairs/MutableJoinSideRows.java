package weir.operators.join.pairs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.support.slots.IntDeque;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlotLists;
import weir.support.slots.SlottedRowStore;

/** Rows that come and go, in a list for each key. */
public final class MutableJoinSideRows implements JoinSideRows {
    public final SlottedRowStore store;
    public final SlotLists byKey = new SlotLists();

    private final SlotAllocator slots = new SlotAllocator();
    private final IntDeque removed = new IntDeque();
    private int[] matches = {};

    public MutableJoinSideRows(List<Type> types) {
        store = new SlottedRowStore(types);
    }

    /** A slot for a row that has no match yet. The caller fills it, and puts it in its key's list. */
    public int allocate() {
        int slot = slots.allocate();
        if (slot == matches.length) {
            matches = Arrays.copyOf(matches, slot + (slot >> 1) + 1);
        }
        matches[slot] = 0;
        return slot;
    }

    /** The row can still be read until {@link #freeRemoved}. */
    public void remove(int key, int slot) {
        byKey.remove(key, slot);
        discard(slot);
    }

    /** The same for a row that is in no list. */
    public void discard(int slot) {
        removed.add(slot);
    }

    /** No pair that has yet to be given may name a row that was removed. */
    public void freeRemoved() {
        while (!removed.isEmpty()) {
            slots.free(removed.removeFirst());
        }
    }

    public boolean has(int key) {
        return byKey.first(key) != SlottedRowStore.NONE;
    }

    @Override
    public List<Column> columns(int[] wanted, int[] rows) {
        var taken = new ArrayList<Column>(wanted.length);
        for (int column : wanted) {
            taken.add(store.column(column, rows));
        }
        return taken;
    }

    @Override
    public int[] matches() {
        return matches;
    }

    public long footprint() {
        return store.footprint() + byKey.footprint() + removed.footprint() + 2L * matches.length * Integer.BYTES;
    }
}
