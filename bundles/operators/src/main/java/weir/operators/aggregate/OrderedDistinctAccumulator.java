package weir.operators.aggregate;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** DISTINCT for an aggregate whose result shows the order of its rows. Each value counts at its earliest time, however late that copy comes. */
final class OrderedDistinctAccumulator implements Accumulator {
    private final Supplier<Accumulator> plain;
    private final DistinctValuesPerGroup seen;

    OrderedDistinctAccumulator(Supplier<Accumulator> plain, List<Type> types) {
        this.plain = plain;
        seen = new DistinctValuesPerGroup(types, true);
    }

    @Override
    public void reserve(int groups) {
        seen.reserve(groups);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        seen.count(groups, arguments, row -> 1);
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        seen.merge(group, ((OrderedDistinctAccumulator) source).seen, sourceGroup);
    }

    @Override
    public void clear(int group) {
        seen.clear(group);
    }

    @Override
    public Column results(int[] groups) {
        Accumulator accumulator = plain.get();
        accumulator.reserve(groups.length);
        for (int index = 0; index < groups.length; index++) {
            Batch values = seen.values(groups[index]);
            accumulator.add(DistinctValuesPerGroup.repeat(index, values.size()), values);
        }
        return accumulator.results(IntStream.range(0, groups.length).toArray());
    }

    @Override
    public void save(StateWriter out) {
        seen.save(out);
    }

    @Override
    public void restore(StateReader in) {
        seen.restore(in);
    }

    @Override
    public long footprint() {
        return seen.footprint();
    }
}
