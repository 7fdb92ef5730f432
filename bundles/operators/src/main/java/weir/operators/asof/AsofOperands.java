package weir.operators.asof;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.AsofJoin;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.function.Evaluator;
import weir.operators.join.pairs.CompiledJoinCondition;

/**
 * What the condition of an ASOF JOIN makes of one side's rows.
 *
 * @param nulls null if no row has a NULL among them, which would keep it from matching
 */
record AsofOperands(List<Column> keys, Column value, boolean @Nullable [] nulls) {
    /** @param operands as in {@link AsofJoin#operands} */
    static AsofOperands of(List<Evaluator> operands, Batch rows) {
        List<Column> all = Evaluator.evaluateAll(operands, rows);
        return new AsofOperands(
                all.subList(0, all.size() - 1), all.get(all.size() - 1), CompiledJoinCondition.nullKeys(all));
    }

    boolean canMatch(int row) {
        return nulls == null || !nulls[row];
    }
}
