package weir.operators.simple;

import java.util.List;
import java.util.Locale;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.bind.Arguments;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Sharding;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.operators.plan.ExplainTextFragments;

/** {@code FROM DROPPED(stream)}: a row for each that the stream dropped, at the time when that was noticed. */
public final class DroppedRowsKind implements OperatorKind {
    private static final String KIND = SheddingSteps.DROPPED;
    private static final Schema COLUMNS = Schema.of(
            new Field("reason", Type.STRING),
            new Field("position", Type.BIGINT),
            new Field("detail", Type.STRING),
            new Field("raw", Type.STRING));

    @Override
    public Description describe() {
        return Description.of(
                KIND,
                "The rows that a stream dropped, and why.",
                Parameter.required("stream", Parameter.Kind.RELATION, "the stream"));
    }

    @Override
    public Plan plan(Arguments arguments, PlanContext context) {
        Operand operand = arguments.relations().get(0);
        List<Scan> streams = Scan.under(operand.plan()).stream()
                .filter(scan -> !scan.table())
                .toList();
        if (streams.size() != 1) {
            String problem = streams.isEmpty()
                    ? "is a table, which drops no rows; name a stream"
                    : ExplainTextFragments.listed(
                            "reads several streams; name one of",
                            streams.stream().map(Scan::name).toList());
            throw new ScriptException(
                    operand.name().place(), "'" + operand.name().text() + "' " + problem);
        }
        Plan stream = operand.plan().steps().stream()
                .filter(step -> Lineage.of(step, context) instanceof Lineage.Shed
                        && SheddingSteps.isShared(step)
                        && SheddingSteps.streamOf(step).equals(streams.get(0).name()))
                .findFirst()
                .orElse(streams.get(0).plan());
        return Plan.making(KIND, Parameters.NONE, List.of(stream), COLUMNS);
    }

    @Override
    public Operator create(Plan step, OperatorContext context) {
        return new Operator.Stateless() {
            @Override
            public void accept(int input, Batch rows, Output out) {
                // These are the rows that were kept.
            }

            @Override
            public void lose(int input, Losses losses, Output out) {
                var rows = new BatchBuilder(COLUMNS.types());
                for (Loss loss : losses.each()) {
                    if (loss.reason().isDrop()) {
                        String reason = loss.reason().name().toLowerCase(Locale.ROOT);
                        rows.addRow(loss.noticed(), List.of(reason, loss.position(), loss.detail(), loss.raw()));
                    }
                }
                out.emit(rows.build());
            }
        };
    }

    @Override
    public Sharding sharding(Plan step) {
        return Sharding.ONE_TASK;
    }

    @Override
    public String explain(Plan step) {
        return "";
    }
}
