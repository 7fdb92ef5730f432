package weir.engine.cluster.layout;

import java.util.List;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.StepPropertyDeclarer;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.context.RuntimeOperatorContext;

/** Numbers the rows in their order, so that they can be put back in it. Those of a later reader come after all of an earlier one's. */
final class RowOrderNumberKind implements OperatorKind {
    private static final String KIND = "serial";
    private static final int BITS_FOR_ROWS = 47;

    static Plan plan(Plan rows, String column) {
        return Plan.carrying(KIND, Parameters.NONE, List.of(rows), Schema.of(new Field(column, Type.BIGINT)));
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "On a cluster, numbers rows so that their order can be restored.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new OrderNumberOperator((long) ((RuntimeOperatorContext) context)
                        .assignment()
                        .orElseThrow()
                        .number()
                << BITS_FOR_ROWS);
    }

    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        properties.delay(0, 0);
    }

    @Override
    public String explain(Plan step) {
        return "as " + step.own().names().get(0);
    }

    private static final class OrderNumberOperator implements Operator {
        private long next;

        OrderNumberOperator(long first) {
            next = first;
        }

        @Override
        public void accept(int input, Batch rows, Output out) {
            long[] numbers = LongStream.range(next, next + rows.size()).toArray();
            next += rows.size();
            out.emit(rows.plus(List.of(new LongColumn(Type.BIGINT, numbers, null))));
        }

        @Override
        public void save(StateWriter out) {
            out.writeLong(next);
        }

        @Override
        public void restore(StateReader in) {
            next = in.readLong();
        }

        @Override
        public long footprint() {
            return 0;
        }
    }
}
