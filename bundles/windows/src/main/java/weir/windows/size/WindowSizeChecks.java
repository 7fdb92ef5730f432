package weir.windows.size;

import weir.api.bind.Arguments;
import weir.api.plan.Parameters;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;

/** The checks that windows make of their lengths and counts. */
public final class WindowSizeChecks {
    public static final Parameter MAX_OVERLAP = Parameter.withDefault(
            "max_window_overlap", Parameter.Kind.INTEGER, "100000", "the most windows that one row may be in");

    private WindowSizeChecks() {}

    /** A duration in milliseconds or ticks, or a count, which must be more than zero. */
    public static long positive(Arguments arguments, Parameter parameter) {
        Object value = arguments.values().get(parameter.name(), Object.class);
        long size = value instanceof TimeAmount amount ? amount.length() : (Long) value;
        if (size <= 0) {
            throw new ScriptException(
                    arguments.placeOf(parameter), "a window's " + parameter.name() + " must be more than 0");
        }
        return size;
    }

    /** Checks a duration that is counted from a row's own time, where no calendar says how long a month is. */
    public static void requireFixed(Arguments arguments, Parameter parameter) {
        positive(arguments, parameter);
        if (duration(arguments.values(), parameter).unit() == TimeAmount.Unit.MONTH) {
            throw new ScriptException(
                    arguments.placeOf(parameter),
                    "months differ in length, so this " + parameter.name() + " cannot be in months; give it in days");
        }
    }

    /** Checks a window's whole length and its step, and refuses a step so short that the work would never end. */
    public static void requireModestOverlap(
            Arguments arguments, Parameter whole, Parameter step, Surroundings surroundings) {
        long overlap = positive(arguments, whole) / positive(arguments, step);
        long most = surroundings.settings().integer(MAX_OVERLAP);
        if (overlap > most) {
            throw new ScriptException(
                    arguments.placeOf(step),
                    "each row would be in " + overlap + " windows, and " + MAX_OVERLAP.name() + " allows " + most
                            + "; use a longer " + step.name() + ", or raise the setting");
        }
    }

    public static TimeAmount duration(Parameters arguments, Parameter parameter) {
        return arguments.get(parameter.name(), TimeAmount.class);
    }
}
