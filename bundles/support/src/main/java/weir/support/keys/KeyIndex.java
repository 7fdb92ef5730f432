package weir.support.keys;

import java.util.Arrays;
import java.util.List;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;

/**
 * Numbers the distinct keys of some columns from 0, in order of first sight, so that what is kept for each key can live
 * in plain arrays. NULL is a value like any other, and with no columns every row has the key 0. To forget keys, add
 * those that should stay to a new index.
 */
public final class KeyIndex {
    /** The id of a key that was never added. */
    public static final int ABSENT = -1;

    private static final int TABLE_BYTES_PER_VALUE = 48;

    private final List<KeyColumn> levels;
    private int size;

    public KeyIndex(List<Type> types) {
        levels = types.stream().map(KeyColumn::new).toList();
    }

    /** The number of distinct keys. */
    public int size() {
        return size;
    }

    /** Each row's id. Keys that are new get the next ones. */
    public int[] add(List<Column> keys, int rows) {
        int[] ids = idsOf(keys, rows, true);
        int known = levels.size() == 1
                ? levels.get(0).size()
                : levels.isEmpty() ? 1 : levels.get(levels.size() - 1).pairs.size();
        if (known > size && rows > 0) {
            var firsts = new int[known - size];
            for (int row = 0, found = 0; found < firsts.length; row++) {
                if (ids[row] == size + found) {
                    firsts[found++] = row;
                }
            }
            for (int level = 0; level < levels.size(); level++) {
                Column fresh = firsts.length == rows
                        ? keys.get(level)
                        : keys.get(level).take(firsts);
                levels.get(level).values.addAll(fresh, 0, firsts.length);
            }
            size = known;
        }
        return ids;
    }

    /** Makes room for about so many keys at once, which is faster than growing. */
    public void expect(int keys) {
        if (levels.size() == 1) {
            levels.get(0).expect(keys);
        } else if (!levels.isEmpty()) {
            levels.get(levels.size() - 1).pairs.expect(keys);
        }
    }

    /** Each row's id, or {@link #ABSENT}. */
    public int[] find(List<Column> keys, int rows) {
        if (size > 0) {
            return idsOf(keys, rows, false);
        }
        var ids = new int[rows];
        Arrays.fill(ids, ABSENT);
        return ids;
    }

    /** All the keys, in the order of their ids. Adding them to a new index restores this one. */
    public List<Column> keys() {
        return levels.stream().map(level -> level.values.build()).toList();
    }

    /** A copy of the keys with the given ids. */
    public List<Column> keys(int[] ids) {
        return levels.stream().map(level -> level.values.take(ids)).toList();
    }

    /** An estimate of the heap that it holds, in bytes. */
    public long footprint() {
        long bytes = (long) size * levels.size() * TABLE_BYTES_PER_VALUE;
        for (KeyColumn level : levels) {
            bytes += level.values.footprint();
        }
        return bytes;
    }

    private int[] idsOf(List<Column> keys, int rows, boolean adding) {
        if (levels.isEmpty()) {
            return new int[rows];
        }
        int[] ids = levels.get(0).idsOf(keys.get(0), adding);
        for (int level = 1; level < levels.size(); level++) {
            ids = levels.get(level).extend(ids, keys.get(level), adding);
        }
        return ids;
    }

    /** One column of the key. It numbers its values, and then the pairs of the key so far and such a value. */
    private static final class KeyColumn {
        final ColumnBuilder values;
        private final StringDictionary strings = new StringDictionary();
        private final LongDictionary primitives = new LongDictionary();
        private final LongDictionary pairs = new LongDictionary();

        private final boolean isText;

        KeyColumn(Type type) {
            values = new ColumnBuilder(type);
            isText = SortableEncoding.encodedType(type) == Type.STRING;
        }

        int size() {
            return isText ? strings.size() : primitives.size();
        }

        void expect(int keys) {
            if (isText) {
                strings.expect(keys);
            } else {
                primitives.expect(keys);
            }
        }

        int[] idsOf(Column column, boolean adding) {
            if (isText) {
                return strings.idsOf((StringColumn) SortableEncoding.encode(column), adding);
            }
            return primitives.idsOf(bitsOf(column), column.nulls(), adding);
        }

        int[] extend(int[] before, Column column, boolean adding) {
            int[] own = idsOf(column, adding);
            var ids = new int[own.length];
            for (int row = 0; row < ids.length; row++) {
                ids[row] = before[row] == ABSENT || own[row] == ABSENT
                        ? ABSENT
                        : pairs.idOf(((long) before[row] << 32) | own[row], adding);
            }
            return ids;
        }

        private static long[] bitsOf(Column column) {
            if (column instanceof LongColumn longs) {
                return longs.values();
            }
            var bits = new long[column.size()];
            if (column instanceof DoubleColumn doubles) {
                // Adding zero turns -0 into 0.
                Arrays.setAll(bits, row -> Double.doubleToLongBits(doubles.get(row) + 0.0));
            } else {
                Arrays.setAll(bits, row -> ((BooleanColumn) column).get(row) ? 1 : 0);
            }
            return bits;
        }
    }
}
