package weir.formats.time;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import weir.api.data.ArrayColumn;
import weir.api.data.Type;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.formats.text.CellBytes;

/** A way of writing instants. */
public interface TimeFormat {
    long UNREADABLE = Long.MIN_VALUE;

    /** The instant in a trimmed cell, or {@link #UNREADABLE}. */
    long read(CellBytes cell, LocalTimeResolver clock);

    /** What is wrong with a cell that it cannot read, as the words that follow the value. */
    String complaint();

    /**
     * Makes formats that read some of what this one does, just as it does, and depend on no earlier value.
     *
     * @param steady whether the clock is {@link LocalTimeResolver#isSteady steady}. If not, they never ask it
     */
    default Optional<Supplier<TimeFormat>> plainPart(boolean steady) {
        return Optional.empty();
    }

    private static boolean holdsTimes(Type type) {
        return type instanceof Type.RowOf row
                ? row.schema().types().stream().anyMatch(TimeFormat::holdsTimes)
                : type.isNested() ? holdsTimes(ArrayColumn.elementType(type)) : type == Type.TIMESTAMP;
    }

    /** What a column's FORMAT names, also for the times within a nested value. */
    static Optional<TimeFormat> declaredFor(ColumnDefinition.Read column) {
        String format = column.format();
        if (format == null) {
            return Optional.empty();
        }
        if (!holdsTimes(column.type())) {
            throw new ScriptException(
                    column.name().place(), "FORMAT is for a TIMESTAMP or a DATE, not a " + column.type());
        }
        return Optional.of(
                switch (format.toLowerCase(Locale.ROOT)) {
                    case "epoch_s" -> EpochTimeFormat.SECONDS;
                    case "epoch_ms" -> EpochTimeFormat.MILLISECONDS;
                    case "epoch_us" -> EpochTimeFormat.MICROSECONDS;
                    case "epoch_ns" -> EpochTimeFormat.NANOSECONDS;
                    default -> new PatternTimeFormat(format, column.name().place());
                });
    }
}
