package weir.operators.aggregate;

import weir.api.data.Batch;
import weir.api.function.InvertibleAccumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.slots.IntArrayGather;

/** A measure from which a row that leaves is subtracted. */
record InvertibleAggregateState(CompiledAggregate aggregate, int measure, InvertibleAccumulator accumulator)
        implements IncrementalAggregateState {
    @Override
    public void apply(GroupChanges changes, AggregateResultColumns results) {
        accumulator.reserve(changes.bound());
        int[] groups = changes.groups();
        int[] ends = changes.resultEnds();
        Batch rows = changes.rows();
        int[] passed = aggregate.passing(measure, rows);
        if (passed != null) {
            groups = IntArrayGather.take(groups, passed);
            ends = endsAmong(passed, ends);
            rows = rows.take(passed);
        }
        InvertibleAccumulator.GroupResults wanted =
                accumulator.change(groups, aggregate.argumentsOf(measure, rows), changes.resultGroups(), ends);
        var all = new int[ends.length];
        for (int result = 0; result < all.length; result++) {
            all[result] = result;
        }
        results.add(measure, wanted, all);
    }

    /** For each end, how many of the rows that have passed are before it. */
    static int[] endsAmong(int[] passed, int[] ends) {
        var among = new int[ends.length];
        int before = 0;
        for (int result = 0; result < ends.length; result++) {
            while (before < passed.length && passed[before] < ends[result]) {
                before++;
            }
            among[result] = before;
        }
        return among;
    }

    @Override
    public void retain(int[] groups) {
        accumulator.retain(groups);
    }

    @Override
    public void save(StateWriter out) {
        accumulator.save(out);
    }

    @Override
    public void restore(StateReader in) {
        accumulator.restore(in);
    }

    @Override
    public long footprint() {
        return accumulator.footprint();
    }
}
