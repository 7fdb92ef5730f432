package weir.support.slots;

import java.util.Arrays;
import weir.api.data.Batch;

/** Picks rows of a batch by their signs. */
public final class RowSignFilter {
    private RowSignFilter() {}

    /** The numbers of the retractions, or of the insertions. */
    public static int[] withSign(Batch rows, boolean retraction) {
        var picked = new int[rows.size()];
        int count = 0;
        for (int row = 0; row < picked.length; row++) {
            picked[count] = row;
            count += rows.isRetraction(row) == retraction ? 1 : 0;
        }
        return count == picked.length ? picked : Arrays.copyOf(picked, count);
    }

    /** What an array holds for the given rows. */
    public static int[] take(int[] values, int[] rows) {
        var taken = new int[rows.length];
        for (int index = 0; index < rows.length; index++) {
            taken[index] = values[rows[index]];
        }
        return taken;
    }
}
