package weir.functions.time;

import weir.api.time.EventTime;
import weir.functions.kernel.Row;

/** The instants that a function may give: those that a stream can hold. */
public final class TimeRange {
    static final String EXCEEDED = "the result is too far from 1970 for a TIMESTAMP; check the unit of the number";

    private TimeRange() {}

    public static long checked(long millis, Row row) {
        if (millis < -EventTime.LIMIT || millis > EventTime.LIMIT) {
            throw row.failure(EXCEEDED);
        }
        return millis;
    }
}
