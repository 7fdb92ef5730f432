package weir.operators.simple;

import java.util.List;
import weir.api.algebra.TimeSort;
import weir.api.data.Batch;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.LatestEventTime;

/** Runs {@link TimeSort}. */
public final class TimeSortKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(TimeSort.KIND, "The rows in order of time.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new TimeSortOperator(new EventTimeQueue(step.schema().types()), new LatestEventTime());
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.Anywhere(true);
    }

    @Override
    public String explain(Plan step) {
        return "by event time";
    }

    /** A row at the watermark goes on at once, since a label that is given early counts on that in a stream that is in order. */
    private record TimeSortOperator(EventTimeQueue waiting, LatestEventTime watermark)
            implements Operator, CompositeState {
        @Override
        public void accept(int input, Batch rows, Output out) {
            waiting.add(rows);
            release(out);
        }

        @Override
        public long advance(long reached, Output out) {
            watermark.see(reached);
            release(out);
            return reached;
        }

        private void release(Output out) {
            if (waiting.firstTime() <= watermark.get()) {
                out.emit(waiting.takeBefore(EventTime.plus(watermark.get(), 1)));
            }
        }

        @Override
        public long heldRows() {
            return waiting.size();
        }

        @Override
        public List<Stateful> parts() {
            return List.of(waiting, watermark);
        }
    }
}
