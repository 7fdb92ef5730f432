package weir.functions.time;

import weir.api.data.Type;
import weir.api.time.EventTime;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.OverflowErrors;

/** The instants that a function may give: those that a stream can hold. */
public final class TimestampRangeLimits {
    static final String EXCEEDED = OverflowErrors.of(Type.TIMESTAMP);

    private TimestampRangeLimits() {}

    public static long checked(long millis, ArgumentCursor row) {
        if (millis < -EventTime.LIMIT || millis > EventTime.LIMIT) {
            throw row.failure(EXCEEDED);
        }
        return millis;
    }
}
