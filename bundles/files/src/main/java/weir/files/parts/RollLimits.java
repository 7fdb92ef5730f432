package weir.files.parts;

import java.util.List;
import java.util.Locale;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;

/**
 * When a file is finished, and the next one begun.
 *
 * @param millis by the clock, from its first row
 */
public record RollLimits(long millis, long bytes) {
    public static final Parameter ROLL = Parameter.optional(
            "roll", Parameter.Kind.TEXT, "the time or the size after which a sink starts a new file");

    static final long NO_LIMIT = Long.MAX_VALUE;

    /** With no limit at all, a live query would show no file before it stops. */
    private static final long USUAL_LIVE_MILLIS = 60_000;

    static RollLimits of(Options options, boolean live) {
        if (!options.has(ROLL)) {
            return new RollLimits(live ? USUAL_LIVE_MILLIS : NO_LIMIT, NO_LIMIT);
        }
        long millis = NO_LIMIT;
        long bytes = NO_LIMIT;
        for (String limit : options.list(ROLL)) {
            boolean isSize = limit.toUpperCase(Locale.ROOT).endsWith("B");
            long amount = isSize ? bytesOf(limit, options) : millisOf(limit);
            if (amount <= 0 || (isSize ? bytes : millis) != NO_LIMIT) {
                throw wrong(options);
            }
            bytes = isSize ? amount : bytes;
            millis = isSize ? millis : amount;
        }
        if (options.list(ROLL).isEmpty()) {
            throw wrong(options);
        }
        return new RollLimits(millis, bytes);
    }

    private static long millisOf(String text) {
        return TimeAmount.parse(text)
                .filter(time -> time.unit() != TimeAmount.Unit.TICK)
                .map(TimeAmount::length)
                .orElse(0L);
    }

    private static long bytesOf(String text, Options options) {
        try {
            var entry = new Options.Entry(ROLL.name(), options.place(), text, options.place());
            return new Options(List.of(entry), options.place()).size(ROLL);
        } catch (ScriptException noSize) {
            return 0;
        }
    }

    private static ScriptException wrong(Options options) {
        return options.wrong(ROLL, "a time, a size or both, such as '1 hour', '128 MB' or '1 hour, 128 MB'");
    }
}
