package weir.functions.kernel;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.List;
import weir.api.data.BooleanColumn;
import weir.api.data.BytesColumn;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.problem.RunException;

/** A cursor on a call's arguments, which reads them without boxing. */
public final class ArgumentCursor {
    private final FunctionCallSite site;
    private final List<Column> operands;
    private int position;

    private ArgumentCursor(FunctionCallSite site, List<Column> operands) {
        this.site = site;
        this.operands = operands;
    }

    static Column applyToEach(RowAtATimeFunction function, FunctionCallSite site, List<Column> operands, int size) {
        var results = new ColumnBuilder(site.call().type(), size);
        boolean[] nulls = NullMaskOperations.inAny(operands);
        for (var row = new ArgumentCursor(site, operands); row.position < size; row.position++) {
            if (NullMaskOperations.at(nulls, row.position)) {
                results.addNull();
            } else {
                function.apply(row, results);
            }
        }
        return results.build();
    }

    public boolean has(int argument) {
        return argument < operands.size();
    }

    public Type type(int argument) {
        return operands.get(argument).type();
    }

    public boolean getBoolean(int argument) {
        return ((BooleanColumn) operands.get(argument)).get(position);
    }

    public long getLong(int argument) {
        return ((LongColumn) operands.get(argument)).get(position);
    }

    public double getDouble(int argument) {
        return ((DoubleColumn) operands.get(argument)).get(position);
    }

    /** A BIGINT or a DECIMAL. */
    public BigDecimal getExact(int argument) {
        return operands.get(argument).value(position) instanceof BigDecimal number
                ? number
                : BigDecimal.valueOf(getLong(argument));
    }

    public String getString(int argument) {
        return requireNonNull(((StringColumn) operands.get(argument)).get(position));
    }

    /** The array must not be changed. */
    public byte[] getBytes(int argument) {
        return requireNonNull(((BytesColumn) operands.get(argument)).value(position))
                .array();
    }

    /** An argument of any type, as a cast to STRING spells it. */
    public String spell(int argument) {
        return ValueToTextConverter.of(operands.get(argument), position, site.zone());
    }

    public RunException failure(String problem) {
        return site.failure(problem, operands, position);
    }
}
