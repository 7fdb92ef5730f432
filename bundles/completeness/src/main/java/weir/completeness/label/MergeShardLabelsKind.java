package weir.completeness.label;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import weir.api.algebra.Project;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.completeness.evaluation.EvidenceCoverageTotals;
import weir.support.keys.KeyIndex;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;

/** On a cluster, adds up the findings of all shards on each result row, and gives that row once with its labels. */
public final class MergeShardLabelsKind implements OperatorKind {
    private static final String KIND = "merged_label";

    /** The same rows as a label step's. */
    static Plan plan(Plan label) {
        Parameters parameters = Parameters.NONE.with(
                CompletenessLabelKind.FUNCTIONS,
                label.parameters().list(CompletenessLabelKind.FUNCTIONS, String.class));
        Plan merged = Plan.carrying(KIND, parameters, List.of(ShardEvidenceKind.plan(label)), label.own());
        return new Project(merged, Project.keeping(label).columns()).plan();
    }

    @Override
    public Description describe() {
        return Description.of(
                KIND, "On a cluster, each result row with the labels that the findings of all shards give.");
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        Schema input = step.input().schema();
        return new MergedLabelOperator(
                CompletenessLabelKind.functionsOf(step),
                input.indexesOf(ShardEvidenceKind.COLUMNS.names()),
                step.own().types(),
                new EventTimeQueue(input.types()));
    }

    @Override
    public Sharding sharding(Plan step) {
        List<String> number = List.of(ShardEvidenceKind.NUMBER);
        return Sharding.byKeys(step, LabelSharding.columns(step.input(), number), new Sharding.Order.By(number));
    }

    @Override
    public String explain(Plan step) {
        return "from the findings of all shards";
    }

    /** Once the watermark has passed a row, every shard has spoken of it. */
    private record MergedLabelOperator(
            List<CompletenessLabelFunction> functions, int[] findings, List<Type> types, EventTimeQueue waiting)
            implements Operator, CompositeState {
        @Override
        public void accept(int input, Batch rows, Output out) {
            waiting.add(rows);
        }

        @Override
        public long advance(long watermark, Output out) {
            if (waiting.firstTime() < watermark) {
                out.emit(merged(waiting.takeBefore(watermark)));
            }
            return watermark;
        }

        private Batch merged(Batch rows) {
            List<Column> columns = rows.columns(findings);
            int[] results = new KeyIndex(List.of(Type.BIGINT)).add(columns.subList(0, 1), rows.size());
            var sums = new ArrayList<EvidenceCoverageTotals>();
            IntStream.Builder firsts = IntStream.builder();
            for (int row = 0; row < results.length; row++) {
                if (results[row] == sums.size()) {
                    sums.add(EvidenceCoverageTotals.NONE);
                    firsts.add(row);
                }
                sums.set(results[row], sums.get(results[row]).plus(ShardEvidenceKind.read(columns, row)));
            }
            List<BoxedRow> labels = sums.stream()
                    .map(sum -> CompletenessLabelFunction.valuesOf(functions, sum.share()))
                    .toList();
            return rows.take(firsts.build().toArray()).plus(BoxedRow.toColumns(types, labels));
        }

        @Override
        public List<EventTimeQueue> parts() {
            return List.of(waiting);
        }
    }
}
