package weir.completeness.label;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.completeness.evaluation.ScopeLabelChangeDetector;
import weir.support.rows.BoxedRow;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/** The rows of one open window that are in the heap, found by their values and by their scopes. A scope has all its rows here, or none. */
final class WindowResultRows {
    private static final int BYTES_PER_ENTRY = 72;
    private static final int BYTES_PER_SCOPE = 240;

    /** Equal rows of one window. */
    static final class EqualRows {
        static final Comparator<EqualRows> IN_ORDER = (one, other) ->
                one.time() == other.time() ? Long.compare(one.age, other.age) : Long.compare(one.time(), other.time());

        final RowsOfScope scope;
        final int slot;
        final long age;
        private int placeInScope;

        long copies;
        /** How many of them have been given out. */
        long given;

        BoxedRow labels;

        /** Whether it waits to be looked at. */
        boolean stale;

        private EqualRows(RowsOfScope scope, int slot, long age, BoxedRow labels) {
            this.scope = scope;
            this.slot = slot;
            this.age = age;
            this.labels = labels;
        }

        long time() {
            return scope.window.time;
        }

        SlottedRowStore store() {
            return scope.window.rows;
        }
    }

    /** The rows of one window that have the same scope, and so the same labels. It lasts until the window closes or leaves the heap. */
    static final class RowsOfScope {
        final WindowResultRows window;

        /** The values of the columns that the scope depends on. */
        final BoxedRow key;

        final List<EqualRows> entries = new ArrayList<>(2);

        ScopeLabelChangeDetector.@Nullable ScopeWatch<RowsOfScope> watch;

        /** Null unless they are up to date. */
        @Nullable
        BoxedRow labels;

        /** Whether keyed state has it as it now is. */
        boolean isStored;

        private RowsOfScope(WindowResultRows window, BoxedRow key) {
            this.window = window;
            this.key = key;
        }

        long time() {
            return window.time;
        }
    }

    final long time;
    private final SlottedRowStore rows;
    private final RowSlotHashIndex index;
    private final SlotAllocator slots = new SlotAllocator();
    private final List<EqualRows> bySlot = new ArrayList<>();
    private final Map<BoxedRow, RowsOfScope> scopes = new HashMap<>();

    WindowResultRows(long time, List<Type> types) {
        this.time = time;
        rows = new SlottedRowStore(types);
        index = new RowSlotHashIndex(rows);
    }

    /** The entry that equals a row of another store, if there is one. */
    @Nullable
    EqualRows find(SlottedRowStore source, int row) {
        int slot = index.oldest(source, row);
        return slot == SlottedRowStore.NONE ? null : bySlot.get(slot);
    }

    boolean has(BoxedRow key) {
        return scopes.containsKey(key);
    }

    RowsOfScope scope(BoxedRow key) {
        return scopes.computeIfAbsent(key, unused -> new RowsOfScope(this, key));
    }

    /** A new entry, with no copies. */
    EqualRows add(RowsOfScope scope, SlottedRowStore source, int row, long age, BoxedRow labels) {
        int slot = slots.allocate();
        rows.set(slot, source, row);
        index.add(slot);
        var entry = new EqualRows(scope, slot, age, labels);
        entry.placeInScope = scope.entries.size();
        scope.entries.add(entry);
        if (slot == bySlot.size()) {
            bySlot.add(entry);
        } else {
            bySlot.set(slot, entry);
        }
        return entry;
    }

    void remove(EqualRows entry) {
        List<EqualRows> entries = entry.scope.entries;
        EqualRows moved = entries.remove(entries.size() - 1);
        if (entry.placeInScope < entries.size()) {
            moved.placeInScope = entry.placeInScope;
            entries.set(moved.placeInScope, moved);
        }
        entry.placeInScope = -1;
        slots.free(index.removeOldest(rows, entry.slot));
    }

    /** How many entries it has. */
    int size() {
        return slots.used();
    }

    Collection<RowsOfScope> scopes() {
        return scopes.values();
    }

    /** From the oldest. */
    List<EqualRows> inOrder() {
        var entries = new ArrayList<EqualRows>(slots.used());
        for (EqualRows entry : bySlot) {
            if (entry.placeInScope >= 0) {
                entries.add(entry);
            }
        }
        entries.sort(EqualRows.IN_ORDER);
        return entries;
    }

    long footprint() {
        return rows.footprint()
                + index.footprint()
                + (long) BYTES_PER_ENTRY * bySlot.size()
                + (long) BYTES_PER_SCOPE * scopes.size();
    }
}
