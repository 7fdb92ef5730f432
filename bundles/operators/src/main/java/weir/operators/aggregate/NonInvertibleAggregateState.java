package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.operators.sliding.PendingAccumulatorOperations;
import weir.operators.sliding.SlidingGroupMergePlanner;

/** Measures that keep their rows, and are merged anew from parts when one leaves. Either all their accumulators have a fixed size, or none. */
final class NonInvertibleAggregateState implements IncrementalAggregateState {
    private static final int[] NO_RESULTS = {};

    private final GroupAccumulators accumulators;
    private final CompiledAggregate aggregate;
    private final boolean fixedSize;
    private final SlidingGroupMergePlanner groups;

    NonInvertibleAggregateState(GroupAccumulators accumulators) {
        this.accumulators = accumulators;
        fixedSize = accumulators.parts().get(0).hasFixedSize();
        aggregate = accumulators.aggregate();
        groups = new SlidingGroupMergePlanner(
                IntStream.of(aggregate.groupedColumns)
                        .mapToObj(aggregate.inputTypes::get)
                        .toList(),
                fixedSize);
    }

    @Override
    public void apply(GroupChanges changes, AggregateResultColumns results) {
        groups.reserve(changes.bound());
        Batch rows = changes.rows();
        int[] placed = groups.plan().place(rows.with(rows.columns(aggregate.groupedColumns)));
        int[] rowGroups = changes.groups();
        int[] ends = changes.resultEnds();
        var slots = new int[ends.length];
        var positions = new int[fixedSize ? 0 : ends.length];
        int row = 0;
        for (int result = 0; result <= ends.length; result++) {
            for (int end = result < ends.length ? ends[result] : placed.length; row < end; row++) {
                if (rows.isRetraction(row)) {
                    groups.retract(rowGroups[row], placed[row]);
                } else {
                    groups.insert(rowGroups[row], placed[row]);
                }
            }
            if (result < ends.length) {
                slots[result] = groups.aggregate(changes.resultGroups()[result], result);
            }
            if (result < positions.length) {
                positions[result] = groups.plan().position();
            }
        }
        runPlan(slots, positions, results);
    }

    /** @param positions where in the plan each result must be read, unless all can be at its end */
    private void runPlan(int[] slots, int[] positions, AggregateResultColumns results) {
        PendingAccumulatorOperations plan = groups.plan();
        accumulators.reserve(plan.slotBound());
        int[] loaded = plan.loadedSlots();
        accumulators.add(loaded, widened(plan.rowsOf(loaded)));
        int[] steps = plan.steps();
        for (int part = 0; part < accumulators.parts().size(); part++) {
            Accumulator accumulator = accumulators.parts().get(part);
            int measure = accumulators.measures()[part];
            int done = 0;
            for (int result = 0; result < positions.length; done = positions[result++]) {
                accumulator.combine(steps, done, positions[result]);
                results.add(measure, accumulator::results, new int[] {slots[result]});
            }
            accumulator.combine(steps, done, plan.position());
            if (fixedSize && slots.length > 0) {
                results.add(measure, accumulator::results, slots);
            }
        }
        plan.clear();
    }

    /** With NULLs in the place of the keys that are not held, which no measure reads. */
    private Batch widened(Batch held) {
        var columns = new ArrayList<Column>();
        int next = 0;
        for (Type type : aggregate.inputTypes) {
            boolean isHeld = next < aggregate.groupedColumns.length && aggregate.groupedColumns[next] == columns.size();
            columns.add(isHeld ? held.column(next++) : Column.repeat(type, null, held.size()));
        }
        return held.with(columns);
    }

    @Override
    public void retain(int[] kept) {
        groups.retain(kept);
    }

    @Override
    public void save(StateWriter out) {
        groups.save(out);
    }

    @Override
    public void restore(StateReader in) {
        groups.restore(in);
        runPlan(NO_RESULTS, NO_RESULTS, new AggregateResultColumns(aggregate.measureTypes, 0));
    }

    @Override
    public long footprint() {
        return groups.footprint() + accumulators.footprint();
    }
}
