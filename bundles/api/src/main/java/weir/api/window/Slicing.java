package weir.api.window;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.time.EventTime;
import weir.api.time.Span;

/**
 * Where a time window's edges are. No two windows end together, and one that ends later starts no earlier. They may
 * overlap or leave gaps. Times given to it are within twice {@link EventTime#LIMIT} of zero.
 */
@ConsumerType
public interface Slicing {
    /** Of the windows whose end is after the time, the first. It holds the time unless that is in a gap. */
    Span windowEndingAfter(long time);

    /** A stretch around the time, best the longest, inside which no window starts or ends. */
    Span sliceAt(long time);

    /**
     * How much earlier than its span a window's bounds are shown. It is 1 for a window {@code (start, end]}, which holds
     * the times {@code [start + 1, end + 1)}.
     */
    default long shift() {
        return 0;
    }
}
