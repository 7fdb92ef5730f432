package weir.operators.join;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.operators.join.pairs.CompiledJoinCondition;
import weir.operators.join.pairs.ImmutableJoinSideRows;
import weir.operators.join.pairs.JoinPairBuffer;
import weir.operators.join.pairs.JoinSideRows;
import weir.operators.relational.WindowBounds;
import weir.support.keys.KeyIndex;
import weir.support.rows.RowBuffer;

/** All the rows of one side of a join, found by key. */
final class JoinHashTable {
    private final CompiledJoinCondition condition;
    private final int side;
    private final WindowBounds frame;
    private final ImmutableJoinSideRows own;
    private final KeyIndex index;

    /** The rows that have a key, by its id and then in their order. */
    private final int[] rowsByKey;

    /** Where the rows of an id start among those is at the place after it, so that {@link KeyIndex#ABSENT} has none. */
    private final int[] starts;

    /** Whether each row has a key of its own, whose id is then the row's number. */
    private final boolean keysAreUnique;

    /** The ids of each column of keys. In a join of a stream with itself, the very same ones come to probe. */
    private final IdentityHashMap<Column, int[]> idsOfOwnKeys = new IdentityHashMap<>();

    /** @param lasting whether it will be probed by many more rows than it has, so that coding its texts pays */
    JoinHashTable(CompiledJoinCondition condition, int side, RowBuffer rowBuffer, WindowBounds frame, boolean lasting) {
        this.condition = condition;
        this.side = side;
        this.frame = frame;
        int size = rowBuffer.size();
        List<Type> types = condition.types(side);
        List<Batch> batches = rowBuffer.batches();
        var all = new ArrayList<>(batches);
        if (condition.keeps(CompiledJoinCondition.other(side))) {
            all.add(ImmutableJoinSideRows.nullRow(types));
        }
        var columns = new HashMap<Integer, Column>();
        own = new ImmutableJoinSideRows(
                wanted -> columns.computeIfAbsent(wanted, column -> concat(types.get(column), all, column, lasting)),
                size);
        index = new KeyIndex(condition.keyTypes);
        index.expect(size);
        List<int[]> ids = batches.stream().map(this::addKeys).toList();
        starts = new int[index.size() + 2];
        rowsByKey = group(ids, size);
        keysAreUnique = rowsByKey.length == size && index.size() == size;
    }

    private static Column concat(Type type, List<Batch> batches, int column, boolean lasting) {
        var all = new ColumnBuilder(type, batches.stream().mapToInt(Batch::size).sum());
        batches.forEach(rows -> all.addAll(rows.column(column), 0, rows.size()));
        Column whole = all.build();
        if (!lasting || type != Type.STRING) {
            return whole;
        }
        var distinct = new KeyIndex(List.of(Type.STRING));
        int[] codes = distinct.add(List.of(whole), whole.size());
        return StringColumn.coded(((StringColumn) distinct.keys().get(0)).entries(), codes);
    }

    /** A key with a NULL equals none, so its row gets no id. */
    private int[] addKeys(Batch rows) {
        List<Column> keys = condition.keysOf(side, rows);
        int[] ids = index.add(keys, rows.size());
        boolean[] nulls = condition.unmatchable(keys);
        for (int row = 0; nulls != null && row < nulls.length; row++) {
            ids[row] = nulls[row] ? KeyIndex.ABSENT : ids[row];
        }
        if (keys.size() == 1) {
            idsOfOwnKeys.put(keys.get(0), ids);
        }
        return ids;
    }

    /** A counting sort, which fills in the starts. */
    private int[] group(List<int[]> batches, int size) {
        for (int[] ids : batches) {
            for (int id : ids) {
                starts[id + 1]++;
            }
        }
        starts[0] = 0;
        for (int place = 1; place < starts.length; place++) {
            starts[place] += starts[place - 1];
        }
        var rows = new int[starts[starts.length - 1]];
        int row = size;
        for (int batch = batches.size() - 1; batch >= 0; batch--) {
            int[] ids = batches.get(batch);
            for (int place = ids.length - 1; place >= 0; place--) {
                row--;
                if (ids[place] != KeyIndex.ABSENT) {
                    rows[--starts[ids[place] + 1]] = row;
                }
            }
        }
        return rows;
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
        int[] ids = known != null ? known : index.find(keys, rows.size());
        JoinSideRows[] sides = inOrder(side, own, new ImmutableJoinSideRows(rows::column, rows.size()));
        if (keysAreUnique && !condition.marks() && !condition.hasRest() && !condition.keeps(side) && areAllFound(ids)) {
            List<Column> found = condition.columns(side, own, ids, frame);
            out.emit(
                    probing == CompiledJoinCondition.LEFT
                            ? rows.plus(found)
                            : rows.with(found).plus(rows.columns()));
            return;
        }
        // In so short a loop, these reads wait for memory all at once.
        var from = new int[ids.length];
        var to = new int[ids.length];
        long count = condition.keeps(probing) ? ids.length : 0;
        for (int row = 0; row < ids.length; row++) {
            from[row] = starts[ids[row] + 1];
            to[row] = starts[ids[row] + 2];
            count += to[row] - from[row];
        }
        var pairs =
                new JoinPairBuffer(condition, sides, frame, JoinPairBuffer.Unmatched.FINAL, count, out).timedBy(rows);
        boolean oneWillDo = condition.marks() && probing == CompiledJoinCondition.LEFT;
        for (int row = 0; row < ids.length; row++) {
            for (int place = from[row]; place < to[row]; place++) {
                pairs.add(probing, row, rowsByKey[place], row, rows.isRetraction(row));
                if (oneWillDo && (!condition.hasRest() || sides[probing].matches()[row] > 0)) {
                    break;
                }
            }
            pairs.addIfUnmatched(probing, row, row, rows.isRetraction(row));
        }
        pairs.flush();
    }

    private static boolean areAllFound(int[] ids) {
        int lacking = 0;
        for (int id : ids) {
            lacking |= id;
        }
        return lacking >= 0;
    }

    /** Gives the rows that nothing matched, if the join keeps them. */
    void giveUnmatched(long time, Output out) {
        giveUnmatched(condition, side, own, frame, time, out);
    }

    /** The same for any rows of a side. */
    static void giveUnmatched(
            CompiledJoinCondition condition,
            int side,
            ImmutableJoinSideRows rows,
            WindowBounds window,
            long time,
            Output out) {
        if (condition.keeps(side)) {
            Batch absent = ImmutableJoinSideRows.nullRow(condition.types(CompiledJoinCondition.other(side)));
            var pairs = new JoinPairBuffer(
                    condition,
                    inOrder(side, rows, new ImmutableJoinSideRows(absent::column, 0)),
                    window,
                    JoinPairBuffer.Unmatched.FINAL,
                    rows.size(),
                    out);
            for (int row = 0; row < rows.size(); row++) {
                pairs.addIfUnmatched(side, row, time, false);
            }
            pairs.flush();
        }
    }

    private static JoinSideRows[] inOrder(int side, JoinSideRows rows, JoinSideRows others) {
        return side == CompiledJoinCondition.LEFT
                ? new JoinSideRows[] {rows, others}
                : new JoinSideRows[] {others, rows};
    }
}
