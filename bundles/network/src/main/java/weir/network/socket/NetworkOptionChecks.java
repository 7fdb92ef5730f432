package weir.network.socket;

import java.time.Duration;
import java.util.stream.Stream;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;

/** Reads the options whose kind alone does not say what they may be. */
public final class NetworkOptionChecks {
    private NetworkOptionChecks() {}

    public static int between(Options options, Parameter parameter, int least, int most) {
        long value = options.integer(parameter);
        if (value < least || value > most) {
            throw options.wrong(parameter, "from " + least + " to " + most);
        }
        return (int) value;
    }

    public static Duration timeout(Options options, Parameter parameter) {
        TimeAmount amount = options.duration(parameter);
        Duration length = Duration.ofMillis(amount.length());
        if (amount.unit() == TimeAmount.Unit.TICK || length.isZero() || length.compareTo(Duration.ofDays(1)) > 0) {
            throw options.wrong(parameter, "a duration from '1 ms' to '1 day'");
        }
        return length;
    }

    /** Refuses the options of the other direction, which is "a stream" or "a sink". */
    public static void onlyFor(String other, Options options, Parameter... parameters) {
        for (Options.Entry entry : options.entries()) {
            if (Stream.of(parameters).anyMatch(parameter -> parameter.matches(entry.key()))) {
                throw new ScriptException(entry.keyPlace(), "the option " + entry.key() + " is only for " + other);
            }
        }
    }
}
