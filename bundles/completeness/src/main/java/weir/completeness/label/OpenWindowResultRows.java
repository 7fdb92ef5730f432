package weir.completeness.label;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.evaluation.ScopeLabelChangeDetector;
import weir.support.rows.BoxedRow;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/** The rows that stand in windows which have not closed, found by their values and by their scopes. */
final class OpenWindowResultRows implements Stateful {
    private static final int BYTES_PER_ENTRY = 72;
    private static final int BYTES_PER_SCOPE = 240;

    /** Equal rows of one window. */
    static final class EqualRows {
        static final Comparator<EqualRows> IN_ORDER = (one, other) ->
                one.time() == other.time() ? Long.compare(one.age, other.age) : Long.compare(one.time(), other.time());

        final RowsOfScope scope;
        final int slot;
        private final long age;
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

    /** The rows of one window that have the same scope, and so the same labels. It lasts until the window closes. */
    static final class RowsOfScope {
        private final WindowRows window;

        /** The values of the columns that the scope depends on. */
        final BoxedRow key;

        final List<EqualRows> entries = new ArrayList<>(2);

        ScopeLabelChangeDetector.@Nullable ScopeWatch<RowsOfScope> watch;

        /** Null unless they are up to date. */
        @Nullable
        BoxedRow labels;

        private RowsOfScope(WindowRows window, BoxedRow key) {
            this.window = window;
            this.key = key;
        }

        long time() {
            return window.time;
        }
    }

    private static final class WindowRows {
        final long time;
        final SlottedRowStore rows;
        final RowSlotHashIndex index;
        final SlotAllocator slots = new SlotAllocator();
        final List<EqualRows> bySlot = new ArrayList<>();
        final Map<BoxedRow, RowsOfScope> scopes = new HashMap<>();

        WindowRows(long time, List<Type> types) {
            this.time = time;
            rows = new SlottedRowStore(types);
            index = new RowSlotHashIndex(rows);
        }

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

    private final List<Type> rowTypes;
    private final List<Type> labelTypes;
    private final BoxedRow noLabels;
    private final int[] scopeColumns;
    private final NavigableMap<Long, WindowRows> byTime = new TreeMap<>();
    private @Nullable WindowRows recent;
    private long firstTime = EventTime.END;
    private long ages;

    /** @param scopeColumns those that a row's scope depends on */
    OpenWindowResultRows(Plan step, int[] scopeColumns) {
        this.scopeColumns = scopeColumns;
        rowTypes = step.input().schema().types();
        labelTypes = step.own().types();
        noLabels = BoxedRow.ofNulls(labelTypes.size());
    }

    /** Finds the entries for the rows of one batch. */
    final class EntryFinder {
        private final SlottedRowStore rows;
        private final List<Column> keys;

        EntryFinder(Batch batch) {
            rows = SlottedRowStore.of(batch);
            keys = batch.columns(scopeColumns);
        }

        /** One that is new has no copies. */
        EqualRows at(int row) {
            WindowRows window = windowAt(rows.time(row));
            int slot = window.index.oldest(rows, row);
            if (slot != SlottedRowStore.NONE) {
                return window.bySlot.get(slot);
            }
            slot = window.slots.allocate();
            window.rows.set(slot, rows, row);
            window.index.add(slot);
            RowsOfScope scope =
                    window.scopes.computeIfAbsent(BoxedRow.of(keys, row), key -> new RowsOfScope(window, key));
            var entry = new EqualRows(scope, slot, ages++, noLabels);
            entry.placeInScope = scope.entries.size();
            scope.entries.add(entry);
            if (slot == window.bySlot.size()) {
                window.bySlot.add(entry);
            } else {
                window.bySlot.set(slot, entry);
            }
            return entry;
        }
    }

    private WindowRows windowAt(long time) {
        if (recent == null || recent.time != time) {
            recent = byTime.computeIfAbsent(time, unused -> new WindowRows(time, rowTypes));
            firstTime = Math.min(firstTime, time);
        }
        return recent;
    }

    /** @return whether its window still has a row */
    boolean remove(EqualRows entry) {
        WindowRows window = entry.scope.window;
        List<EqualRows> entries = entry.scope.entries;
        EqualRows moved = entries.remove(entries.size() - 1);
        if (entry.placeInScope < entries.size()) {
            moved.placeInScope = entry.placeInScope;
            entries.set(moved.placeInScope, moved);
        }
        entry.placeInScope = -1;
        window.slots.free(window.index.removeOldest(window.rows, entry.slot));
        return window.slots.used() > 0;
    }

    /** Forgets a window, and gives its scopes. */
    Collection<RowsOfScope> close(long time) {
        WindowRows window = byTime.remove(time);
        recent = null;
        firstTime = byTime.isEmpty() ? EventTime.END : byTime.firstKey();
        return window == null ? List.of() : window.scopes.values();
    }

    /** The time of the first window, or {@link EventTime#END}. */
    long firstTime() {
        return firstTime;
    }

    /** The rows of an open window, from the oldest. */
    List<EqualRows> of(long time) {
        return windowAt(time).inOrder();
    }

    List<RowsOfScope> scopes() {
        var all = new ArrayList<RowsOfScope>();
        byTime.values().forEach(window -> all.addAll(window.scopes.values()));
        return all;
    }

    @Override
    public void save(StateWriter out) {
        List<EqualRows> entries = byTime.values().stream()
                .flatMap(window -> window.inOrder().stream())
                .toList();
        var rows = new SlottedRowStore(rowTypes);
        var slots = new int[entries.size()];
        for (int row = 0; row < slots.length; row++) {
            rows.set(row, entries.get(row).store(), entries.get(row).slot);
            slots[row] = row;
        }
        out.writeInt(slots.length);
        out.writeColumns(rows.columns(slots));
        BoxedRow.write(
                out, labelTypes, entries.stream().map(entry -> entry.labels).toList());
        entries.forEach(entry -> out.writeLongs(new long[] {entry.time(), entry.copies, entry.given}));
    }

    @Override
    public void restore(StateReader in) {
        var times = new long[in.readInt()];
        List<Column> columns = in.readColumns();
        List<BoxedRow> labels = BoxedRow.read(in);
        var saved = new long[times.length][];
        for (int row = 0; row < times.length; row++) {
            saved[row] = in.readLongs();
            times[row] = saved[row][0];
        }
        var finder = new EntryFinder(new Batch(columns, times));
        for (int row = 0; row < times.length; row++) {
            EqualRows entry = finder.at(row);
            entry.copies = saved[row][1];
            entry.given = saved[row][2];
            entry.labels = labels.get(row);
        }
    }

    @Override
    public long footprint() {
        return byTime.values().stream().mapToLong(WindowRows::footprint).sum();
    }
}
