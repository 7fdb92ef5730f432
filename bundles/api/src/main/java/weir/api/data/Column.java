package weir.api.data;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** One value for each row of a batch. Under a NULL, a primitive column's array may hold anything. */
@ProviderType
public sealed interface Column
        permits BooleanColumn,
                LongColumn,
                DoubleColumn,
                StringColumn,
                BytesColumn,
                WideDecimalColumn,
                ArrayColumn,
                RowColumn {
    Type type();

    int size();

    boolean isNull(int row);

    /** A mask that is true for each NULL, or null, which promises that there is none. */
    boolean @Nullable [] nulls();

    /** The boxed value, for code off the hot path. */
    @Nullable
    Object value(int row);

    /** A copy with the given rows, in the given order. */
    Column take(int[] rows);

    /** A copy with the rows {@code [from, to)}. */
    Column slice(int from, int to);

    /** Orders a row against one of a column of the same type. NULL comes last, NaN just before it, and -0 equals 0. */
    int compare(int row, Column other, int otherRow);

    /** A column that repeats one boxed value. */
    static Column repeat(Type type, @Nullable Object value, int size) {
        if (value instanceof Long number && type.isHeldInLongs() && type.kind() != Type.Kind.DECIMAL) {
            var values = new long[size];
            Arrays.fill(values, number);
            return new LongColumn(type, values, null);
        }
        return of(type, Collections.singletonList(value)).take(new int[size]);
    }

    /** A column of boxed values. */
    static Column of(Type type, List<? extends @Nullable Object> values) {
        var builder = new ColumnBuilder(type);
        for (Object value : values) {
            builder.addValue(value);
        }
        return builder.build();
    }
}
