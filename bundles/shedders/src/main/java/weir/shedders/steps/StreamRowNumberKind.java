package weir.shedders.steps;

import java.util.List;
import weir.api.algebra.SheddingSteps;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.LoadSheddingContext;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.StepPropertyDeclarer;

/** Gives each row its number in the stream, which is the same for every query, whenever that started. */
public final class StreamRowNumberKind implements OperatorKind {
    @Override
    public Description describe() {
        return Description.of(SheddingSteps.NUMBER, "Each row with its number in its stream.");
    }

    @Override
    public Operator.Stateless create(Plan step, OperatorContext context) {
        LoadSheddingContext load = context.load();
        return (input, rows, out) -> {
            long first = load.number(rows.size());
            var numbers = new long[rows.size()];
            for (int row = 0; row < numbers.length; row++) {
                numbers[row] = first + row;
            }
            out.emit(rows.plus(List.of(new LongColumn(Type.BIGINT, numbers, null))));
        };
    }

    @Override
    public Lineage lineage(Plan step) {
        return new Lineage.RowByRow();
    }

    @Override
    public void declare(Plan step, StepPropertyDeclarer properties) {
        properties.keepsOrder();
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.InStep();
    }

    @Override
    public MomentHandling momentHandling(Plan step) {
        return MomentHandling.CARRIED;
    }

    @Override
    public String explain(Plan step) {
        return "the rows";
    }
}
