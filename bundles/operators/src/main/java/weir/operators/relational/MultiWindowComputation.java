package weir.operators.relational;

import weir.api.operator.Output;

/** A computation of one input that can also take many small windows at once. */
public interface MultiWindowComputation extends WholeWindowComputation {
    /** Gives what a new computation for each window would, in turn. It is the only call on this one. */
    void finishAll(ClosedWindowBatch windows, Output out);
}
