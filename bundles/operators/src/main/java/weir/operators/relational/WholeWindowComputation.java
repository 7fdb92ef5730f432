package weir.operators.relational;

import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.api.state.Stateful;

/** Takes all the rows of one window, and then gives its result once. */
public interface WholeWindowComputation extends Stateful {
    void add(int input, Batch rows);

    void finish(WindowBounds frame, Output out);
}
