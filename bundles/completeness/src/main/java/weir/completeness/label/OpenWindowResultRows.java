package weir.completeness.label;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.operator.OperatorContext;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.completeness.label.WindowResultRows.EqualRows;
import weir.completeness.label.WindowResultRows.RowsOfScope;
import weir.support.rows.BoxedRow;
import weir.support.slots.SlottedRowStore;

/** The rows that stand in windows which have not closed. Once they have been given they may leave the heap, and come back scope by scope. */
final class OpenWindowResultRows implements Stateful {
    private final List<Type> rowTypes;
    private final List<Type> labelTypes;
    private final BoxedRow noLabels;
    private final int[] scopeColumns;
    private final ScopeCoverageEvaluator evaluator;
    private final SpilledResultRows store;

    /** Every open window. */
    private final NavigableMap<Long, WindowResultRows> byTime = new TreeMap<>();

    /** Those that have been written to keyed state. */
    private final NavigableMap<Long, SpilledResultRows.Window> stored = new TreeMap<>();

    /** No later window has rows outside the heap. */
    private long lastSpilled = EventTime.BEGINNING;

    private @Nullable WindowResultRows recent;
    private long firstTime = EventTime.END;
    private long ages;

    OpenWindowResultRows(Plan step, ScopeCoverageEvaluator evaluator, OperatorContext context) {
        this.evaluator = evaluator;
        scopeColumns = evaluator.scopeColumns();
        rowTypes = step.input().schema().types();
        labelTypes = step.own().types();
        noLabels = BoxedRow.ofNulls(labelTypes.size());
        store = new SpilledResultRows(
                rowTypes, IntStream.of(scopeColumns).mapToObj(rowTypes::get).toList(), labelTypes, context);
    }

    /** Finds the entries for the rows of one batch. */
    final class EntryFinder {
        private final SlottedRowStore rows;
        private final List<Column> keys;
        private final Consumer<RowsOfScope> onReadBack;

        /** @param onReadBack gets each scope that comes back to the heap, where it must be watched again */
        EntryFinder(Batch batch, Consumer<RowsOfScope> onReadBack) {
            this.onReadBack = onReadBack;
            rows = SlottedRowStore.of(batch);
            keys = batch.columns(scopeColumns);
        }

        /** One that is new has no copies. */
        EqualRows at(int row) {
            WindowResultRows window = windowAt(rows.time(row));
            EqualRows entry = window.find(rows, row);
            if (entry != null) {
                return entry;
            }
            BoxedRow key = BoxedRow.of(keys, row);
            RowsOfScope back = readBack(window.time, key);
            if (back != null) {
                onReadBack.accept(back);
                entry = window.find(rows, row);
            }
            return entry != null ? entry : window.add(window.scope(key), rows, row, ages++, noLabels);
        }
    }

    private WindowResultRows windowAt(long time) {
        if (recent == null || recent.time != time) {
            recent = byTime.computeIfAbsent(time, unused -> new WindowResultRows(time, rowTypes));
            firstTime = Math.min(firstTime, time);
        }
        return recent;
    }

    /** @return whether its window still has a row */
    boolean remove(EqualRows entry) {
        WindowResultRows window = entry.scope.window;
        window.remove(entry);
        return window.size() > 0 || isSpilled(window.time);
    }

    private boolean isSpilled(long time) {
        SpilledResultRows.Window window = stored.get(time);
        return window != null && window.absent > 0;
    }

    /** Forgets a window, and gives its scopes in the heap. */
    Collection<RowsOfScope> close(long time) {
        SpilledResultRows.Window spilled = stored.remove(time);
        if (spilled != null) {
            store.state.clear(spilled.namespace);
        }
        WindowResultRows window = byTime.remove(time);
        recent = null;
        firstTime = byTime.isEmpty() ? EventTime.END : byTime.firstKey();
        return window == null ? List.of() : window.scopes();
    }

    /** The time of the first window, or {@link EventTime#END}. */
    long firstTime() {
        return firstTime;
    }

    /** All the rows of an open window, from the oldest. */
    List<EqualRows> of(long time) {
        readBackWhere(time, (key, labels) -> true, scope -> {});
        return windowAt(time).inOrder();
    }

    /** The rows in the heap, window by window. */
    List<WindowResultRows> inHeap() {
        return byTime.values().stream()
                .filter(window -> !window.scopes().isEmpty())
                .toList();
    }

    /** Whether any row may be outside the heap. */
    boolean hasSpilled() {
        return firstTime <= lastSpilled;
    }

    /** The times of the windows with rows outside the heap whose scopes may reach into {@code [start, end)}, in order. */
    List<Long> spilledWithin(long start, long end) {
        if (start > lastSpilled) {
            return List.of();
        }
        var times = new ArrayList<Long>();
        for (Map.Entry<Long, SpilledResultRows.Window> window :
                stored.tailMap(start).entrySet()) {
            if (window.getValue().scopesFrom >= end) {
                break;
            }
            if (window.getValue().absent > 0) {
                times.add(window.getKey());
            }
        }
        return times;
    }

    /** As {@link SpilledResultRows#read}. */
    @Nullable
    RowsOfScope readBack(long time, BoxedRow key) {
        SpilledResultRows.Window window = time > lastSpilled ? null : stored.get(time);
        return window == null ? null : store.read(window, key, windowAt(time));
    }

    /** As {@link SpilledResultRows#readWhere}. */
    void readBackWhere(long time, BiPredicate<BoxedRow, BoxedRow> test, Consumer<RowsOfScope> taker) {
        SpilledResultRows.Window window = stored.get(time);
        if (window != null) {
            store.readWhere(window, test, windowAt(time), taker);
        }
    }

    /** Moves a window's rows out of the heap, if it is open, and gives the scopes that they had there. All must have been given. */
    Collection<RowsOfScope> spill(long time) {
        WindowResultRows rows = byTime.get(time);
        if (rows == null) {
            return List.of();
        }
        write(rows).absent += rows.size();
        byTime.put(time, new WindowResultRows(time, rowTypes));
        recent = null;
        lastSpilled = Math.max(lastSpilled, time);
        return rows.scopes();
    }

    private SpilledResultRows.Window write(WindowResultRows rows) {
        SpilledResultRows.Window window = stored.computeIfAbsent(
                rows.time,
                time -> new SpilledResultRows.Window(store.state.newNamespace(), evaluator.scopesFrom(time)));
        store.write(window, rows);
        return window;
    }

    /** If the save that is under way is incremental, has it write only the scopes that have changed. All rows must have been given. */
    void prepareIncrementalSave() {
        if (store.state.isIncremental()) {
            inHeap().forEach(this::write);
        }
    }

    /** As {@link weir.api.state.KeyedState#workingMemory}. */
    long workingMemory() {
        return store.state.workingMemory();
    }

    @Override
    public void save(StateWriter out) {
        var entries = new ArrayList<EqualRows>();
        var spilled = new ArrayList<long[]>();
        for (WindowResultRows rows : byTime.values()) {
            if (stored.containsKey(rows.time)) {
                SpilledResultRows.Window window = write(rows);
                spilled.add(new long[] {rows.time, window.namespace, window.absent + rows.size()});
            } else {
                entries.addAll(rows.inOrder());
            }
        }
        save(entries, out);
        out.writeList(spilled, out::writeLongs);
        out.writeLong(ages);
    }

    private void save(List<EqualRows> entries, StateWriter out) {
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
        restoreEntries(in);
        if (in.version() < ScopeCoverageEvaluator.STATE_VERSION) {
            return;
        }
        for (long[] saved : in.readList(in::readLongs)) {
            long time = windowAt(saved[0]).time;
            var window = new SpilledResultRows.Window(saved[1], evaluator.scopesFrom(time));
            window.absent = saved[2];
            stored.put(time, window);
            lastSpilled = time;
        }
        ages = in.readLong();
    }

    private void restoreEntries(StateReader in) {
        var times = new long[in.readInt()];
        List<Column> columns = in.readColumns();
        List<BoxedRow> labels = BoxedRow.read(in);
        var saved = new long[times.length][];
        for (int row = 0; row < times.length; row++) {
            saved[row] = in.readLongs();
            times[row] = saved[row][0];
        }
        var finder = new EntryFinder(new Batch(columns, times), scope -> {});
        for (int row = 0; row < times.length; row++) {
            EqualRows entry = finder.at(row);
            entry.copies = saved[row][1];
            entry.given = saved[row][2];
            entry.labels = labels.get(row);
        }
    }

    @Override
    public long footprint() {
        return byTime.values().stream().mapToLong(WindowResultRows::footprint).sum();
    }
}
