package weir.functions.time;

import weir.api.time.EventTime;
import weir.functions.kernel.ArgumentCursor;

/** The instants that a function may give: those that a stream can hold. */
public final class TimestampRangeLimits {
    static final String EXCEEDED = "the result is too far from 1970 for a TIMESTAMP; check the unit of the number";

    private TimestampRangeLimits() {}

    public static long checked(long millis, ArgumentCursor row) {
        if (millis < -EventTime.LIMIT || millis > EventTime.LIMIT) {
            throw row.failure(EXCEEDED);
        }
        return millis;
    }
}
