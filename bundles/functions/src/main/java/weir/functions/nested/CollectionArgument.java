package weir.functions.nested;

import java.util.function.Function;
import weir.api.data.ArrayColumn;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.RowColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.plan.Expression;
import weir.functions.kernel.FunctionCallSite;

/** The arrays or maps that an argument has for a batch. A constant is held once, and not for each row. */
record CollectionArgument(ArrayColumn column, boolean constant) {

    static Function<Batch, CollectionArgument> at(FunctionCallSite site, int argument) {
        if (site.call().arguments().get(argument) instanceof Expression.Literal literal) {
            var once = new CollectionArgument((ArrayColumn) Column.repeat(literal.type(), literal.value(), 1), true);
            return rows -> once;
        }
        Evaluator evaluator = site.arguments().get(argument);
        return rows -> new CollectionArgument((ArrayColumn) evaluator.evaluate(rows), false);
    }

    boolean isNull(int row) {
        return column.isNull(constant ? 0 : row);
    }

    int start(int row) {
        return column.offsets()[constant ? 0 : row];
    }

    int end(int row) {
        return column.offsets()[constant ? 1 : row + 1];
    }

    /** An array's elements, or a map's keys. */
    Column keys() {
        return column.type() instanceof Type.MapOf
                ? ((RowColumn) column.elements()).fields().get(0)
                : column.elements();
    }

    /** An array's elements, or a map's values. */
    Column values() {
        return column.type() instanceof Type.MapOf
                ? ((RowColumn) column.elements()).fields().get(1)
                : column.elements();
    }

    /** The position of the first of a row's {@link #keys} that is not distinct from that row of a column, or -1. */
    int find(int row, Column wanted) {
        Column keys = keys();
        for (int at = start(row), end = end(row); at < end; at++) {
            if (keys.compare(at, wanted, row) == 0) {
                return at;
            }
        }
        return -1;
    }
}
