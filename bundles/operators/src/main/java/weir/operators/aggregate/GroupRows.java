package weir.operators.aggregate;

import weir.api.data.Batch;
import weir.api.state.Stateful;
import weir.support.rows.BoxedRow;

/** The rows of one standing group, as far as its measures need them. */
interface GroupRows extends Stateful {
    void change(Batch rows, int row);

    boolean isEmpty();

    /** The measures of the rows that stand. */
    BoxedRow measures();
}
