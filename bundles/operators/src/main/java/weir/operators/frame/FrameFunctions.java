package weir.operators.frame;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import weir.api.algebra.AggregateCall;
import weir.api.data.Column;
import weir.api.problem.RunException;
import weir.api.state.Stateful;
import weir.operators.aggregate.GroupChanges;
import weir.operators.aggregate.RunningAggregates;
import weir.support.rows.CompositeState;

/** All the calls of a step, which follow the rows that enter and leave each partition's frame. */
final class FrameFunctions implements CompositeState {
    private final List<AggregateCall> calls;
    private final RunningAggregates aggregates;
    private final List<FrameValues> values;

    FrameFunctions(CompiledFrame frame) {
        calls = frame.frame.calls();
        aggregates = frame.aggregates.empty();
        values = frame.valueCalls.stream().map(FrameValues::new).toList();
    }

    FrameResults apply(GroupChanges changes) {
        var failures = new HashMap<Integer, RunException>();
        Iterator<Column> aggregated = aggregates.apply(changes, failures).iterator();
        Iterator<FrameValues> picked = values.iterator();
        var columns = new ArrayList<Column>(calls.size());
        for (AggregateCall call : calls) {
            columns.add(FrameValues.Call.isOne(call) ? picked.next().apply(changes) : aggregated.next());
        }
        return new FrameResults(columns, failures);
    }

    /** Gives these partitions the numbers from 0. The frames of all others are empty. */
    void retain(int[] partitions) {
        aggregates.retain(partitions);
        values.forEach(each -> each.retain(partitions));
    }

    @Override
    public List<Stateful> parts() {
        return List.of(aggregates, CompositeState.of(values));
    }
}
