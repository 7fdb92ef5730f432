package weir.operators.relational;

import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.api.state.Stateful;

/** Keeps a result up to date as rows are inserted and retracted. */
public interface IncrementalComputation extends Stateful {
    /** Gives the changes of its result, instant by instant. How instants are divided among calls has no effect on them. */
    void apply(ChangesByInstant changes, Output out);

    /** Whether it can {@link #preload}. */
    default boolean preloads() {
        return false;
    }

    /**
     * Takes the first input's first rows of its first instant, so that those of a large window need not be held together. Their result comes
     * with the first instant of the next {@link #apply}. It is not asked to spill in between.
     */
    default void preload(Batch rows) {
        throw new UnsupportedOperationException();
    }

    /** Whether {@link #spill} puts all its keys into keyed state, from which a change reads back only its own. */
    default boolean spillsByKey() {
        return false;
    }

    /** Frees what it has in keyed state. It may not be used afterwards. */
    default void discard() {}

    /** The fault of a step that retracts a row without having inserted it. */
    static IllegalStateException neverInserted() {
        return new IllegalStateException("a row was retracted that had not been inserted");
    }
}
