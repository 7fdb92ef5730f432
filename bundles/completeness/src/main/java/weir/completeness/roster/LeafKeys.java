package weir.completeness.roster;

import java.util.ArrayList;
import java.util.List;
import weir.api.data.Column;
import weir.api.keys.KeyIndex;

/**
 * Numbers the keys by which rows find their leaves. Usually the last level tells them all apart. The other levels, which
 * have few values, then need only be checked, which is much quicker than hashing the whole key.
 */
final class LeafKeys {
    /** A level that is checked: its values, and for each key, the number of its value there. */
    private record Checked(KeyIndex values, int[] ofKeys) {}

    private final KeyIndex index;
    private final List<Checked> checked = new ArrayList<>();
    private final int[] ofLeaves;

    LeafKeys(List<Column> keys, int leaves) {
        var whole = new KeyIndex(keys.stream().map(Column::type).toList());
        ofLeaves = whole.add(keys, leaves);
        List<Column> last = keys.subList(Math.max(0, keys.size() - 1), keys.size());
        var byLast = new KeyIndex(last.stream().map(Column::type).toList());
        byLast.add(last, leaves);
        index = byLast.size() == whole.size() ? byLast : whole;
        for (Column level : byLast.size() == whole.size()
                ? whole.keys().subList(0, keys.size() - last.size())
                : List.<Column>of()) {
            var values = new KeyIndex(List.of(level.type()));
            checked.add(new Checked(values, values.add(List.of(level), level.size())));
        }
    }

    int size() {
        return index.size();
    }

    int of(int leaf) {
        return ofLeaves[leaf];
    }

    /** The number of each row's key, or {@link KeyIndex#ABSENT}. */
    int[] find(List<Column> keys, int rows) {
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
