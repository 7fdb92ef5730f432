package weir.shedders.steps;

import java.util.Arrays;
import weir.api.algebra.SheddingSteps;
import weir.api.data.DoubleColumn;
import weir.api.load.Shedder;
import weir.api.operator.Lineage;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Sharding;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Drops the rows that were chosen, and passes them on as losses. */
public final class DropShedRowsKind implements OperatorKind {
    static boolean isShed(DoubleColumn chances, int row) {
        return chances.get(row) == Shedder.DROP && !chances.isNull(row);
    }

    @Override
    public Description describe() {
        return Description.of(SheddingSteps.KIND, "The rows that a shedder has kept.");
    }

    @Override
    public Operator.Stateless create(Plan step, OperatorContext context) {
        int column = step.schema().indexOf(SheddingSteps.chanceOf(step).name());
        String stream = SheddingSteps.streamOf(step);
        var losses = new ShedRowLossFactory(step, context.zone());
        return (input, rows, out) -> {
            var chances = (DoubleColumn) rows.column(column);
            var kept = new int[rows.size()];
            var shed = new int[rows.size()];
            int count = 0;
            for (int row = 0; row < kept.length; row++) {
                kept[count] = row;
                shed[row - count] = row;
                count += isShed(chances, row) ? 0 : 1;
            }
            if (count == kept.length) {
                out.emit(rows);
            } else {
                out.lose(new Losses(stream, losses.of(rows, Arrays.copyOf(shed, kept.length - count)), true));
                out.emit(rows.take(Arrays.copyOf(kept, count)));
            }
        };
    }

    @Override
    public Lineage lineage(Plan step) {
        return new Lineage.Shed(SheddingSteps.chanceOf(step));
    }

    @Override
    public Sharding sharding(Plan step) {
        return new Sharding.InStep();
    }

    @Override
    public String explain(Plan step) {
        return SheddingSteps.isShared(step) ? "for every query" : "for this query";
    }
}
