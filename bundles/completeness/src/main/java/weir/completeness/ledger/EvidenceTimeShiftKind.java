package weir.completeness.ledger;

import java.util.List;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.time.EventTime;

/**
 * Moves a stream of statements, and its watermark, back in time by the data's slack. A window that waits for its
 * watermark has then heard every statement that counts for it. A lost statement only proves less, so losses stop here.
 */
public final class EvidenceTimeShiftKind implements OperatorKind {
    private static final String KIND = "head_start";

    static Plan plan(Plan statements, long length) {
        return Plan.carrying(
                KIND,
                Parameters.NONE.with(CommonParameters.HEAD_START, length).with(CommonParameters.UNAWAITED, true),
                List.of(statements),
                Schema.EMPTY);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "Statements, timed so that a window waits for those that count for it.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        long length = step.parameters().integer(CommonParameters.HEAD_START);
        return new Operator.Stateless() {
            @Override
            public void accept(int input, Batch rows, Output out) {
                out.emit(new Batch(
                        rows.columns(),
                        LongStream.of(rows.times()).map(time -> time - length).toArray()));
            }

            @Override
            public void lose(int input, Losses losses, Output out) {}

            @Override
            public long advance(long watermark, Output out) {
                return EventTime.plus(watermark, -length);
            }
        };
    }

    @Override
    public Sharding sharding(Plan step) {
        return Sharding.ONE_TASK;
    }

    @Override
    public String explain(Plan step) {
        return "of " + step.parameters().integer(CommonParameters.HEAD_START);
    }
}
