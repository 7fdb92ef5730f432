package weir.operators.extent;

import weir.api.data.Batch;
import weir.api.held.Outbox;
import weir.api.held.Parts;
import weir.api.held.Pile;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;

/** What the operators of all extents share. */
abstract class Host implements Operator, Parts {
    final Hosting hosting;
    Pile table;

    Host(Hosting hosting) {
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
    final void seed(Standing standing, Outbox out) {
        if (table.size() > 0) {
            standing.change(hosting.table(), standing.prepare(hosting.table(), table.rows()), 0, table.size(), out);
        }
    }
}
