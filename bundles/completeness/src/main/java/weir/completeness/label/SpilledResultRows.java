package weir.completeness.label;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.operator.OperatorContext;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.completeness.evaluation.ScopeCoverageEvaluator;
import weir.completeness.label.WindowResultRows.EqualRows;
import weir.completeness.label.WindowResultRows.RowsOfScope;
import weir.support.rows.BoxedRow;
import weir.support.slots.SlottedRowStore;

/**
 * Rows of open windows in keyed state: a namespace for each window, and in it a value for each scope. Every such row has been given, with its
 * scope's labels. Where the heap has a scope too, that counts.
 */
final class SpilledResultRows {
    private static final int SCOPES_PER_PUT = 1024;
    private static final int PAGE_BYTES = 256 << 10;

    /** What one window has there. */
    static final class Window {
        final long namespace;

        /** No scope of it, or of a later window, begins earlier. */
        final long scopesFrom;

        /** How many of its entries are not in the heap. */
        long absent;

        Window(long namespace, long scopesFrom) {
            this.namespace = namespace;
            this.scopesFrom = scopesFrom;
        }
    }

    final KeyedState state;
    private final List<Type> keyTypes;
    private final List<Type> labelTypes;
    private final SlottedRowStore row;
    private final SlottedRowStore labels;

    SpilledResultRows(List<Type> rowTypes, List<Type> keyTypes, List<Type> labelTypes, OperatorContext context) {
        this.keyTypes = keyTypes;
        this.labelTypes = labelTypes;
        state = context.keyedState("scopes", keyTypes.isEmpty() ? List.of(Type.BIGINT) : keyTypes);
        row = new SlottedRowStore(rowTypes);
        labels = new SlottedRowStore(labelTypes);
    }

    /** Writes the scopes that have changed, in the order of their keys, which is the fastest. */
    void write(Window window, WindowResultRows rows) {
        List<RowsOfScope> changed = rows.scopes().stream()
                .filter(scope -> !scope.isStored)
                .sorted(Comparator.comparing(scope -> scope.key))
                .toList();
        for (int from = 0; from < changed.size(); from += SCOPES_PER_PUT) {
            write(window, changed.subList(from, Math.min(changed.size(), from + SCOPES_PER_PUT)));
        }
    }

    private void write(Window window, List<RowsOfScope> scopes) {
        List<BoxedRow> given = scopes.stream()
                .map(scope ->
                        scope.entries.isEmpty() ? BoxedRow.ofNulls(labelTypes.size()) : scope.entries.get(0).labels)
                .toList();
        var ofScopes = SlottedRowStore.of(Batch.at(0, BoxedRow.toColumns(labelTypes, given), given.size()));
        var values = new ArrayList<byte @Nullable []>(scopes.size());
        for (RowsOfScope scope : scopes) {
            var out = new StateWriter();
            ofScopes.write(values.size(), out);
            for (EqualRows entry : scope.entries) {
                entry.store().write(entry.slot, out);
                out.writeLong(entry.age);
                out.writeLong(entry.copies);
            }
            values.add(scope.entries.isEmpty() ? null : out.toBytes());
        }
        state.put(
                window.namespace,
                columnsOf(scopes.stream().map(scope -> scope.key).toList()),
                values);
        scopes.forEach(scope -> scope.isStored = true);
    }

    private List<Column> columnsOf(List<BoxedRow> keys) {
        return keyTypes.isEmpty()
                ? List.of(Column.repeat(Type.BIGINT, 0L, keys.size()))
                : BoxedRow.toColumns(keyTypes, keys);
    }

    /** Brings a scope back, and gives it, unless the heap has it already or there is none. */
    @Nullable
    RowsOfScope read(Window window, BoxedRow key, WindowResultRows into) {
        if (window.absent == 0 || into.has(key)) {
            return null;
        }
        byte[] value = state.get(window.namespace, columnsOf(List.of(key))).get(0);
        if (value == null) {
            return null;
        }
        var in = new StateReader(value, ScopeCoverageEvaluator.STATE_VERSION);
        return readEntries(window, into.scope(key), readLabels(in), in);
    }

    /** Brings back the scopes whose keys and labels pass a test, and hands them over. */
    void readWhere(
            Window window, BiPredicate<BoxedRow, BoxedRow> test, WindowResultRows into, Consumer<RowsOfScope> taker) {
        if (window.absent == 0) {
            return;
        }
        state.scan(window.namespace, List.of(), PAGE_BYTES).forEachRemaining(page -> {
            for (int place = 0; place < page.size(); place++) {
                BoxedRow key = keyTypes.isEmpty() ? BoxedRow.EMPTY : BoxedRow.of(page.keys(), place);
                var in = new StateReader(page.values().get(place), ScopeCoverageEvaluator.STATE_VERSION);
                BoxedRow given = readLabels(in);
                if (!into.has(key) && test.test(key, given)) {
                    taker.accept(readEntries(window, into.scope(key), given, in));
                }
            }
        });
    }

    private BoxedRow readLabels(StateReader in) {
        labels.read(0, in);
        @Nullable Object[] values = new Object[labelTypes.size()];
        Arrays.setAll(values, column -> labels.value(0, column));
        return BoxedRow.ofValues(values);
    }

    private RowsOfScope readEntries(Window window, RowsOfScope scope, BoxedRow given, StateReader in) {
        while (!in.isAtEnd()) {
            row.read(0, in);
            EqualRows entry = scope.window.add(scope, row, 0, in.readLong(), given);
            entry.copies = in.readLong();
            entry.given = entry.copies;
            window.absent--;
        }
        scope.isStored = true;
        return scope;
    }
}
