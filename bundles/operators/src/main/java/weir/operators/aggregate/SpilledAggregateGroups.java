package weir.operators.aggregate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.state.KeyedState;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.state.SpillConstants;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;

/**
 * The groups of one table in keyed state. A value is the group's DOUBLE keys, whose zeros would otherwise lose their signs, and then what
 * accumulators with that group alone would save.
 */
record SpilledAggregateGroups(CompiledAggregate aggregate, long namespace) {
    /** Some groups as they were read. */
    record Encoded(CompiledAggregate aggregate, List<Column> keys, List<StateReader> measures) {
        int size() {
            return measures.size();
        }

        Encoded slice(int from, int to) {
            return new Encoded(
                    aggregate, keys.stream().map(key -> key.slice(from, to)).toList(), measures.subList(from, to));
        }

        /** Merges each into the group that is given for it. It can be done once. */
        void mergeInto(GroupAccumulators accumulators, int[] groups) {
            for (int index = 0; index < groups.length; index++) {
                GroupAccumulators alone = aggregate.newAccumulators();
                alone.restore(measures.get(index));
                accumulators.merge(groups[index], alone, 0);
            }
        }
    }

    /**
     * Writes some groups, in the order of their keys, which is the fastest.
     *
     * @return those that it left out, since they take more bytes of heap than the limit
     */
    int[] put(KeyIndex index, GroupAccumulators accumulators, int[] groups, long limit) {
        return put(index, accumulators, groups, limit, (out, group) -> {});
    }

    /** @param more writes what is to follow a group's measures */
    int[] put(
            KeyIndex index,
            GroupAccumulators accumulators,
            int[] groups,
            long limit,
            ObjIntConsumer<StateWriter> more) {
        int[] order = RowSorter.byColumns(index.keys(groups), groups.length);
        IntStream.Builder large = IntStream.builder();
        GroupAccumulators alone = aggregate.newAccumulators();
        alone.reserve(1);
        for (int from = 0; from < order.length; from += SpillConstants.ENTRIES_PER_PUT) {
            int[] some = Arrays.stream(order, from, Math.min(order.length, from + SpillConstants.ENTRIES_PER_PUT))
                    .map(row -> groups[row])
                    .toArray();
            List<Column> keys = index.keys(some);
            var values = new ArrayList<byte @Nullable []>(some.length);
            for (int row = 0; row < some.length; row++) {
                alone.merge(0, accumulators, some[row]);
                if (alone.footprint() > limit) {
                    large.add(some[row]);
                    values.add(null);
                    alone = alone.empty();
                    alone.reserve(1);
                } else {
                    StateWriter out = encode(keys, row, alone);
                    more.accept(out, some[row]);
                    values.add(out.toBytes());
                }
                alone.clear(0);
            }
            aggregate.state().put(namespace, keys, values);
        }
        return large.build().toArray();
    }

    /** The groups of those keys that have one. */
    Encoded get(List<Column> keys) {
        List<byte @Nullable []> values = aggregate.state().get(namespace, keys);
        int[] found = IntStream.range(0, values.size())
                .filter(row -> values.get(row) != null)
                .toArray();
        return decode(
                keys.stream().map(key -> key.take(found)).toList(),
                IntStream.of(found)
                        .mapToObj(row -> requireNonNull(values.get(row)))
                        .toList());
    }

    /** All the groups, in the order of their keys. */
    Iterator<KeyedState.Page> scan(int pageBytes) {
        return aggregate.state().scan(namespace, List.of(), pageBytes);
    }

    void clear() {
        aggregate.state().clear(namespace);
    }

    private static StateWriter encode(List<Column> keys, int row, GroupAccumulators alone) {
        var out = new StateWriter();
        for (Column key : keys) {
            if (key instanceof DoubleColumn doubles) {
                out.writeDouble(doubles.get(row));
            }
        }
        alone.save(out);
        return out;
    }

    Encoded decode(List<Column> keys, List<byte[]> values) {
        List<StateReader> readers = values.stream().map(SpillConstants::reader).toList();
        var exact = new ArrayList<Column>();
        for (Column key : keys) {
            exact.add(
                    key instanceof DoubleColumn
                            ? new DoubleColumn(
                                    readers.stream()
                                            .mapToDouble(StateReader::readDouble)
                                            .toArray(),
                                    key.nulls())
                            : key);
        }
        return new Encoded(aggregate, exact, readers);
    }
}
