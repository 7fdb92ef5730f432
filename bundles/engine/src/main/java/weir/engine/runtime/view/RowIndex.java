package weir.engine.runtime.view;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.rows.BoxedRow;

/**
 * A multiset of rows in a keyed state, in the order of some of their columns. Those are an entry's key. Its value says how often the row is
 * there, and holds the other columns.
 */
final class RowIndex {
    static final long NAMESPACE = 0;

    private final KeyedState state;
    private final List<Type> types;
    private final int[] keyColumns;
    private final int[] valueColumns;
    private final boolean unique;

    /**
     * @param order the first columns of the key
     * @param unique whether no two rows agree in those. If they may, all other columns follow in the key
     */
    RowIndex(Function<List<Type>, KeyedState> states, List<Type> types, List<Integer> order, boolean unique) {
        this.types = types;
        this.unique = unique && !order.isEmpty();
        int[] others = IntStream.range(0, types.size())
                .filter(column -> !order.contains(column))
                .toArray();
        keyColumns = IntStream.concat(
                        order.stream().mapToInt(Integer::intValue),
                        this.unique ? IntStream.empty() : IntStream.of(others))
                .toArray();
        valueColumns = this.unique ? others : new int[0];
        state = states.apply(IntStream.of(keyColumns).mapToObj(types::get).toList());
    }

    KeyedState state() {
        return state;
    }

    /** Inserts and retracts rows in turn. The retraction of a row that is not there does nothing. */
    void apply(Batch changes) {
        List<Column> keys = changes.columns(keyColumns);
        state.put(NAMESPACE, keys, unique ? replacements(changes) : counts(changes, keys));
    }

    /** Removes rows, however often they are there. */
    void remove(Batch rows) {
        state.put(NAMESPACE, rows.columns(keyColumns), Collections.nCopies(rows.size(), null));
    }

    private List<byte @Nullable []> replacements(Batch changes) {
        List<Column> others = changes.columns(valueColumns);
        var values = new ArrayList<byte @Nullable []>(changes.size());
        for (int row = 0; row < changes.size(); row++) {
            values.add(changes.isRetraction(row) ? null : encode(1, others, row));
        }
        return values;
    }

    private List<byte @Nullable []> counts(Batch changes, List<Column> keys) {
        List<byte @Nullable []> stored = state.get(NAMESPACE, keys);
        var latest = new HashMap<BoxedRow, Integer>();
        var values = new ArrayList<byte @Nullable []>(changes.size());
        for (int row = 0; row < changes.size(); row++) {
            BoxedRow key = BoxedRow.of(keys, row);
            byte[] value = stored.get(row);
            int before = latest.getOrDefault(key, value == null ? 0 : new StateReader(value, 1).readInt());
            int count = Math.max(0, before + (changes.isRetraction(row) ? -1 : 1));
            latest.put(key, count);
            values.add(count == 0 ? null : encode(count, List.of(), row));
        }
        return values;
    }

    private static byte[] encode(int count, List<Column> columns, int row) {
        var out = new StateWriter();
        out.writeInt(count);
        for (Column column : columns) {
            out.writeBoolean(column.isNull(row));
            if (!column.isNull(row)) {
                switch (column.type()) {
                    case BOOLEAN -> out.writeBoolean(((BooleanColumn) column).get(row));
                    case BIGINT, TIMESTAMP -> out.writeLong(((LongColumn) column).get(row));
                    case DOUBLE -> out.writeDouble(((DoubleColumn) column).get(row));
                    case STRING -> out.writeString(requireNonNull(((StringColumn) column).get(row)));
                }
            }
        }
        return out.toBytes();
    }

    /** The rows of some entries, each as often as it is there, at an event time. */
    Batch rowsOf(KeyedState.Page page, long time) {
        List<ColumnBuilder> others = IntStream.of(valueColumns)
                .mapToObj(column -> new ColumnBuilder(types.get(column), page.size()))
                .toList();
        IntStream.Builder repeated = IntStream.builder();
        for (int row = 0; row < page.size(); row++) {
            var in = new StateReader(page.values().get(row), 1);
            for (int left = in.readInt(); left > 0; left--) {
                repeated.add(row);
            }
            for (int index = 0; index < valueColumns.length; index++) {
                read(in, types.get(valueColumns[index]), others.get(index));
            }
        }
        var columns = new Column[types.size()];
        for (int index = 0; index < keyColumns.length; index++) {
            columns[keyColumns[index]] = page.keys().get(index);
        }
        for (int index = 0; index < valueColumns.length; index++) {
            columns[valueColumns[index]] = others.get(index).build();
        }
        Batch rows = Batch.at(time, List.of(columns), page.size());
        return unique ? rows : rows.take(repeated.build().toArray());
    }

    private static void read(StateReader in, Type type, ColumnBuilder column) {
        if (in.readBoolean()) {
            column.addNull();
            return;
        }
        switch (type) {
            case BOOLEAN -> column.addBoolean(in.readBoolean());
            case BIGINT, TIMESTAMP -> column.addLong(in.readLong());
            case DOUBLE -> column.addDouble(in.readDouble());
            case STRING -> column.addString(in.readString());
        }
    }
}
