package weir.engine.runtime.view;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.support.rows.BoxedRow;

/**
 * A multiset of rows in a keyed state, in the order of some of their columns. If no two rows agree in those, they are an entry's key, and its
 * value holds the others. Else the key is the whole row, and the value says how often it is there.
 */
final class RowIndex {
    static final long NAMESPACE = 0;

    private final KeyedState state;
    private final int[] keyColumns;
    private final int[] valueColumns;
    private final @Nullable RowValueCodec values;

    /**
     * @param versions the latest has its columns
     * @param order the first columns of the key
     * @param unique whether no two rows agree in those
     */
    RowIndex(Function<List<Type>, KeyedState> states, ColumnVersions versions, List<Integer> order, boolean unique) {
        Schema columns = versions.columnsOf(versions.latest());
        boolean replaces = unique && !order.isEmpty();
        List<Integer> others = IntStream.range(0, columns.size())
                .boxed()
                .filter(column -> !order.contains(column))
                .toList();
        keyColumns = Stream.concat(order.stream(), replaces ? Stream.empty() : others.stream())
                .mapToInt(Integer::intValue)
                .toArray();
        valueColumns = replaces ? others.stream().mapToInt(Integer::intValue).toArray() : new int[0];
        values = replaces
                ? new RowValueCodec(
                        versions,
                        new Schema(others.stream().map(columns.fields()::get).toList()),
                        order.stream().map(columns.names()::get).collect(Collectors.toSet()))
                : null;
        state = states.apply(
                IntStream.of(keyColumns).mapToObj(columns.types()::get).toList());
    }

    KeyedState state() {
        return state;
    }

    /** Inserts and retracts rows in turn. The retraction of a row that is not there does nothing. */
    void apply(Batch changes) {
        List<Column> keys = changes.columns(keyColumns);
        state.put(
                NAMESPACE,
                keys,
                values != null ? values.encode(changes, changes.columns(valueColumns)) : counts(changes, keys));
    }

    /** Removes rows, however often they are there. */
    void remove(Batch rows) {
        state.put(NAMESPACE, rows.columns(keyColumns), Collections.nCopies(rows.size(), null));
    }

    private List<byte @Nullable []> counts(Batch changes, List<Column> keys) {
        List<byte @Nullable []> stored = state.get(NAMESPACE, keys);
        var latest = new HashMap<BoxedRow, Integer>();
        var counts = new ArrayList<byte @Nullable []>(changes.size());
        for (int row = 0; row < changes.size(); row++) {
            BoxedRow key = BoxedRow.of(keys, row);
            byte[] value = stored.get(row);
            int before = latest.getOrDefault(
                    key, value == null ? 0 : ByteBuffer.wrap(value).getInt());
            int count = Math.max(0, before + (changes.isRetraction(row) ? -1 : 1));
            latest.put(key, count);
            counts.add(
                    count == 0
                            ? null
                            : ByteBuffer.allocate(Integer.BYTES).putInt(count).array());
        }
        return counts;
    }

    /** The rows that stand in some entries, each as often as it is there, at an event time. */
    Batch rowsOf(KeyedState.Page page, long time) {
        IntStream.Builder standing = IntStream.builder();
        return decode(page, time, standing).take(standing.build().toArray());
    }

    /** A row for each entry, whether it stands or not. */
    Batch entriesOf(KeyedState.Page page) {
        return decode(page, 0, row -> {});
    }

    private Batch decode(KeyedState.Page page, long time, IntConsumer standing) {
        var columns = new Column[keyColumns.length + valueColumns.length];
        for (int index = 0; index < keyColumns.length; index++) {
            columns[keyColumns[index]] = page.keys().get(index);
        }
        if (values != null) {
            List<Column> others = values.decode(page.values(), standing);
            for (int index = 0; index < valueColumns.length; index++) {
                columns[valueColumns[index]] = others.get(index);
            }
        } else {
            for (int row = 0; row < page.size(); row++) {
                for (int left = ByteBuffer.wrap(page.values().get(row)).getInt(); left > 0; left--) {
                    standing.accept(row);
                }
            }
        }
        return Batch.at(time, List.of(columns), page.size());
    }
}
