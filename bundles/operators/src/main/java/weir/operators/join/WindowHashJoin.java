package weir.operators.join;

import java.util.List;
import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.api.state.KeyedState;
import weir.operators.join.pairs.CompiledJoinCondition;
import weir.operators.relational.WholeWindowComputation;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillableRows;
import weir.support.rows.CompositeState;

/** Joins all the rows of one window, in the order of the left ones. */
final class WindowHashJoin implements WholeWindowComputation, CompositeState {
    private final CompiledJoinCondition condition;
    private final KeyedState state;
    private final List<SpillableRows> sides;

    WindowHashJoin(CompiledJoinCondition condition, KeyedState state) {
        this.condition = condition;
        this.state = state;
        sides = List.of(
                new SpillableRows(state, condition.types(CompiledJoinCondition.LEFT)),
                new SpillableRows(state, condition.types(CompiledJoinCondition.RIGHT)));
    }

    @Override
    public void add(int input, Batch rows) {
        sides.get(input).add(rows);
    }

    @Override
    public void finish(WindowBounds window, Output out) {
        SpillableRows left = sides.get(CompiledJoinCondition.LEFT);
        SpillableRows right = sides.get(CompiledJoinCondition.RIGHT);
        if (SpillingWindowHashJoin.fit(right, state) || condition.keyTypes.isEmpty()) {
            var hashed = new JoinHashTable(condition, CompiledJoinCondition.RIGHT, right.load(), window, false);
            for (Batch rows : left) {
                hashed.probe(condition.timed(rows, window), out);
            }
            hashed.giveUnmatched(window.time(), out);
        } else {
            spill();
            new SpillingWindowHashJoin(condition, state, window, out).run(left, right);
        }
        sides.forEach(SpillableRows::discard);
    }

    @Override
    public List<SpillableRows> parts() {
        return sides;
    }
}
