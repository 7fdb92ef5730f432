package weir.windows.rows;

import static java.util.Objects.requireNonNull;

import weir.api.algebra.WindowCall;
import weir.api.bind.Arguments;
import weir.api.data.Type;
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
        if (!type.isNumeric()) {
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
        double range = arguments.get(RANGE.name(), Double.class);
        return new RowValuePolicy(arguments.expression(ON.name()), (contents, value) -> {
            int entered = contents.size() - 1;
            if (value instanceof Number latest && Double.isFinite(latest.doubleValue())) {
                contents.evictIf(row -> distance((Number) requireNonNull(contents.value(row, 0)), latest) > range);
            } else {
                contents.evictIf(row -> row == entered);
            }
        });
    }

    private static double distance(Number one, Number other) {
        // Large BIGINTs that are close together would round to the same DOUBLE.
        boolean exact = one instanceof Long && (one.longValue() < 0) == (other.longValue() < 0);
        return Math.abs(
                exact ? (double) (one.longValue() - other.longValue()) : one.doubleValue() - other.doubleValue());
    }
}
