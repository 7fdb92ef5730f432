package weir.operators.join;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.Output;
import weir.operators.relational.WindowBounds;
import weir.support.keys.KeyIndex;
import weir.support.rows.BoxedRow;
import weir.support.rows.RowBuffer;

/** All the rows of one side of a join, found by key. */
final class JoinHashTable {
    private static final int PAIRS_PER_BATCH = 8192;
    private static final int NONE = -1;

    private final CompiledJoinCondition condition;
    private final int side;
    private final WindowBounds frame;
    private final int size;
    /** The rows, and after them, if the other side keeps those without a match, one that stands for none. */
    private final List<Column> columns;

    private final KeyIndex index;
    private final int[] firstOfKey;
    private final int[] nextWithKey;
    private final boolean[] matched;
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
            all.add(Batch.at(0, BoxedRow.toColumns(types, List.of(condition.absent(side, frame))), 1));
        }
        columns = RowBuffer.concat(types, all).columns().stream()
                .map(column -> lasting && column instanceof StringColumn texts ? coded(texts) : column)
                .toList();
        index = new KeyIndex(condition.keyTypes);
        index.expect(size);
        nextWithKey = new int[size];
        matched = new boolean[size];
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
            for (Column key : keys) {
                boolean[] nulls = key.nulls();
                for (int row = 0; nulls != null && row < nulls.length; row++) {
                    ids[from + row] = nulls[row] ? NONE : ids[from + row];
                }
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

    /** Which of the rows have been matched. It is the array itself, so that it can be saved and restored. */
    boolean[] matched() {
        return matched;
    }

    /** Gives each row of the other side with its matches, in their order. It keeps its time and sign. */
    void probe(Batch rows, Output out) {
        List<Column> keys = condition.keysOf(CompiledJoinCondition.other(side), rows);
        int[] own = keys.size() == 1 ? idsOfOwnKeys.remove(keys.get(0)) : null;
        int[] ids = own != null ? own : index.find(keys, rows.size());
        int lacking = 0;
        for (int row = 0; row < ids.length; row++) {
            ids[row] = ids[row] == KeyIndex.ABSENT ? NONE : firstOfKey[ids[row]];
            lacking |= ids[row];
        }
        if (lacking >= 0 && keysAreUnique && condition.rest == null && !condition.keeps(side)) {
            out.emit(CompiledJoinCondition.beside(CompiledJoinCondition.other(side), rows, take(columns, ids)));
        } else {
            pair(rows, ids, out);
        }
    }

    /** @param firsts each row's first match */
    private void pair(Batch rows, int[] firsts, Output out) {
        var pairs = new RowPairs(2 * rows.size());
        int from = 0;
        for (int row = 0; row < firsts.length; row++) {
            for (int match = firsts[row]; match != NONE; match = nextWithKey[match]) {
                pairs.add(row, match);
            }
            if (pairs.size >= PAIRS_PER_BATCH || row == firsts.length - 1) {
                out.emit(join(rows, columns, settle(rows, pairs, from, row + 1)));
                pairs.size = 0;
                from = row + 1;
            }
        }
    }

    /** The pairs that meet the rest of the condition, and those for rows in the range that must be kept without one. */
    private RowPairs settle(Batch rows, RowPairs candidates, int from, int to) {
        Evaluator rest = condition.rest;
        boolean keepsUnmatched = condition.keeps(CompiledJoinCondition.other(side));
        if (rest == null && !keepsUnmatched && !condition.keeps(side)) {
            return candidates;
        }
        CompiledJoinCondition.MatchingPairs passed = rest == null || candidates.size == 0
                ? null
                : condition.test(
                        join(
                                rows.with(condition.readByRest(CompiledJoinCondition.other(side), rows.columns())),
                                condition.readByRest(side, columns),
                                candidates),
                        () -> join(rows, columns, candidates));
        if (passed != null && passed.unanswered().isEmpty() && !keepsUnmatched && !condition.keeps(side)) {
            return candidates.only(passed.places());
        }
        var kept = new RowPairs(to - from);
        int pair = 0;
        int next = 0;
        for (int row = from; row < to; row++) {
            int before = next;
            for (; pair < candidates.size && candidates.probing[pair] == row; pair++) {
                if (passed == null || (next < passed.places().length && passed.places()[next] == pair)) {
                    next++;
                    matched[candidates.hashed[pair]] = true;
                    if (passed == null || passed.isGiven(pair)) {
                        kept.add(row, candidates.hashed[pair]);
                    }
                }
            }
            if (keepsUnmatched && next == before) {
                kept.add(row, size);
            }
        }
        return kept;
    }

    private Batch join(Batch rows, List<Column> own, RowPairs pairs) {
        Batch probing = pairs.takesEachOnce(rows.size()) ? rows : rows.take(Arrays.copyOf(pairs.probing, pairs.size));
        return CompiledJoinCondition.beside(
                CompiledJoinCondition.other(side), probing, take(own, Arrays.copyOf(pairs.hashed, pairs.size)));
    }

    /** Gives the rows that nothing matched, if the join keeps them. */
    void giveUnmatched(long time, Output out) {
        if (condition.keeps(side)) {
            int[] rows = IntStream.range(0, size).filter(row -> !matched[row]).toArray();
            out.emit(condition.unmatched(side, Batch.at(time, take(columns, rows), rows.length), frame));
        }
    }

    private static List<Column> take(List<Column> columns, int[] rows) {
        return columns.stream().map(column -> column.take(rows)).toList();
    }

    /** Indexes of rows of both sides, in the order of the probing ones. */
    private static final class RowPairs {
        int[] probing;
        int[] hashed;
        int size;

        RowPairs(int expected) {
            probing = new int[expected + 1];
            hashed = new int[expected + 1];
        }

        void add(int probingRow, int hashedRow) {
            if (size == probing.length) {
                probing = Arrays.copyOf(probing, 2 * size);
                hashed = Arrays.copyOf(hashed, 2 * size);
            }
            probing[size] = probingRow;
            hashed[size++] = hashedRow;
        }

        RowPairs only(int[] chosen) {
            var kept = new RowPairs(chosen.length);
            for (int pair : chosen) {
                kept.add(probing[pair], hashed[pair]);
            }
            return kept;
        }

        boolean takesEachOnce(int rows) {
            int pair = 0;
            while (pair < size && probing[pair] == pair) {
                pair++;
            }
            return pair == size && size == rows;
        }
    }
}
