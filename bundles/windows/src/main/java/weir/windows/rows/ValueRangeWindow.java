package weir.windows.rows;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.List;
import weir.api.algebra.WindowCall;
import weir.api.bind.Arguments;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;
import weir.api.problem.ScriptException;
import weir.api.window.RowWindow;

/** {@code [RANGE 500 ON odometer]}. A row with no value is never held, and moves nothing. */
public final class ValueRangeWindow implements RowWindow {
    private static final Parameter RANGE =
            Parameter.required("range", Parameter.Kind.NUMBER, "how far from the latest value a row's may be");
    private static final Parameter ON = Parameter.required("on", Parameter.Kind.EXPRESSION, "the value, a number");

    @Override
    public Description describe() {
        return Description.of(
                "value_range", "The rows whose value has stayed within a distance of the latest.", RANGE, ON);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        Type type = arguments.values().expression(ON.name()).type();
        if (!type.isNumber()) {
            throw new ScriptException(
                    arguments.placeOf(ON),
                    "ON needs a number, and this is a " + type + "; CAST it, or name another column");
        }
        if (arguments.values().get(RANGE.name(), Double.class) < 0) {
            throw new ScriptException(arguments.placeOf(RANGE), "a window's range cannot be less than 0");
        }
        return RowWindow.super.bind(arguments, surroundings);
    }

    @Override
    public boolean isStepped(Parameters arguments) {
        return false;
    }

    @Override
    public Policy policy(Parameters arguments) {
        return new WithinDistance(arguments.expression(ON.name()), arguments.get(RANGE.name(), Double.class));
    }

    private record WithinDistance(Expression value, double range) implements Policy {
        @Override
        public void entered(Contents contents) {
            int latest = contents.size() - 1;
            if (contents.isNull(latest, 0)) {
                contents.evictNewest();
            } else if (value.type().kind() == Type.Kind.DECIMAL) {
                BigDecimal exact = decimalAt(contents, latest);
                BigDecimal most = BigDecimal.valueOf(Math.min(range, Double.MAX_VALUE));
                contents.evictOutliers(
                        0, row -> decimalAt(contents, row).subtract(exact).abs().compareTo(most) > 0);
            } else if (value.type() != Type.DOUBLE) {
                long whole = contents.longValue(latest, 0);
                contents.evictOutliers(0, row -> distance(contents.longValue(row, 0), whole) > range);
            } else if (Double.isFinite(contents.doubleValue(latest, 0))) {
                double number = contents.doubleValue(latest, 0);
                contents.evictOutliers(0, row -> Math.abs(contents.doubleValue(row, 0) - number) > range);
            } else {
                contents.evictNewest();
            }
        }

        @Override
        public List<Expression> watched() {
            return List.of(value);
        }

        private static BigDecimal decimalAt(Contents contents, int row) {
            return (BigDecimal) requireNonNull(contents.value(row, 0));
        }

        private static double distance(long one, long other) {
            // Large BIGINTs that are close together would round to the same DOUBLE.
            return Math.abs((one < 0) == (other < 0) ? (double) (one - other) : (double) one - (double) other);
        }
    }
}
