package weir.functions.kernel;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;

/** Null masks, where a missing mask stands for no NULL at all. */
public final class NullMaskOperations {
    private NullMaskOperations() {}

    public static boolean at(boolean @Nullable [] mask, int row) {
        return mask != null && mask[row];
    }

    /** The rows in which any of the columns is NULL. It may be one column's own mask. */
    public static boolean @Nullable [] inAny(List<Column> columns) {
        boolean[] nulls = null;
        for (Column column : columns) {
            nulls = union(nulls, column.nulls());
        }
        return nulls;
    }

    /** The rows that are in either mask. It may be one of the two. */
    @SuppressWarnings("ShortCircuitBoolean") // A loop without branches can be vectorised.
    public static boolean @Nullable [] union(boolean @Nullable [] first, boolean @Nullable [] second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        var either = new boolean[first.length];
        for (int row = 0; row < either.length; row++) {
            either[row] = first[row] | second[row];
        }
        return either;
    }
}
