package weir.operators.aggregate;

import java.util.List;
import weir.api.data.Batch;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.LatestEventTime;

/** A group that never loses a row, and so keeps none. */
final class AppendOnlyGroup implements GroupRows, CompositeState {
    private static final int[] ONLY_GROUP = {0};

    private final GroupAccumulators accumulators;
    private final LatestEventTime latest = new LatestEventTime();

    AppendOnlyGroup(CompiledAggregate aggregate) {
        accumulators = aggregate.newAccumulators();
    }

    @Override
    public void change(Batch rows, int row) {
        if (rows.isRetraction(row)) {
            throw new IllegalStateException("a row was retracted by a step that was given no retraction");
        }
        accumulators.reserve(1);
        accumulators.add(ONLY_GROUP, rows.slice(row, row + 1));
        latest.see(rows.times()[row]);
    }

    @Override
    public boolean isEmpty() {
        return latest.get() == EventTime.BEGINNING;
    }

    @Override
    public BoxedRow measures() {
        accumulators.reserve(1);
        return BoxedRow.of(accumulators.results(ONLY_GROUP), 0);
    }

    @Override
    public List<Stateful> parts() {
        return List.of(accumulators, latest);
    }
}
