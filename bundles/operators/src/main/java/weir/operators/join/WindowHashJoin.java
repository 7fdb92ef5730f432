package weir.operators.join;

import java.util.List;
import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.operators.relational.WindowBounds;
import weir.operators.relational.WindowComputation;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;

/** Joins all the rows of one window, in the order of the left ones. */
final class WindowHashJoin implements WindowComputation, CompositeState {
    private final CompiledJoinCondition condition;
    private final List<RowBuffer> sides;

    WindowHashJoin(CompiledJoinCondition condition) {
        this.condition = condition;
        sides = List.of(
                new RowBuffer(condition.types(CompiledJoinCondition.LEFT)),
                new RowBuffer(condition.types(CompiledJoinCondition.RIGHT)));
    }

    @Override
    public void add(int input, Batch rows) {
        sides.get(input).add(rows);
    }

    @Override
    public void finish(WindowBounds frame, Output out) {
        var right = new JoinHashTable(
                condition, CompiledJoinCondition.RIGHT, sides.get(CompiledJoinCondition.RIGHT), frame, false);
        for (Batch left : sides.get(CompiledJoinCondition.LEFT).batches()) {
            right.probe(Batch.at(frame.time(), left.columns(), left.size()), out);
        }
        right.giveUnmatched(frame.time(), out);
    }

    @Override
    public List<RowBuffer> parts() {
        return sides;
    }
}
