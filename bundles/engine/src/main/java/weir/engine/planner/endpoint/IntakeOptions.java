package weir.engine.planner.endpoint;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;
import weir.engine.planner.interval.DurationUnitCheck;

/** The options of a stream or a table that intake reads, whatever its transport. */
public final class IntakeOptions {
    public static final Parameter ON_ERROR = Parameter.choice(
            "on_error", List.of("drop", "null", "fail"), "what becomes of a row with a cell that cannot be read");
    public static final Parameter ON_TABLE_ERROR = Parameter.choice(
            "on_error", List.of("fail", "null"), "what becomes of a row with a cell that cannot be read");
    public static final Parameter MAX_AHEAD =
            Parameter.optional("max_ahead", Parameter.Kind.DURATION, "how far past the clock a row's time may be");
    public static final Parameter UNIQUE =
            Parameter.optional("unique", Parameter.Kind.TEXT, "the columns that tell a row from its repeats");
    public static final Parameter UNIQUE_WITHIN = Parameter.optional(
            "unique_within", Parameter.Kind.DURATION, "how far apart in time repeats are looked for");

    public static final Parameter IDLE = Parameter.optional(
            "idle", Parameter.Kind.DURATION, "the silence after which the watermark follows the clock");
    public static final Parameter HEARTBEAT = Parameter.optional(
            "heartbeat", Parameter.Kind.TEXT, "a condition for the rows that only move the watermark");
    public static final Parameter DELETED = Parameter.optional(
            "deleted", Parameter.Kind.TEXT, "a condition for the rows that only remove the one with their PRIMARY KEY");
    public static final Parameter REFRESH = Parameter.optional(
            "refresh", Parameter.Kind.DURATION, "how often the table is read again while live queries run");

    public static final Parameter KEEP = Parameter.optional(
            "keep", Parameter.Kind.TEXT, "how long a data folder keeps the rows of a live stream, or 'none'");

    /** As {@link #keepOf}. */
    public static final long KEEP_NOTHING = -1;

    public static final long KEEP_OPEN_WINDOWS = 0;

    static final List<Parameter> OF_TABLES = List.of(ON_TABLE_ERROR, REFRESH, DELETED);
    static final List<Parameter> OF_STREAMS =
            List.of(ON_ERROR, MAX_AHEAD, UNIQUE, UNIQUE_WITHIN, IDLE, HEARTBEAT, DELETED, KEEP);

    private IntakeOptions() {}

    /**
     * Refuses the options of a stream that do not suit its columns or its time.
     *
     * @param time the column of ORDER BY
     */
    public static void check(Options options, Schema schema, @Nullable Field time, boolean finite) {
        boolean logicalTime = time != null && time.type() == Type.BIGINT;
        for (Parameter byClock : List.of(MAX_AHEAD, IDLE)) {
            if (options.has(byClock) && (time == null || logicalTime)) {
                throw new ScriptException(
                        options.placeOf(byClock),
                        byClock.name()
                                + " compares a row's time with the clock, so it needs ORDER BY a TIMESTAMP; leave it out");
            }
            if (options.has(byClock)) {
                DurationUnitCheck.requireSameClock(options.duration(byClock), false, options.placeOf(byClock));
            }
        }
        if (keepOf(options) > 0) {
            DurationUnitCheck.requireSameClock(options.duration(KEEP), logicalTime, options.placeOf(KEEP));
        }
        if (options.has(IDLE) && finite) {
            throw new ScriptException(
                    options.placeOf(IDLE), "idle is for live streams, and this one ends by itself; leave it out");
        }
        if (uniqueColumns(options, schema).isEmpty() && (options.has(UNIQUE) || options.has(UNIQUE_WITHIN))) {
            throw new ScriptException(
                    options.placeOf(options.has(UNIQUE) ? UNIQUE : UNIQUE_WITHIN),
                    "name the columns that tell a row from its repeats, as in unique = 'device, seq'");
        }
        if (options.has(UNIQUE_WITHIN)) {
            DurationUnitCheck.requireSameClock(
                    options.duration(UNIQUE_WITHIN), logicalTime, options.placeOf(UNIQUE_WITHIN));
        } else if (options.has(UNIQUE) && time == null) {
            throw new ScriptException(
                    options.placeOf(UNIQUE),
                    "with no ORDER BY, a repeat arrives at another time than its row; add unique_within, such as '1 hour'");
        }
    }

    public static List<String> uniqueColumns(Options options, Schema schema) {
        return options.list(UNIQUE).stream()
                .map(name -> schema.find(name)
                        .orElseThrow(
                                () -> ScriptException.unknown(options.placeOf(UNIQUE), "column", name, schema.names()))
                        .name())
                .toList();
    }

    /** The milliseconds between two readings of a table, if it is read more than once. */
    public static OptionalLong refreshOf(Options options) {
        if (!options.has(REFRESH)) {
            return OptionalLong.empty();
        }
        TimeAmount period = options.duration(REFRESH);
        if (period.unit() == TimeAmount.Unit.TICK || period.amount() == 0) {
            throw options.wrong(REFRESH, "a length of time, such as '1 minute'");
        }
        return OptionalLong.of(period.length());
    }

    /** How far behind its watermark a stream is kept, or {@link #KEEP_NOTHING} or {@link #KEEP_OPEN_WINDOWS}. */
    public static long keepOf(Options options) {
        if (!options.has(KEEP)) {
            return KEEP_OPEN_WINDOWS;
        }
        return options.text(KEEP).equalsIgnoreCase("none")
                ? KEEP_NOTHING
                : TimeAmount.parse(options.text(KEEP))
                        .filter(length -> length.amount() > 0)
                        .orElseThrow(() -> options.wrong(KEEP, "a duration, such as '30 days', or 'none'"))
                        .length();
    }

    /** A stream's other options, which are its transport's and its format's. */
    public static Map<String, String> ofTransport(Options options) {
        Map<String, String> others = options.toMap();
        OF_STREAMS.forEach(own -> others.remove(own.name()));
        return others;
    }
}
