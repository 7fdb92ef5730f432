package weir.operators.join;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import weir.api.data.Batch;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.IncrementalComputation;
import weir.operators.relational.WindowBounds;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.OutputBuffer;

/** A symmetric hash join: each change on one side meets the rows that stand on the other. */
final class SymmetricHashJoin implements weir.operators.relational.RowByRowComputation, CompositeState {
    private static final class MatchCounts {
        /** How many equal rows stand. */
        long copies;
        /** How many rows of the other side each of them matches. */
        long matches;
    }

    /** The rows that stand on one side, by key. */
    private final class SymmetricJoinSide implements Stateful {
        final int side;
        final BoxedRow absent;
        final Map<BoxedRow, Map<BoxedRow, MatchCounts>> byKey = new LinkedHashMap<>();
        long bytes;

        SymmetricJoinSide(int side, WindowBounds frame) {
            this.side = side;
            absent = condition.absent(side, frame);
        }

        MatchCounts add(BoxedRow key, BoxedRow row) {
            return byKey.computeIfAbsent(key, unused -> new LinkedHashMap<>(2)).computeIfAbsent(row, unused -> {
                bytes += key.footprint() + row.footprint();
                return new MatchCounts();
            });
        }

        void remove(BoxedRow key, BoxedRow row) {
            Map<BoxedRow, MatchCounts> rows = byKey.get(key);
            MatchCounts counts = rows == null ? null : rows.get(row);
            if (rows == null || counts == null) {
                throw IncrementalComputation.neverInserted();
            }
            if (--counts.copies == 0) {
                rows.remove(row);
                bytes -= key.footprint() + row.footprint();
            }
            if (rows.isEmpty()) {
                byKey.remove(key);
            }
        }

        BoxedRow pair(BoxedRow mine, BoxedRow theirs) {
            return side == CompiledJoinCondition.LEFT ? mine.plus(theirs) : theirs.plus(mine);
        }

        @Override
        public void save(StateWriter out) {
            BoxedRow.write(out, condition.keyTypes, byKey.keySet());
            for (Map<BoxedRow, MatchCounts> rows : byKey.values()) {
                BoxedRow.write(out, condition.types(side), rows.keySet());
                for (MatchCounts counts : rows.values()) {
                    out.writeLong(counts.copies);
                    out.writeLong(counts.matches);
                }
            }
        }

        @Override
        public void restore(StateReader in) {
            for (BoxedRow key : BoxedRow.read(in)) {
                for (BoxedRow row : BoxedRow.read(in)) {
                    MatchCounts counts = add(key, row);
                    counts.copies = in.readLong();
                    counts.matches = in.readLong();
                }
            }
        }

        @Override
        public long footprint() {
            return bytes;
        }
    }

    private final CompiledJoinCondition condition;

    private final List<SymmetricJoinSide> sides;

    SymmetricHashJoin(CompiledJoinCondition condition, WindowBounds frame) {
        this.condition = condition;

        sides = List.of(
                new SymmetricJoinSide(CompiledJoinCondition.LEFT, frame),
                new SymmetricJoinSide(CompiledJoinCondition.RIGHT, frame));
    }

    /** Puts the keys after the row's own columns. */
    @Override
    public Batch prepare(int input, Batch rows) {
        return rows.isEmpty() || input == CompiledJoinCondition.INSTANTS
                ? rows
                : rows.plus(condition.keysOf(input, rows));
    }

    @Override
    public void change(int input, Batch prepared, int from, int to, OutputBuffer out) {
        if (input == CompiledJoinCondition.INSTANTS) {
            return;
        }
        int width = condition.types(input).size();
        for (int index = from; index < to; index++) {
            BoxedRow both = BoxedRow.of(prepared.columns(), index);
            change(
                    sides.get(input),
                    both.slice(width, both.size()),
                    both.slice(0, width),
                    prepared.isRetraction(index),
                    out);
        }
    }

    private void change(SymmetricJoinSide mine, BoxedRow key, BoxedRow row, boolean retraction, OutputBuffer out) {
        SymmetricJoinSide theirs = sides.get(CompiledJoinCondition.other(mine.side));
        long matches = 0;
        List<Map.Entry<BoxedRow, MatchCounts>> candidates = key.hasNull()
                ? List.of()
                : List.copyOf(theirs.byKey.getOrDefault(key, Map.of()).entrySet());
        List<BoxedRow> pairs =
                candidates.stream().map(each -> mine.pair(row, each.getKey())).toList();
        CompiledJoinCondition.MatchingPairs found = condition.test(pairs, out.time(), retraction);
        for (int place : found.places()) {
            Map.Entry<BoxedRow, MatchCounts> match = candidates.get(place);
            MatchCounts counts = match.getValue();
            boolean wasAlone = counts.matches == 0;
            counts.matches += retraction ? -1 : 1;
            boolean alonenessChanged = condition.keeps(theirs.side) && (wasAlone || counts.matches == 0);
            for (long copy = 0; copy < counts.copies; copy++) {
                if (alonenessChanged) {
                    out.add(theirs.pair(match.getKey(), mine.absent), wasAlone);
                }
                if (found.isGiven(place)) {
                    out.add(pairs.get(place), retraction);
                }
            }
            matches += counts.copies;
        }
        if (matches == 0 && condition.keeps(mine.side)) {
            out.add(mine.pair(row, theirs.absent), retraction);
        }
        if (retraction) {
            mine.remove(key, row);
        } else {
            MatchCounts counts = mine.add(key, row);
            counts.copies++;
            counts.matches = matches;
        }
    }

    /** Hands over the key and the values of each row that stands on a side. */
    void forEachRow(int side, BiConsumer<BoxedRow, BoxedRow> taker) {
        sides.get(side)
                .byKey
                .forEach((key, rows) -> rows.forEach((row, counts) -> {
                    for (long copy = 0; copy < counts.copies; copy++) {
                        taker.accept(key, row);
                    }
                }));
    }

    @Override
    public void settle(OutputBuffer out) {
        // Every change has been given as it came.
    }

    @Override
    public List<? extends Stateful> parts() {
        return sides;
    }
}
