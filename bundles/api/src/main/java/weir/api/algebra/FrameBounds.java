package weir.api.algebra;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.time.EventTime;

/**
 * Where a row's frame starts and ends among the rows of its partition. From one row to the next, neither end moves back.
 *
 * @param counted if not null, only the rows that meet it are in any frame, and only those count for a distance in rows
 * @param before in the order of event time, how much earlier than its row a frame's rows are at most; {@link EventTime#END} if no time tells
 * @param after the same for later rows
 */
public record FrameBounds(Bound start, Bound end, @Nullable Expression counted, long before, long after) {
    /** What tells whether a row is within a bound. */
    public enum Unit {
        UNBOUNDED,
        ROWS,
        /** Runs of rows that are equal in the order. */
        GROUPS,
        /** The value of the order's one key. */
        VALUE
    }

    /**
     * One end of a frame.
     *
     * @param offset how many rows or groups after the row's own it lies, so negative for earlier ones
     * @param value for {@link Unit#VALUE}, the last value that is within it, of the key's type
     */
    public record Bound(Unit unit, long offset, @Nullable Expression value) {
        public static final Bound UNBOUNDED = new Bound(Unit.UNBOUNDED, 0, null);

        public static Bound rows(long offset) {
            return new Bound(Unit.ROWS, offset, null);
        }

        public static Bound groups(long offset) {
            return new Bound(Unit.GROUPS, offset, null);
        }

        public boolean isUnbounded() {
            return unit == Unit.UNBOUNDED;
        }

        private Bound map(UnaryOperator<Expression> change) {
            return value == null ? this : new Bound(unit, offset, change.apply(value));
        }

        private static Bound of(Parameters parameters) {
            return new Bound(
                    Unit.valueOf(parameters.text("unit")),
                    parameters.integer("offset"),
                    parameters.find("value", Expression.class).orElse(null));
        }

        private Parameters parameters() {
            return Parameters.NONE
                    .with("unit", unit.name())
                    .with("offset", offset)
                    .with("value", value);
        }

        @Override
        public String toString() {
            return switch (unit) {
                case UNBOUNDED -> "unbounded";
                case VALUE -> String.valueOf(value);
                case ROWS, GROUPS -> (unit == Unit.ROWS ? "row " : "group ") + (offset > 0 ? "+" : "") + offset;
            };
        }
    }

    /** Bounds of which no time is known. */
    public FrameBounds(Bound start, Bound end) {
        this(start, end, null, EventTime.END, EventTime.END);
    }

    /** Whether neither end depends on the values of the order's keys. */
    public boolean countsRows() {
        return (start.isUnbounded() || start.unit == Unit.ROWS) && (end.isUnbounded() || end.unit == Unit.ROWS);
    }

    public FrameBounds mapExpressions(UnaryOperator<Expression> change) {
        return new FrameBounds(
                start.map(change), end.map(change), counted == null ? null : change.apply(counted), before, after);
    }

    static FrameBounds of(Parameters parameters) {
        return new FrameBounds(
                Bound.of(parameters.get("start", Parameters.class)),
                Bound.of(parameters.get("end", Parameters.class)),
                parameters.find("counted", Expression.class).orElse(null),
                parameters.integer("before"),
                parameters.integer("after"));
    }

    Parameters parameters() {
        return Parameters.NONE
                .with("start", start.parameters())
                .with("end", end.parameters())
                .with("counted", counted)
                .with("before", before)
                .with("after", after);
    }

    @Override
    public String toString() {
        return "from " + start + " to " + end + (counted == null ? "" : " of those where " + counted);
    }
}
