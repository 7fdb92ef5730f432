package weir.operators.join;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.operators.join.pairs.CompiledJoinCondition;
import weir.operators.join.pairs.FixedJoinRows;
import weir.operators.join.pairs.JoinRows;
import weir.operators.join.pairs.PairBuffer;
import weir.operators.relational.WindowBounds;
import weir.support.keys.KeyIndex;
import weir.support.rows.RowBuffer;

/** All the rows of one side of a join, found by key. */
final class JoinHashTable {
    private static final int NONE = -1;

    private final CompiledJoinCondition condition;
    private final int side;
    private final WindowBounds frame;
    private final int size;
    private final FixedJoinRows own;

    private final KeyIndex index;
    private final int[] firstOfKey;
    private final int[] nextWithKey;
    private boolean keysAreUnique = true;

    /** The ids of each column of keys. In a join of a stream with itself, the very same ones come to probe. */
    private final IdentityHashMap<Column, int[]> idsOfOwnKeys = new IdentityHashMap<>();

    /** @param lasting whether it will be probed by many more rows than it has, so that coding its texts pays */
    JoinHashTable(CompiledJoinCondition condition, int side, RowBuffer rowBuffer, WindowBounds frame, boolean lasting) {
        this.condition = condition;
        this.side = side;
        this.frame = frame;
        size = rowBuffer.size();
        List<Type> types = condition.types(side);
        List<Batch> batches = rowBuffer.batches();
        var all = new ArrayList<>(batches);
        if (condition.keeps(CompiledJoinCondition.other(side))) {
            all.add(FixedJoinRows.nullRow(types));
        }
        List<Column> columns = RowBuffer.concat(types, all).columns().stream()
                .map(column -> lasting && column instanceof StringColumn texts ? coded(texts) : column)
                .toList();
        own = new FixedJoinRows(columns, size);
        index = new KeyIndex(condition.keyTypes);
        index.expect(size);
        nextWithKey = new int[size];
        firstOfKey = new int[size];
        chain(batches);
    }

    private static Column coded(StringColumn texts) {
        var distinct = new KeyIndex(List.of(Type.STRING));
        int[] codes = distinct.add(List.of(texts), texts.size());
        return StringColumn.coded(((StringColumn) distinct.keys().get(0)).entries(), codes);
    }

    private void chain(List<Batch> batches) {
        int[] ids = nextWithKey;
        int from = 0;
        for (Batch rows : batches) {
            List<Column> keys = condition.keysOf(side, rows);
            int[] added = index.add(keys, rows.size());
            System.arraycopy(added, 0, ids, from, rows.size());
            if (keys.size() == 1) {
                idsOfOwnKeys.put(keys.get(0), added);
            }
            boolean[] nulls = CompiledJoinCondition.nullKeys(keys);
            for (int row = 0; nulls != null && row < nulls.length; row++) {
                ids[from + row] = nulls[row] ? NONE : ids[from + row];
            }
            from += rows.size();
        }
        Arrays.fill(firstOfKey, NONE);
        for (int row = size - 1; row >= 0; row--) {
            int id = ids[row];
            if (id != NONE) {
                nextWithKey[row] = firstOfKey[id];
                firstOfKey[id] = row;
                keysAreUnique &= nextWithKey[row] == NONE;
            }
        }
    }

    /** For each row, 1 if it has been matched. It is the array itself, so that it can be saved and restored. */
    int[] matches() {
        return own.matches();
    }

    /** Gives each row of the other side with its matches, in their order. It keeps its time and sign. */
    void probe(Batch rows, Output out) {
        int probing = CompiledJoinCondition.other(side);
        List<Column> keys = condition.keysOf(probing, rows);
        int[] known = keys.size() == 1 ? idsOfOwnKeys.remove(keys.get(0)) : null;
        int[] firsts = known != null ? known : index.find(keys, rows.size());
        int lacking = 0;
        for (int row = 0; row < firsts.length; row++) {
            firsts[row] = firsts[row] == KeyIndex.ABSENT ? NONE : firstOfKey[firsts[row]];
            lacking |= firsts[row];
        }
        if (lacking >= 0 && keysAreUnique && !condition.hasRest() && !condition.keeps(side)) {
            List<Column> found = own.columns(condition.allColumns(side), firsts);
            out.emit(
                    probing == CompiledJoinCondition.LEFT
                            ? rows.plus(found)
                            : rows.with(found).plus(rows.columns()));
            return;
        }
        JoinRows[] sides = inOrder(side, own, new FixedJoinRows(rows.columns(), rows.size()));
        var pairs = new PairBuffer(condition, sides, frame, PairBuffer.Unmatched.FINAL, 2 * rows.size(), out);
        long[] times = rows.times();
        for (int row = 0; row < firsts.length; row++) {
            for (int match = firsts[row]; match != NONE; match = nextWithKey[match]) {
                pairs.add(probing, row, match, times[row], rows.isRetraction(row));
            }
            pairs.addIfUnmatched(probing, row, times[row], rows.isRetraction(row));
        }
        pairs.flush();
    }

    /** Gives the rows that nothing matched, if the join keeps them. */
    void giveUnmatched(long time, Output out) {
        giveUnmatched(condition, side, own, frame, time, out);
    }

    /** The same for any rows of a side. */
    static void giveUnmatched(
            CompiledJoinCondition condition, int side, FixedJoinRows rows, WindowBounds window, long time, Output out) {
        if (condition.keeps(side)) {
            Batch absent = FixedJoinRows.nullRow(condition.types(CompiledJoinCondition.other(side)));
            var pairs = new PairBuffer(
                    condition,
                    inOrder(side, rows, new FixedJoinRows(absent.columns(), 0)),
                    window,
                    PairBuffer.Unmatched.FINAL,
                    rows.size(),
                    out);
            for (int row = 0; row < rows.size(); row++) {
                pairs.addIfUnmatched(side, row, time, false);
            }
            pairs.flush();
        }
    }

    private static JoinRows[] inOrder(int side, JoinRows rows, JoinRows others) {
        return side == CompiledJoinCondition.LEFT ? new JoinRows[] {rows, others} : new JoinRows[] {others, rows};
    }
}
