package weir.operators.aggregate;

import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.function.InvertibleAccumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.slots.IntArrayGather;

/** Shows an aggregate the first of a group's equal arguments to come, and the last to leave. */
final class InvertibleDistinctAccumulator implements InvertibleAccumulator {
    private final InvertibleAccumulator plain;
    private final List<Type> types;
    private DistinctValuesPerGroup seen;

    InvertibleDistinctAccumulator(InvertibleAccumulator plain, List<Type> types) {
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
    public GroupResults change(int[] groups, Batch arguments, int[] resultGroups, int[] resultEnds) {
        int[] shown = seen.count(groups, arguments, row -> arguments.isRetraction(row) ? -1 : 1);
        return plain.change(
                IntArrayGather.take(groups, shown),
                arguments.take(shown),
                resultGroups,
                InvertibleAggregateState.endsAmong(shown, resultEnds));
    }

    @Override
    public void retain(int[] groups) {
        plain.retain(groups);
        DistinctValuesPerGroup before = seen;
        seen = new DistinctValuesPerGroup(types);
        seen.reserve(groups.length);
        for (int group = 0; group < groups.length; group++) {
            var unused = seen.merge(group, before, groups[group]);
        }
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
