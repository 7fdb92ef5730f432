package weir.operators.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.IncrementalComputation;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.OutputBuffer;
import weir.support.rows.SortedStateMap;

/**
 * Keeps each partition sorted as rows come and go. When its result changes, all of that is retracted and inserted anew,
 * so that the rows that stand downstream are always in order.
 */
final class ContinuousRank implements weir.operators.relational.RowByRowComputation, CompositeState {
    private final class RankedPartition implements Stateful {
        final NavigableMap<BoxedRow, List<BoxedRow>> ties = new TreeMap<>(compiledRank::compare);
        List<BoxedRow> given = List.of();
        long bytes;

        void add(BoxedRow key, BoxedRow row) {
            ties.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(row);
            bytes += key.footprint() + row.footprint();
        }

        void remove(BoxedRow key, BoxedRow row) {
            List<BoxedRow> tied = ties.get(key);
            if (tied == null || !tied.remove(row)) {
                throw IncrementalComputation.neverInserted();
            }
            if (tied.isEmpty()) {
                ties.remove(key);
            }
            bytes -= key.footprint() + row.footprint();
        }

        List<BoxedRow> result() {
            var result = new ArrayList<BoxedRow>();
            CompiledRank.RankCounter counter = compiledRank.new RankCounter();
            for (List<BoxedRow> tied : ties.values()) {
                for (int place = 0; place < tied.size(); place++) {
                    if (counter.isFull()) {
                        return result;
                    }
                    if (counter.next(place > 0)) {
                        BoxedRow row = tied.get(place);
                        result.add(
                                compiledRank.rank.number() == null
                                        ? row
                                        : row.plus(BoxedRow.ofValues(counter.number())));
                    }
                }
            }
            return result;
        }

        @Override
        public void save(StateWriter out) {
            BoxedRow.write(
                    out,
                    compiledRank.rank.orderBy().stream()
                            .map(key -> key.expression().type())
                            .toList(),
                    ties.keySet());
            ties.values().forEach(tied -> BoxedRow.write(out, compiledRank.inputTypes, tied));
        }

        @Override
        public void restore(StateReader in) {
            BoxedRow.read(in).forEach(key -> BoxedRow.read(in).forEach(row -> add(key, row)));
            given = result();
        }

        @Override
        public long footprint() {
            return bytes;
        }
    }

    private final CompiledRank compiledRank;
    private final SortedStateMap<BoxedRow, RankedPartition> partitions;
    private final Set<BoxedRow> changed = new TreeSet<>();

    ContinuousRank(CompiledRank compiledRank) {
        this.compiledRank = compiledRank;
        List<Type> keyTypes =
                compiledRank.rank.partitionBy().stream().map(Expression::type).toList();
        partitions = new SortedStateMap<>(SortedStateMap.KeyCodec.rows(keyTypes), key -> new RankedPartition());
    }

    /** Puts the partition's keys and then the sort keys after the row's own columns. */
    @Override
    public Batch prepare(int input, Batch rows) {
        return rows.plus(Evaluator.evaluateAll(compiledRank.partitionBy, rows))
                .plus(Evaluator.evaluateAll(compiledRank.orderBy, rows));
    }

    @Override
    public void change(int input, Batch prepared, int from, int to, OutputBuffer out) {
        int width = compiledRank.inputTypes.size();
        int sortKeys = width + compiledRank.partitionBy.size();
        for (int index = from; index < to; index++) {
            BoxedRow all = BoxedRow.of(prepared.columns(), index);
            BoxedRow partition = all.slice(width, sortKeys);
            if (prepared.isRetraction(index)) {
                partitions.at(partition).remove(all.slice(sortKeys, all.size()), all.slice(0, width));
            } else {
                partitions.at(partition).add(all.slice(sortKeys, all.size()), all.slice(0, width));
            }
            changed.add(partition);
        }
    }

    @Override
    public void settle(OutputBuffer out) {
        for (BoxedRow key : changed) {
            RankedPartition partition = partitions.at(key);
            List<BoxedRow> result = partition.result();
            if (!result.equals(partition.given)) {
                partition.given.forEach(out::retract);
                result.forEach(out::insert);
                partition.given = result;
            }
            if (partition.ties.isEmpty()) {
                partitions.remove(key);
            }
        }
        changed.clear();
    }

    @Override
    public List<Stateful> parts() {
        return List.of(partitions);
    }
}
