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
import weir.support.rows.OutputBuffer;
import weir.support.rows.CompositeState;
import weir.support.rows.BoxedRow;
import weir.support.rows.SortedStateMap;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.IncrementalComputation;

/**
 * Keeps each partition sorted as rows come and go. When its result changes, all of that is retracted and inserted anew,
 * so that the rows that stand downstream are always in order.
 */
final class ContinuousRank implements IncrementalComputation, CompositeState {
    private final class Partition implements Stateful {
        final NavigableMap<BoxedRow, List<BoxedRow>> ties = new TreeMap<>(ranking::compare);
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
            CompiledRank.Counter counter = ranking.new Counter();
            for (List<BoxedRow> tied : ties.values()) {
                for (int place = 0; place < tied.size(); place++) {
                    if (counter.isFull()) {
                        return result;
                    }
                    if (counter.next(place > 0)) {
                        BoxedRow row = tied.get(place);
                        result.add(ranking.rank.number() == null ? row : row.plus(BoxedRow.ofValues(counter.number())));
                    }
                }
            }
            return result;
        }

        @Override
        public void save(StateWriter out) {
            BoxedRow.write(
                    out,
                    ranking.rank.orderBy().stream()
                            .map(key -> key.expression().type())
                            .toList(),
                    ties.keySet());
            ties.values().forEach(tied -> BoxedRow.write(out, ranking.inputTypes, tied));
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

    private final CompiledRank ranking;
    private final SortedStateMap<BoxedRow, Partition> partitions;
    private final Set<BoxedRow> changed = new TreeSet<>();

    ContinuousRank(CompiledRank ranking) {
        this.ranking = ranking;
        List<Type> keyTypes =
                ranking.rank.partitionBy().stream().map(Expression::type).toList();
        partitions = new SortedStateMap<>(SortedStateMap.Keys.rows(keyTypes), key -> new Partition());
    }

    /** Puts the partition's keys and then the sort keys after the row's own columns. */
    @Override
    public Batch prepare(int input, Batch rows) {
        return rows.plus(Evaluator.evaluateAll(ranking.partitionBy, rows))
                .plus(Evaluator.evaluateAll(ranking.orderBy, rows));
    }

    @Override
    public void change(int input, Batch prepared, int from, int to, OutputBuffer out) {
        int width = ranking.inputTypes.size();
        int sortKeys = width + ranking.partitionBy.size();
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
            Partition partition = partitions.at(key);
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
