package weir.completeness.roster;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Column;
import weir.api.keys.KeyIndex;

/**
 * Sorts the leaves by their values in some roster columns, and numbers those keys. Usually the last column tells them all apart.
 * The others, which have few values, then need only be checked, which is much quicker than hashing the whole key.
 */
public final class LeafIndex {
    /** A column that is checked: its values, and for each key, the number of its value there. */
    private record Checked(KeyIndex values, int[] ofKeys) {}

    private final KeyIndex index;
    private final List<Checked> checked = new ArrayList<>();
    private final int[] keyOfLeaf;
    private final Lists leavesOfKey;

    public LeafIndex(List<Column> columns, int leaves) {
        var whole = new KeyIndex(columns.stream().map(Column::type).toList());
        keyOfLeaf = whole.add(columns, leaves);
        List<Column> last = columns.subList(Math.max(0, columns.size() - 1), columns.size());
        var byLast = new KeyIndex(last.stream().map(Column::type).toList());
        byLast.add(last, leaves);
        boolean lastSuffices = byLast.size() == whole.size();
        index = lastSuffices ? byLast : whole;
        for (Column level : whole.keys().subList(0, lastSuffices ? columns.size() - last.size() : 0)) {
            var values = new KeyIndex(List.of(level.type()));
            checked.add(new Checked(values, values.add(List.of(level), level.size())));
        }
        leavesOfKey =
                new Lists(index.size(), keyOfLeaf, IntStream.range(0, leaves).toArray());
    }

    /** The number of keys. */
    public int size() {
        return index.size();
    }

    public int keyOf(int leaf) {
        return keyOfLeaf[leaf];
    }

    /** The leaves of each key. */
    public Lists leaves() {
        return leavesOfKey;
    }

    /** The number of each row's key, or {@link KeyIndex#ABSENT}. */
    public int[] find(List<Column> keys, int rows) {
        int[] found = index.find(keys.subList(checked.size(), keys.size()), rows);
        for (int level = 0; level < checked.size(); level++) {
            int[] values = checked.get(level).values.find(keys.subList(level, level + 1), rows);
            int[] expected = checked.get(level).ofKeys;
            for (int row = 0; row < rows; row++) {
                if (found[row] != KeyIndex.ABSENT && values[row] != expected[found[row]]) {
                    found[row] = KeyIndex.ABSENT;
                }
            }
        }
        return found;
    }
}
