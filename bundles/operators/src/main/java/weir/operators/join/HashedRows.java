package weir.operators.join;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.held.Pile;
import weir.api.held.Row;
import weir.api.keys.KeyIndex;
import weir.api.operator.Output;
import weir.operators.extent.Frame;

/** All the rows of one side of a join, found by key. */
final class HashedRows {
    private static final int PAIRS_PER_BATCH = 8192;
    private static final int NONE = -1;

    private final Pairing pairing;
    private final int side;
    private final Frame frame;
    private final int size;
    /** The rows, and after them the one that stands for no match. */
    private final List<Column> columns;

    private final KeyIndex index;
    private final int[] firstOfKey;
    private final int[] nextWithKey;
    private final boolean[] matched;

    HashedRows(Pairing pairing, int side, Batch rows, Frame frame) {
        this.pairing = pairing;
        this.side = side;
        this.frame = frame;
        size = rows.size();
        List<Type> types = pairing.types(side);
        var absent = Batch.at(0, Row.toColumns(types, List.of(pairing.absent(side, frame))), 1);
        columns = Pile.concat(types, List.of(rows, absent)).columns();
        index = new KeyIndex(pairing.keyTypes);
        nextWithKey = new int[size];
        matched = new boolean[size];
        firstOfKey = new int[size];
        Arrays.fill(firstOfKey, NONE);
        if (size > 0) {
            chain(pairing.keysOf(side, rows));
        }
    }

    private void chain(List<Column> keys) {
        int[] ids = index.add(keys, size);
        for (int row = size - 1; row >= 0; row--) {
            if (!hasNull(keys, row)) {
                nextWithKey[row] = firstOfKey[ids[row]];
                firstOfKey[ids[row]] = row;
            }
        }
    }

    private static boolean hasNull(List<Column> keys, int row) {
        for (Column key : keys) {
            if (key.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    /** Which of the rows have been matched. It is the array itself, so that it can be saved and restored. */
    boolean[] matched() {
        return matched;
    }

    /** Gives each row of the other side with its matches, in their order. It keeps its time and sign. */
    void probe(Batch rows, Output out) {
        int[] ids = index.find(pairing.keysOf(Pairing.other(side), rows), rows.size());
        var pairs = new Pairs(rows.size());
        int from = 0;
        for (int row = 0; row < ids.length; row++) {
            int match = ids[row] == KeyIndex.ABSENT ? NONE : firstOfKey[ids[row]];
            for (; match != NONE; match = nextWithKey[match]) {
                pairs.add(row, match);
            }
            if (pairs.size >= PAIRS_PER_BATCH || row == ids.length - 1) {
                out.emit(join(rows, settle(rows, pairs, from, row + 1)));
                pairs.size = 0;
                from = row + 1;
            }
        }
    }

    /** The pairs that meet the rest of the condition, and those for rows in the range that must be kept without one. */
    private Pairs settle(Batch rows, Pairs candidates, int from, int to) {
        Evaluator rest = pairing.rest;
        boolean keepsUnmatched = pairing.keeps(Pairing.other(side));
        if (rest == null && !keepsUnmatched && !pairing.keeps(side)) {
            return candidates;
        }
        BooleanColumn passed =
                rest == null || candidates.size == 0 ? null : (BooleanColumn) rest.evaluate(join(rows, candidates));
        var kept = new Pairs(to - from);
        int pair = 0;
        for (int row = from; row < to; row++) {
            int before = kept.size;
            for (; pair < candidates.size && candidates.probing[pair] == row; pair++) {
                if (passed == null || passed.isTrue(pair)) {
                    kept.add(row, candidates.hashed[pair]);
                    matched[candidates.hashed[pair]] = true;
                }
            }
            if (keepsUnmatched && kept.size == before) {
                kept.add(row, size);
            }
        }
        return kept;
    }

    private Batch join(Batch rows, Pairs pairs) {
        Batch probing = pairs.takesEachOnce(rows.size()) ? rows : rows.take(Arrays.copyOf(pairs.probing, pairs.size));
        return Pairing.beside(Pairing.other(side), probing, take(Arrays.copyOf(pairs.hashed, pairs.size)));
    }

    /** Gives the rows that nothing matched, if the join keeps them. */
    void giveUnmatched(long time, Output out) {
        if (pairing.keeps(side)) {
            int[] rows = IntStream.range(0, size).filter(row -> !matched[row]).toArray();
            int other = Pairing.other(side);
            List<Column> absent =
                    Row.toColumns(pairing.types(other), Collections.nCopies(rows.length, pairing.absent(other, frame)));
            out.emit(Pairing.beside(side, Batch.at(time, take(rows), rows.length), absent));
        }
    }

    private List<Column> take(int[] rows) {
        return columns.stream().map(column -> column.take(rows)).toList();
    }

    /** Indexes of rows of both sides, in the order of the probing ones. */
    private static final class Pairs {
        int[] probing;
        int[] hashed;
        int size;

        Pairs(int expected) {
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

        boolean takesEachOnce(int rows) {
            int pair = 0;
            while (pair < size && probing[pair] == pair) {
                pair++;
            }
            return pair == size && size == rows;
        }
    }
}
