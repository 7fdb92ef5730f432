package weir.operators.simple;

import java.util.List;
import weir.api.algebra.Reorder;
import weir.api.data.Batch;
import weir.api.held.Parts;
import weir.api.held.TimeQueue;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.time.EventTime;

/** Runs {@link Reorder}. */
public final class ReorderKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(Reorder.KIND, "The rows in order of time.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new Reordering(new TimeQueue(step.schema().types()));
    }

    @Override
    public String explain(Plan step) {
        return "by event time";
    }

    private record Reordering(TimeQueue waiting) implements Operator, Parts {
        @Override
        public void accept(int input, Batch rows, Output out) {
            waiting.add(rows);
        }

        @Override
        public long advance(long watermark, Output out) {
            if (waiting.firstTime() <= watermark) {
                out.emit(waiting.takeBefore(EventTime.plus(watermark, 1)));
            }
            return watermark;
        }

        @Override
        public List<TimeQueue> parts() {
            return List.of(waiting);
        }
    }
}
