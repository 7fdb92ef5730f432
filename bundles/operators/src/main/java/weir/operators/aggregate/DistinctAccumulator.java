package weir.operators.aggregate;

import java.util.List;
import java.util.Optional;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.InvertibleAccumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.slots.IntArrayGather;

/** Shows an aggregate each group's different arguments once. */
final class DistinctAccumulator implements Accumulator {
    private final Accumulator plain;
    private final List<Type> types;
    private final DistinctValuesPerGroup seen;

    DistinctAccumulator(Accumulator plain, List<Type> types) {
        this.plain = plain;
        this.types = types;
        seen = new DistinctValuesPerGroup(types);
    }

    @Override
    public void reserve(int groups) {
        plain.reserve(groups);
        seen.reserve(groups);
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        int[] fresh = seen.count(groups, arguments, row -> 1);
        if (fresh.length > 0) {
            plain.add(IntArrayGather.take(groups, fresh), arguments.take(fresh));
        }
    }

    @Override
    public void merge(int group, Accumulator source, int sourceGroup) {
        Batch fresh = seen.merge(group, ((DistinctAccumulator) source).seen, sourceGroup);
        if (!fresh.isEmpty()) {
            plain.add(DistinctValuesPerGroup.repeat(group, fresh.size()), fresh);
        }
    }

    @Override
    public Optional<InvertibleAccumulator> invertible() {
        return plain.invertible().map(inner -> new InvertibleDistinctAccumulator(inner, types));
    }

    @Override
    public boolean ignoresOrder() {
        return plain.ignoresOrder();
    }

    @Override
    public void clear(int group) {
        plain.clear(group);
        seen.clear(group);
    }

    @Override
    public Column results(int[] groups) {
        return plain.results(groups);
    }

    @Override
    public void save(StateWriter out) {
        plain.save(out);
        seen.save(out);
    }

    @Override
    public void restore(StateReader in) {
        plain.restore(in);
        seen.restore(in);
    }

    @Override
    public long footprint() {
        return plain.footprint() + seen.footprint();
    }
}
