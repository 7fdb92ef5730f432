package weir.operators.simple;

import java.util.List;
import weir.api.data.Batch;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.time.EventTime;

/** What a select with no FROM reads. */
public final class SingleRowSourceKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of("one_row", "A table of one row with no columns.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new Operator.Stateless() {
            @Override
            public void accept(int input, Batch rows, Output out) {
                throw new IllegalStateException("one_row has no inputs");
            }

            @Override
            public long advance(long watermark, Output out) {
                if (watermark != EventTime.END) {
                    return EventTime.BEGINNING;
                }
                out.emit(Batch.at(0, List.of(), 1));
                return watermark;
            }
        };
    }

    @Override
    public String explain(Plan step) {
        return "";
    }
}
