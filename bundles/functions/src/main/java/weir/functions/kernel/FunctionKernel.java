package weir.functions.kernel;

import java.util.List;
import weir.api.data.Column;

/** A function's loop over its arguments. */
@FunctionalInterface
public interface FunctionKernel {
    /** A column of {@code size} rows. The column of a constant that is not NULL may be longer than that. */
    Column apply(List<Column> operands, int size);
}
