package weir.support.keys;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;

/** Spreads keys evenly over some shards. A key's shard is the same in every process and every release, so state may be stored by it. */
public final class KeyPartitioner {
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private KeyPartitioner() {}

    /** The rows whose keys belong to one of so many shards, in order. */
    public static int[] rowsOf(int shard, int shards, List<Column> keys, int rows) {
        int[] owners = of(shards, keys, rows);
        var own = new int[rows];
        int count = 0;
        for (int row = 0; row < rows; row++) {
            own[count] = row;
            count += owners[row] == shard ? 1 : 0;
        }
        return Arrays.copyOf(own, count);
    }

    /** The same for each of the shards. */
    public static int[][] divide(int shards, List<Column> keys, int rows) {
        int[] owners = of(shards, keys, rows);
        var counts = new int[shards];
        for (int owner : owners) {
            counts[owner]++;
        }
        var divided = new int[shards][];
        Arrays.setAll(divided, shard -> new int[counts[shard]]);
        for (int row = rows - 1; row >= 0; row--) {
            divided[owners[row]][--counts[owners[row]]] = row;
        }
        return divided;
    }

    /** Each row's shard. */
    public static int[] of(int shards, List<Column> keys, int rows) {
        var hashes = new int[rows];
        for (Column key : keys) {
            mixIn(hashes, SortableEncoding.encode(key));
        }
        for (int row = 0; row < rows; row++) {
            // Other bits than those that pick a slot in an index, or each shard would fill only a part of its own.
            int mixed = (hashes[row] ^ hashes[row] >>> 15) * 0x85EBCA6B;
            hashes[row] = (int) ((Integer.toUnsignedLong(mixed) * shards) >>> Integer.SIZE);
        }
        return hashes;
    }

    private static void mixIn(int[] hashes, Column key) {
        for (int row = 0; row < hashes.length; row++) {
            hashes[row] = (hashes[row] + hashOf(key, row)) * GOLDEN_RATIO;
        }
    }

    private static int hashOf(Column key, int row) {
        if (key instanceof StringColumn texts) {
            return Objects.hashCode(texts.get(row));
        }
        if (key.isNull(row)) {
            return 0;
        }
        if (key instanceof LongColumn longs) {
            return Long.hashCode(longs.get(row));
        }
        // Adding zero makes one of both zeros.
        return key instanceof DoubleColumn doubles
                ? Double.hashCode(doubles.get(row) + 0.0)
                : Boolean.hashCode(((BooleanColumn) key).get(row));
    }
}
