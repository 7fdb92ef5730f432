package weir.operators.relational;

import weir.api.data.Batch;
import weir.api.state.Stateful;
import weir.support.rows.OutputBuffer;

/** Keeps a result up to date as rows are inserted and retracted. It is never saved between a change and settling. */
public interface IncrementalComputation extends Stateful {
    /** Computes what {@link #change} needs, for many rows at once. Each row keeps its time and sign. */
    default Batch prepare(int input, Batch rows) {
        return rows;
    }

    /** Takes some of the prepared rows, from one index up to another. */
    void change(int input, Batch prepared, int from, int to, OutputBuffer out);

    /** All the changes of an instant or a revision have come: it gives what it has not yet given. */
    void settle(OutputBuffer out);

    /** The fault of a step that retracts a row without having inserted it. */
    static IllegalStateException neverInserted() {
        return new IllegalStateException("a row was retracted that had not been inserted");
    }
}
