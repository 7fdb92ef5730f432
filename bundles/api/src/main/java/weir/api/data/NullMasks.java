package weir.api.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Copies of boolean masks, where a missing mask stands for one that is false throughout. */
final class NullMasks {
    private NullMasks() {}

    /** The mask of a column that keeps none. */
    static boolean @Nullable [] of(Column column) {
        boolean[] nulls = null;
        for (int row = 0, size = column.size(); row < size; row++) {
            if (column.isNull(row)) {
                nulls = nulls == null ? new boolean[size] : nulls;
                nulls[row] = true;
            }
        }
        return nulls;
    }

    static boolean @Nullable [] take(boolean @Nullable [] mask, int[] rows) {
        if (mask == null) {
            return null;
        }
        var taken = new boolean[rows.length];
        for (int i = 0; i < rows.length; i++) {
            taken[i] = mask[rows[i]];
        }
        return taken;
    }

    static boolean @Nullable [] slice(boolean @Nullable [] mask, int from, int to) {
        return mask == null ? null : Arrays.copyOfRange(mask, from, to);
    }

    static boolean @Nullable [] checked(boolean @Nullable [] mask, int size) {
        if (mask != null && mask.length != size) {
            throw new IllegalArgumentException("a mask of " + mask.length + " for " + size + " rows");
        }
        return mask;
    }
}
