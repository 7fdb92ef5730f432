package weir.engine.runtime.revision;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.support.keys.KeyIndex;
import weir.support.keys.SortableEncoding;

/**
 * Tells which rows within a keyed stream's slack may replace an earlier one. It keeps a hash of each key, so it can be wrong only by
 * suspecting a row that is new.
 */
final class RecentKeys {
    private static final long FNV_PRIME = 0x100000001B3L;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final int[] key;
    private final TimeSlices slices;
    private final NavigableMap<Long, KeyIndex> bySlice = new TreeMap<>();

    RecentKeys(int[] key, TimeSlices slices) {
        this.key = key;
        this.slices = slices;
    }

    /** Remembers the rows, and marks those whose keys it has seen. */
    void add(Batch rows, boolean[] seen) {
        long[] hashes = hashesOf(rows);
        for (int from = 0, to = 1; from < hashes.length; from = to++) {
            long slice = slices.numberOf(rows.times()[from]);
            while (to < hashes.length && slices.numberOf(rows.times()[to]) == slice) {
                to++;
            }
            KeyIndex known = bySlice.computeIfAbsent(slice, first -> new KeyIndex(List.of(Type.BIGINT)));
            int next = known.size();
            int[] ids = known.add(
                    List.of(new LongColumn(Type.BIGINT, Arrays.copyOfRange(hashes, from, to), null)), to - from);
            for (int row = from; row < to; row++) {
                seen[row] |= ids[row - from] < next;
                next = Math.max(next, ids[row - from] + 1);
            }
        }
    }

    private long[] hashesOf(Batch rows) {
        var hashes = new long[rows.size()];
        for (Column values : rows.columns(key)) {
            Column column = SortableEncoding.encode(values);
            for (int row = 0; row < hashes.length; row++) {
                long mixed = (hashes[row] ^ bitsOf(column, row)) * GOLDEN_RATIO;
                hashes[row] = mixed ^ (mixed >>> Integer.SIZE);
            }
        }
        return hashes;
    }

    /** A text's own hash code is too short: two of a large fleet's names would share it, and pass for corrections at every beat. */
    private static long bitsOf(Column column, int row) {
        if (column instanceof LongColumn longs) {
            return longs.get(row);
        }
        if (column instanceof StringColumn texts) {
            String text = requireNonNull(texts.get(row));
            long bits = GOLDEN_RATIO;
            for (int index = 0; index < text.length(); index++) {
                bits = (bits ^ text.charAt(index)) * FNV_PRIME;
            }
            return bits;
        }
        return column instanceof DoubleColumn doubles
                ? Double.doubleToLongBits(doubles.get(row) + 0.0)
                : Objects.hashCode(column.value(row));
    }

    void forgetBefore(long time) {
        bySlice.headMap(slices.numberOf(time)).clear();
    }

    long footprint() {
        return bySlice.values().stream().mapToLong(KeyIndex::footprint).sum();
    }
}
