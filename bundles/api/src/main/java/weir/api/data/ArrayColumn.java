package weir.api.data;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An ARRAY or MAP column: the elements of all rows in one column, and where each row's begin. A NULL has no elements.
 *
 * <p>The elements of a MAP are a {@link RowColumn} of keys and values. Their order counts when maps are compared.
 */
public final class ArrayColumn implements Column {
    private final Type type;
    private final int[] offsets;
    private final Column elements;
    private final boolean @Nullable [] nulls;

    /** @param offsets one more than there are rows, rising from 0 to the number of elements */
    public ArrayColumn(Type type, int[] offsets, Column elements, boolean @Nullable [] nulls) {
        if (elements.type() != elementType(type) || offsets[0] != 0 || offsets[offsets.length - 1] != elements.size()) {
            throw new IllegalArgumentException(
                    elements.size() + " elements of " + elements.type() + " do not suit the offsets of this " + type);
        }
        this.type = type;
        this.offsets = offsets;
        this.elements = elements;
        this.nulls = NullMasks.checked(nulls, offsets.length - 1);
    }

    /** The type of {@link #elements()} in a column of an ARRAY or MAP type. */
    public static Type elementType(Type type) {
        return type instanceof Type.MapOf map ? map.entry() : ((Type.ArrayOf) type).element();
    }

    public Column elements() {
        return elements;
    }

    /** A row's elements are {@code [offsets[row], offsets[row + 1])}. */
    public int[] offsets() {
        return offsets;
    }

    /** The number of a row's elements. */
    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    @Override
    public Type type() {
        return type;
    }

    @Override
    public int size() {
        return offsets.length - 1;
    }

    @Override
    public boolean isNull(int row) {
        return nulls != null && nulls[row];
    }

    @Override
    public boolean @Nullable [] nulls() {
        return nulls;
    }

    @Override
    public @Nullable Object value(int row) {
        if (isNull(row)) {
            return null;
        }
        if (type.kind() == Type.Kind.MAP) {
            List<Column> entries = ((RowColumn) elements).fields();
            var map = new LinkedHashMap<@Nullable Object, @Nullable Object>();
            for (int at = offsets[row]; at < offsets[row + 1]; at++) {
                map.put(entries.get(0).value(at), entries.get(1).value(at));
            }
            return Collections.unmodifiableMap(map);
        }
        var list = new ArrayList<@Nullable Object>(length(row));
        for (int at = offsets[row]; at < offsets[row + 1]; at++) {
            list.add(elements.value(at));
        }
        return Collections.unmodifiableList(list);
    }

    @Override
    public ArrayColumn take(int[] rows) {
        return take(type, offsets, elements::take, nulls, rows);
    }

    static ArrayColumn take(
            Type type, int[] offsets, Function<int[], Column> takeElements, boolean @Nullable [] nulls, int[] rows) {
        var taken = new int[rows.length + 1];
        for (int i = 0; i < rows.length; i++) {
            taken[i + 1] = Math.addExact(taken[i], offsets[rows[i] + 1] - offsets[rows[i]]);
        }
        var positions = new int[taken[rows.length]];
        for (int i = 0; i < rows.length; i++) {
            for (int at = taken[i]; at < taken[i + 1]; at++) {
                positions[at] = offsets[rows[i]] + at - taken[i];
            }
        }
        return new ArrayColumn(type, taken, takeElements.apply(positions), NullMasks.take(nulls, rows));
    }

    @Override
    public ArrayColumn slice(int from, int to) {
        var sliced = new int[to - from + 1];
        for (int i = 0; i < sliced.length; i++) {
            sliced[i] = offsets[from + i] - offsets[from];
        }
        return new ArrayColumn(
                type, sliced, elements.slice(offsets[from], offsets[to]), NullMasks.slice(nulls, from, to));
    }

    @Override
    public int compare(int row, Column other, int otherRow) {
        if (isNull(row) || other.isNull(otherRow)) {
            return Boolean.compare(isNull(row), other.isNull(otherRow));
        }
        var right = (ArrayColumn) other;
        for (int i = 0, shared = Math.min(length(row), right.length(otherRow)); i < shared; i++) {
            int order = elements.compare(offsets[row] + i, right.elements, right.offsets[otherRow] + i);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(length(row), right.length(otherRow));
    }
}
