package weir.operators.relational;

import weir.api.operator.Output;
import weir.api.state.Stateful;

/** Keeps a result up to date as rows are inserted and retracted. */
public interface IncrementalComputation extends Stateful {
    /** Gives the changes of its result, instant by instant. How instants are divided among calls has no effect on them. */
    void apply(ChangesByInstant changes, Output out);

    /** The fault of a step that retracts a row without having inserted it. */
    static IllegalStateException neverInserted() {
        return new IllegalStateException("a row was retracted that had not been inserted");
    }
}
