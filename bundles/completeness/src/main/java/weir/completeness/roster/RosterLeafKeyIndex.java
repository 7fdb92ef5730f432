package weir.completeness.roster;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.support.keys.KeyIndex;

/**
 * Sorts the leaves by their values in some roster columns, and numbers those keys. Usually the last column tells them all apart.
 * The others, which have few values, then need only be checked, which is much quicker than hashing the whole key.
 */
public final class RosterLeafKeyIndex {
    /** A column that is checked. It takes away the keys that some rows have found, where their values there differ. */
    private interface CheckedColumn {
        void check(Column values, int[] found);
    }

    private final KeyIndex index;
    private final List<CheckedColumn> checked = new ArrayList<>();
    private final int[] keyOfLeaf;
    private final PackedIntLists leavesOfKey;

    public RosterLeafKeyIndex(List<Column> columns, int leaves) {
        var whole = new KeyIndex(columns.stream().map(Column::type).toList());
        keyOfLeaf = whole.add(columns, leaves);
        List<Column> last = columns.subList(Math.max(0, columns.size() - 1), columns.size());
        var byLast = new KeyIndex(last.stream().map(Column::type).toList());
        byLast.add(last, leaves);
        boolean lastSuffices = byLast.size() == whole.size();
        index = lastSuffices ? byLast : whole;
        for (Column level : whole.keys().subList(0, lastSuffices ? columns.size() - last.size() : 0)) {
            checked.add(level instanceof StringColumn texts ? byTexts(texts) : byNumbering(level));
        }
        leavesOfKey = new PackedIntLists(
                index.size(), keyOfLeaf, IntStream.range(0, leaves).toArray());
    }

    /** The number of keys. */
    public int size() {
        return index.size();
    }

    public int keyOf(int leaf) {
        return keyOfLeaf[leaf];
    }

    /** The leaves of each key. */
    public PackedIntLists leaves() {
        return leavesOfKey;
    }

    /** The number of each row's key, or {@link KeyIndex#ABSENT}. */
    public int[] find(List<Column> keys, int rows) {
        int[] found = index.find(keys.subList(checked.size(), keys.size()), rows);
        for (int level = 0; level < checked.size(); level++) {
            checked.get(level).check(keys.get(level), found);
        }
        return found;
    }

    private static CheckedColumn byNumbering(Column ofKeys) {
        var index = new KeyIndex(List.of(ofKeys.type()));
        int[] expected = index.add(List.of(ofKeys), ofKeys.size());
        return (values, found) -> {
            int[] ids = index.find(List.of(values), found.length);
            for (int row = 0; row < found.length; row++) {
                if (found[row] != KeyIndex.ABSENT && ids[row] != expected[found[row]]) {
                    found[row] = KeyIndex.ABSENT;
                }
            }
        };
    }

    @SuppressWarnings(
            "ReferenceEquality") // A key's text mostly comes as the same object as last time, and needs no look then.
    private static CheckedColumn byTexts(StringColumn ofKeys) {
        var expected = new @Nullable String[ofKeys.size()];
        for (int key = 0; key < expected.length; key++) {
            expected[key] = ofKeys.get(key);
        }
        return (values, found) -> {
            var texts = (StringColumn) values;
            for (int row = 0; row < found.length; row++) {
                int key = found[row];
                String text = texts.get(row);
                if (key != KeyIndex.ABSENT && text != expected[key]) {
                    if (Objects.equals(text, expected[key])) {
                        expected[key] = text;
                    } else {
                        found[row] = KeyIndex.ABSENT;
                    }
                }
            }
        };
    }
}
