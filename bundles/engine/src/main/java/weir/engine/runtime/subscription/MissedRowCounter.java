package weir.engine.runtime.subscription;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Has a subscription's queries count the rows that it could not give them. The lock of the stream's log guards it. */
final class MissedRowCounter {
    private final Map<String, Long> untold = new LinkedHashMap<>();
    private @Nullable ObjLongConsumer<String> counter;
    private boolean deferred;

    void countWith(ObjLongConsumer<String> given) {
        counter = given;
        tell();
    }

    void add(long rows, String why) {
        if (rows > 0) {
            untold.merge(why, rows, Long::sum);
            tell();
        }
    }

    /** A checkpoint holds the rows that come while it is taken, so the counts that it saves must not include them. */
    void defer(boolean wanted) {
        deferred = wanted;
        tell();
    }

    private void tell() {
        ObjLongConsumer<String> known = counter;
        if (known != null && !deferred) {
            untold.forEach(known::accept);
            untold.clear();
        }
    }
}
