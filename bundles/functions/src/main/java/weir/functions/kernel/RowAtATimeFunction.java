package weir.functions.kernel;

import weir.api.data.ColumnBuilder;

/** A function of one row, none of whose arguments is NULL. */
@FunctionalInterface
public interface RowAtATimeFunction {
    /** Adds exactly one value to the results. */
    void apply(ArgumentCursor row, ColumnBuilder results);
}
