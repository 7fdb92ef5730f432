package weir.operators.relational;

import weir.api.data.Batch;
import weir.support.rows.OutputBuffer;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;

/** What the operators of all extents share. */
abstract class RelationalOperator implements Operator, CompositeState {
    final RelationalOperatorFactory hosting;
    RowBuffer table;

    RelationalOperator(RelationalOperatorFactory hosting) {
        this.hosting = hosting;
        table = hosting.newTable();
    }

    /** Takes rows of any input but the table. */
    abstract void take(int input, Batch rows);

    @Override
    public final void accept(int input, Batch rows, Output out) {
        if (input == hosting.table()) {
            table.add(rows);
        } else {
            take(input, rows);
        }
    }

    @Override
    public final void lose(int input, Losses losses, Output out) {
        if (input < hosting.dataInputs()) {
            out.lose(losses);
        }
    }

    /** Inserts the table's rows, if there is one. */
    final void seed(IncrementalComputation standing, OutputBuffer out) {
        if (table.size() > 0) {
            standing.change(hosting.table(), standing.prepare(hosting.table(), table.rows()), 0, table.size(), out);
        }
    }
}
