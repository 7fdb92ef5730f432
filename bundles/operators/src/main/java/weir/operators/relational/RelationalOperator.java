package weir.operators.relational;

import java.util.ArrayList;
import java.util.List;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.operators.state.SpillConstants;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;

/** What the operators of all extents share. */
abstract class RelationalOperator implements Operator, CompositeState {
    final RelationalOperatorFactory factory;
    RowBuffer table;

    RelationalOperator(RelationalOperatorFactory factory) {
        this.factory = factory;
        table = factory.newTable();
    }

    /** Takes rows of any input but the table. */
    abstract void take(int input, Batch rows);

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (input == factory.table()) {
            table.add(rows);
        } else {
            take(input, rows);
        }
    }

    @Override
    public final void lose(int input, Losses losses, Output out) {
        if (input < factory.dataInputs()) {
            out.lose(losses);
        }
    }

    @Override
    public final int stateVersion() {
        return SpillConstants.STATE_VERSION;
    }

    /** Each input's rows. The table has rows only for a computation that has yet to be given them. */
    final List<Batch> withTable(List<Batch> rows, boolean first) {
        if (!first || table.size() == 0) {
            return rows;
        }
        var all = new ArrayList<>(rows);
        all.set(factory.table(), table.rows());
        return all;
    }
}
