package weir.generator;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.time.TimeAmount;
import weir.api.time.Timestamps;

/**
 * What the options ask for. Lengths of time are in milliseconds.
 *
 * @param start empty for the time at which a live stream is opened
 * @param length empty if it is live
 */
record GeneratorOptions(
        GeneratorScenario scenario,
        SeededRandomByKey random,
        int devices,
        long every,
        OptionalLong start,
        OptionalLong length,
        double pace,
        double outages,
        long outageLength,
        long disorder,
        double badValues) {
    static final Parameter ROSTER = Parameter.withDefault(
            "roster", Parameter.Kind.BOOLEAN, "false", "whether to give the devices, and not their reports");

    private static final Parameter SCENARIO =
            Parameter.choice("scenario", List.of("transit", "traffic"), "what the devices are");
    private static final Parameter SEED =
            Parameter.withDefault("seed", Parameter.Kind.INTEGER, "1", "the same seed gives the same rows");
    private static final Parameter DEVICES =
            Parameter.withDefault("devices", Parameter.Kind.INTEGER, "12", "how many there are");
    private static final Parameter EVERY =
            Parameter.withDefault("every", Parameter.Kind.DURATION, "10 seconds", "how often each reports");
    private static final Parameter START =
            Parameter.optional("start", Parameter.Kind.TEXT, "the time of the first reports");
    private static final Parameter LENGTH = Parameter.optional(
            "length", Parameter.Kind.DURATION, "how much time to generate; without it, the stream is live");
    private static final Parameter PACE = Parameter.withDefault(
            "pace", Parameter.Kind.NUMBER, "1", "how many times faster than the clock a live stream runs");
    private static final Parameter OUTAGES = Parameter.withDefault(
            "outages", Parameter.Kind.NUMBER, "0", "the share of the time in which a device's reports are lost");
    private static final Parameter OUTAGE_LENGTH =
            Parameter.withDefault("outage_length", Parameter.Kind.DURATION, "5 minutes", "how long an outage lasts");
    private static final Parameter DISORDER =
            Parameter.withDefault("disorder", Parameter.Kind.DURATION, "0 seconds", "the longest delay of a report");
    private static final Parameter BAD_VALUES = Parameter.withDefault(
            "bad_values", Parameter.Kind.NUMBER, "0", "the share of the reports with an impossible reading");

    static final List<Parameter> PARAMETERS = List.of(
            SCENARIO, ROSTER, SEED, DEVICES, EVERY, START, LENGTH, PACE, OUTAGES, OUTAGE_LENGTH, DISORDER, BAD_VALUES);

    /** Lies in the past, so that a stream that runs faster than the clock has room to. */
    private static final long USUAL_START =
            Instant.parse("2024-05-06T06:00:00Z").toEpochMilli();

    private static final int MOST_DEVICES = 1_000_000;
    private static final long MOST_UNDER_WAY = 2_000_000;

    static GeneratorOptions of(Options options, ZoneId zone) {
        long devices = options.integer(DEVICES);
        if (devices < 1 || devices > MOST_DEVICES) {
            throw options.wrong(DEVICES, "from 1 to " + MOST_DEVICES);
        }
        long every = millis(options, EVERY, 1);
        long disorder = millis(options, DISORDER, 0);
        if (disorder / every > MOST_UNDER_WAY / devices) {
            throw options.wrong(DISORDER, "short enough for at most " + MOST_UNDER_WAY + " reports to be under way");
        }
        double pace = options.number(PACE);
        if (pace <= 0 || Double.isInfinite(pace)) {
            throw options.wrong(PACE, "more than 0");
        }
        if (options.has(LENGTH) && options.has(PACE)) {
            throw new ScriptException(
                    options.placeOf(PACE),
                    "a stream with a length comes as fast as it is read; leave out pace or length");
        }
        var random = new SeededRandomByKey(options.integer(SEED));
        return new GeneratorOptions(
                options.text(SCENARIO).equals("transit")
                        ? new TransitScenario(random, every)
                        : new TrafficScenario(random, every),
                random,
                (int) devices,
                every,
                start(options, zone, options.has(LENGTH) || pace != 1),
                options.has(LENGTH) ? OptionalLong.of(millis(options, LENGTH, 0)) : OptionalLong.empty(),
                pace,
                share(options, OUTAGES),
                millis(options, OUTAGE_LENGTH, 1),
                disorder,
                share(options, BAD_VALUES));
    }

    /** Empty if an outage takes it. Each device's time is cut into stretches of an outage's length, and some are lost whole. */
    Optional<GeneratedDeviceReport> report(int device, long beat) {
        long elapsed = beat * every;
        long stretch = (elapsed + (long) (outageLength * random.roll("phase", device, 0))) / outageLength;
        if (random.roll("outage", device, stretch) < outages) {
            return Optional.empty();
        }
        long delay = (long) (disorder * random.roll("delay", device, beat));
        return Optional.of(new GeneratedDeviceReport(
                device, beat, elapsed, elapsed + delay, random.roll("faulty", device, beat) < badValues));
    }

    private static OptionalLong start(Options options, ZoneId zone, boolean isOffTheClock) {
        if (!options.has(START)) {
            return isOffTheClock ? OptionalLong.of(USUAL_START) : OptionalLong.empty();
        }
        return OptionalLong.of(Timestamps.parse(options.text(START), zone)
                .orElseThrow(() -> options.wrong(START, "a time, such as '2024-05-06 06:00'")));
    }

    private static long millis(Options options, Parameter parameter, long least) {
        TimeAmount amount = options.duration(parameter);
        if (amount.length() < least || (amount.unit() == TimeAmount.Unit.TICK && amount.amount() > 0)) {
            throw options.wrong(parameter, "a duration with a unit" + (least > 0 ? ", and more than 0" : ""));
        }
        return amount.length();
    }

    private static double share(Options options, Parameter parameter) {
        double share = options.number(parameter);
        if (share < 0 || share > 1) {
            throw options.wrong(parameter, "from 0 to 1");
        }
        return share;
    }
}
