package weir.operators.relational;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.LatestEventTime;

/** Applies the changes of each instant, input by input, once the watermark has passed it. A table stands from the first. */
final class PerInstantOperator extends RelationalOperator {
    private final IncrementalComputation computation;
    private final List<EventTimeQueue> waiting;
    private final LatestEventTime horizon = new LatestEventTime();
    private final LatestEventTime lastInstant = new LatestEventTime();

    PerInstantOperator(RelationalOperatorFactory factory, IncrementalComputation computation, int firstHorizon) {
        super(factory);
        this.computation = computation;
        waiting = IntStream.range(0, firstHorizon)
                .mapToObj(input -> new EventTimeQueue(factory.types(input)))
                .toList();
    }

    @Override
    void take(int input, Batch rows) {
        if (input < waiting.size()) {
            waiting.get(input).add(rows);
        } else {
            horizon.see(rows);
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        boolean hasHorizon = waiting.size() < factory.step().inputs().size();
        long end = watermark == EventTime.END && hasHorizon ? horizon.get() + 1 : watermark;
        if (isAnyDue(end)) {
            var due = new ArrayList<Batch>(waiting.size());
            waiting.forEach(queue -> due.add(queue.takeBefore(end)));
            var changes =
                    ChangesByInstant.byTime(withTable(due, lastInstant.get() == EventTime.BEGINNING), factory.table());
            lastInstant.see(changes.time(changes.size() - 1));
            computation.apply(changes, out);
        }
        return watermark;
    }

    private boolean isAnyDue(long end) {
        for (EventTimeQueue queue : waiting) {
            if (queue.firstTime() < end) {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(table, computation, CompositeState.of(waiting), horizon, lastInstant);
    }
}
