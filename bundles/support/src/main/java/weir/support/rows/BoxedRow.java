package weir.support.rows;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Bytes;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** The boxed values of one row. Rows that are compared have the same types; NULL equals NULL and sorts last. */
public final class BoxedRow implements Comparable<BoxedRow> {
    public static final BoxedRow EMPTY = new BoxedRow(new Object[0]);

    private static final int BYTES_PER_ROW = 96;
    private static final int BYTES_PER_VALUE = 24;

    private final @Nullable Object[] values;
    private int hash;

    private BoxedRow(@Nullable Object[] values) {
        this.values = values;
    }

    public static BoxedRow of(List<Column> columns, int row) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = columns.get(index).value(row);
        }
        return new BoxedRow(values);
    }

    public static BoxedRow ofValues(@Nullable Object... values) {
        return new BoxedRow(values.clone());
    }

    public static BoxedRow ofNulls(int size) {
        return new BoxedRow(new Object[size]);
    }

    public static List<BoxedRow> allOf(List<Column> columns, int rows) {
        return IntStream.range(0, rows).mapToObj(row -> of(columns, row)).toList();
    }

    public static List<Column> toColumns(List<Type> types, Collection<BoxedRow> rows) {
        var columns = new ArrayList<Column>(types.size());
        for (int index = 0; index < types.size(); index++) {
            var column = new ColumnBuilder(types.get(index), rows.size());
            for (BoxedRow row : rows) {
                column.addValue(row.values[index]);
            }
            columns.add(column.build());
        }
        return columns;
    }

    public static void write(StateWriter out, List<Type> types, Collection<BoxedRow> rows) {
        out.writeInt(rows.size());
        out.writeColumns(toColumns(types, rows));
    }

    public static List<BoxedRow> read(StateReader in) {
        int rows = in.readInt();
        return allOf(in.readColumns(), rows);
    }

    public int size() {
        return values.length;
    }

    public @Nullable Object get(int index) {
        return values[index];
    }

    public boolean hasNull() {
        return Arrays.asList(values).contains(null);
    }

    public BoxedRow slice(int from, int to) {
        return new BoxedRow(Arrays.copyOfRange(values, from, to));
    }

    public BoxedRow select(int[] places) {
        @Nullable Object[] selected = new Object[places.length];
        Arrays.setAll(selected, index -> values[places[index]]);
        return new BoxedRow(selected);
    }

    public BoxedRow plus(BoxedRow other) {
        @Nullable Object[] both = Arrays.copyOf(values, values.length + other.values.length);
        System.arraycopy(other.values, 0, both, values.length, other.values.length);
        return new BoxedRow(both);
    }

    /** A copy in which the given places hold another row's values, in turn. */
    public BoxedRow with(int[] places, BoxedRow others) {
        @Nullable Object[] changed = values.clone();
        for (int index = 0; index < places.length; index++) {
            changed[places[index]] = others.values[index];
        }
        return new BoxedRow(changed);
    }

    /** An estimate of the bytes that it takes in a collection. */
    public long footprint() {
        long bytes = BYTES_PER_ROW + (long) BYTES_PER_VALUE * values.length;
        for (Object value : values) {
            bytes += ValueSizes.ofBoxed(value);
        }
        return bytes;
    }

    /** Compares one value with another row's. */
    public int compareAt(int index, BoxedRow other) {
        return compare(values[index], other.values[index]);
    }

    private static int compare(@Nullable Object mine, @Nullable Object theirs) {
        if (mine == null || theirs == null) {
            return Boolean.compare(mine == null, theirs == null);
        }
        if (mine instanceof Long whole) {
            return whole.compareTo((Long) theirs);
        }
        if (mine instanceof Double number) {
            return Double.compare(withoutSignedZero(number), withoutSignedZero((Double) theirs));
        }
        if (mine instanceof String text) {
            return text.compareTo((String) theirs);
        }
        if (mine instanceof Boolean truth) {
            return truth.compareTo((Boolean) theirs);
        }
        if (mine instanceof BigDecimal number) {
            return number.compareTo((BigDecimal) theirs);
        }
        if (mine instanceof Bytes bytes) {
            return bytes.compareTo((Bytes) theirs);
        }
        return Arrays.compare(partsOf(mine), partsOf(theirs), BoxedRow::compare);
    }

    private static int hashOf(@Nullable Object value) {
        if (value instanceof Double number) {
            return Double.hashCode(withoutSignedZero(number));
        }
        return value instanceof Comparable || value == null
                ? Objects.hashCode(value)
                : new BoxedRow(partsOf(value)).hashCode();
    }

    /** The elements of an ARRAY, the fields of a ROW, or the keys and values of a MAP in turn. */
    private static @Nullable Object[] partsOf(Object nested) {
        return nested instanceof Map<?, ?> map
                ? map.entrySet().stream()
                        .flatMap(entry -> Stream.<@Nullable Object>of(entry.getKey(), entry.getValue()))
                        .toArray()
                : ((List<?>) nested).toArray();
    }

    @Override
    public int compareTo(BoxedRow other) {
        int order = 0;
        for (int index = 0; order == 0 && index < values.length; index++) {
            order = compareAt(index, other);
        }
        return order;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BoxedRow row && values.length == row.values.length && compareTo(row) == 0;
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            int mixed = 1;
            for (Object value : values) {
                mixed = 1_000_003 * mixed + hashOf(value);
            }
            hash = mixed;
        }
        return hash;
    }

    private static double withoutSignedZero(double number) {
        return number + 0.0;
    }
}
