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
import weir.api.held.Outbox;
import weir.api.held.Parts;
import weir.api.held.Row;
import weir.api.held.Shelf;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.extent.Standing;

/**
 * Keeps each partition sorted as rows come and go. When its result changes, all of that is retracted and inserted anew,
 * so that the rows that stand downstream are always in order.
 */
final class StandingRanks implements Standing, Parts {
    private final class Partition implements Stateful {
        final NavigableMap<Row, List<Row>> ties = new TreeMap<>(ranking::compare);
        List<Row> given = List.of();
        long bytes;

        void add(Row key, Row row) {
            ties.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(row);
            bytes += key.footprint() + row.footprint();
        }

        void remove(Row key, Row row) {
            List<Row> tied = ties.get(key);
            if (tied == null || !tied.remove(row)) {
                throw Standing.neverInserted();
            }
            if (tied.isEmpty()) {
                ties.remove(key);
            }
            bytes -= key.footprint() + row.footprint();
        }

        List<Row> result() {
            var result = new ArrayList<Row>();
            Ranking.Counter counter = ranking.new Counter();
            for (List<Row> tied : ties.values()) {
                for (int place = 0; place < tied.size(); place++) {
                    if (counter.isFull()) {
                        return result;
                    }
                    if (counter.next(place > 0)) {
                        Row row = tied.get(place);
                        result.add(ranking.rank.number() == null ? row : row.plus(Row.ofValues(counter.number())));
                    }
                }
            }
            return result;
        }

        @Override
        public void save(StateWriter out) {
            Row.write(
                    out,
                    ranking.rank.orderBy().stream()
                            .map(key -> key.expression().type())
                            .toList(),
                    ties.keySet());
            ties.values().forEach(tied -> Row.write(out, ranking.inputTypes, tied));
        }

        @Override
        public void restore(StateReader in) {
            Row.read(in).forEach(key -> Row.read(in).forEach(row -> add(key, row)));
            given = result();
        }

        @Override
        public long footprint() {
            return bytes;
        }
    }

    private final Ranking ranking;
    private final Shelf<Row, Partition> partitions;
    private final Set<Row> changed = new TreeSet<>();

    StandingRanks(Ranking ranking) {
        this.ranking = ranking;
        List<Type> keyTypes =
                ranking.rank.partitionBy().stream().map(Expression::type).toList();
        partitions = new Shelf<>(Shelf.Keys.rows(keyTypes), key -> new Partition());
    }

    /** Puts the partition's keys and then the sort keys after the row's own columns. */
    @Override
    public Batch prepare(int input, Batch rows) {
        return rows.plus(Evaluator.evaluateAll(ranking.partitionBy, rows))
                .plus(Evaluator.evaluateAll(ranking.orderBy, rows));
    }

    @Override
    public void change(int input, Batch prepared, int from, int to, Outbox out) {
        int width = ranking.inputTypes.size();
        int sortKeys = width + ranking.partitionBy.size();
        for (int index = from; index < to; index++) {
            Row all = Row.of(prepared.columns(), index);
            Row partition = all.slice(width, sortKeys);
            if (prepared.isRetraction(index)) {
                partitions.at(partition).remove(all.slice(sortKeys, all.size()), all.slice(0, width));
            } else {
                partitions.at(partition).add(all.slice(sortKeys, all.size()), all.slice(0, width));
            }
            changed.add(partition);
        }
    }

    @Override
    public void settle(Outbox out) {
        for (Row key : changed) {
            Partition partition = partitions.at(key);
            List<Row> result = partition.result();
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
