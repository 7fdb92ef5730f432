package weir.benchmark.workload;

import static weir.benchmark.workload.GeneratedVehicleEvents.MINUTE;
import static weir.benchmark.workload.GeneratedVehicleEvents.SECOND;

import java.util.List;

/** The queries. Each says what it gives to the {@link ResultDigest} for a result row. */
public enum Workload {
    /** Events with a speed above 30: their time, vehicle and speed. */
    Q1("Q1 filter and project"),
    /** For each minute and vehicle: the count and the mean speed. */
    Q2("Q2 tumbling, 10,000 groups"),
    /** For each line, every 10 seconds over the last minute: the count plus the top speed's bits, and the mean speed. */
    Q3("Q3 sliding, 100 groups", MINUTE, 10 * SECOND),
    /** For each minute and depot, which a table gives for the vehicle: the count. */
    Q4("Q4 table join, then tumbling"),
    /** Each two events of one card at different times in one minute: the later one's time and vehicle, and the earlier time. */
    Q5("Q5 self-join in a window"),
    /** As Q2, with the count negated unless it is COMPLETE, and with the means of three metrics added to the speed once, twice and four times. */
    Q6("Q6 Q2, labelled and rated"),
    DISORDER("Q2, 5% out of order"),
    KEYS("Q2, a million keys"),
    SLIDES("Q3, 100 slides long", 100 * SECOND, SECOND),
    /** For each minute and {@link VehicleSpeedFilter} that an event passes: the filter's name, the count and the mean speed. */
    FILTERS("1,000 filtered aggregates"),
    /** As Q3, with so many windows that their delays have percentiles. */
    BRIEF("Q3, tumbling every 1,000 rows", 100, 100),
    /** After each event: its vehicle, and that vehicle's mean speed over the last 5 minutes. */
    MEAN("moving mean", 5 * MINUTE, MINUTE),
    /** Whenever a vehicle's top speed over the last 5 minutes changes: the vehicle and that speed. */
    MAXIMUM("moving maximum", 5 * MINUTE, MINUTE),
    /** After each event: its vehicle, and the mean speed of that vehicle's last {@link #ROWS_BY_KEY} events. */
    LAST_ROWS("row window by key"),
    /** After each event: its line, and the mean of the latest speeds of that line's vehicles. */
    LATEST("latest row by key"),
    /** Fast and slow events are two streams. As Q5, for each slow event and each fast one of its vehicle up to 4 seconds before. */
    BAND("band join", 4 * SECOND, MINUTE);

    public static final int ROWS_BY_KEY = 100;

    private final String title;
    private final long range;
    private final long slide;

    Workload(String title) {
        this(title, MINUTE, MINUTE);
    }

    Workload(String title, long range, long slide) {
        this.title = title;
        this.range = range;
        this.slide = slide;
    }

    public String title() {
        return title;
    }

    public long range() {
        return range;
    }

    public long slide() {
        return slide;
    }

    /** The most milliseconds by which an event comes after a later one. */
    public long slack() {
        return this == DISORDER ? 2 * SECOND : 0;
    }

    /** Whether its results follow each event, and not the end of a window. */
    public boolean isContinuous() {
        return compareTo(MEAN) >= 0;
    }

    /** The names of the streams that it reads. */
    public List<String> streams() {
        return this == BAND ? List.of("fast", "slow") : List.of("events");
    }

    /** Which of its streams has an event with this speed. */
    public int streamOf(double speed) {
        return this == BAND && speed <= 30 ? 1 : 0;
    }

    /** The query whose columns it has. */
    public Workload form() {
        return switch (this) {
            case DISORDER, KEYS, FILTERS -> Q2;
            case SLIDES, BRIEF -> Q3;
            case BAND -> Q5;
            case LAST_ROWS, LATEST -> MEAN;
            default -> this;
        };
    }
}
