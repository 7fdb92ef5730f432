package weir.engine.cluster.layout;

import java.util.ArrayList;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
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
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;

/** Puts the rows of several senders in the order that one task would have given them: by event time, and then by some columns. */
final class OrderedMergeKind implements OperatorKind {
    private static final String KIND = "collate";
    private static final String BY = "by";

    static Plan plan(Plan rows, List<String> columns) {
        return Plan.carrying(KIND, Parameters.NONE.with(BY, columns), List.of(rows), Schema.EMPTY);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "On a cluster, puts the rows of several tasks in order.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new OrderedMergeOperator(
                step.schema().indexesOf(step.parameters().list(BY, String.class)),
                new EventTimeQueue(step.schema().types()));
    }

    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        properties.delay(0, 0);
    }

    @Override
    public String explain(Plan step) {
        return "by event time and " + String.join(", ", step.parameters().list(BY, String.class));
    }

    private record OrderedMergeOperator(int[] columns, EventTimeQueue waiting) implements Operator, CompositeState {
        @Override
        public void accept(int input, Batch rows, Output out) {
            waiting.add(rows);
        }

        @Override
        public long advance(long watermark, Output out) {
            if (waiting.firstTime() < watermark) {
                Batch due = waiting.takeBefore(watermark);
                var keys = new ArrayList<Column>(List.of(new LongColumn(Type.BIGINT, due.times(), null)));
                keys.addAll(due.columns(columns));
                out.emit(due.take(RowSorter.byColumns(keys, due.size())));
            }
            return watermark;
        }

        @Override
        public List<EventTimeQueue> parts() {
            return List.of(waiting);
        }
    }
}
