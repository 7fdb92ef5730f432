package weir.engine.runtime.live;

import java.util.function.Supplier;
import weir.api.time.EventTime;

/** A source whose records wait in the process before they are read. */
public interface BufferingSource {
    /** When the oldest of the records that were last read came in, by {@link System#nanoTime}. */
    long lastArrival();

    /** When the newest of them came in, by the session's clock; {@link weir.api.time.EventTime#END} if that is not known. */
    default long lastReceived() {
        return EventTime.END;
    }

    /**
     * Has senders turned away while there is no room on disk. It is called before the source is opened.
     *
     * @param refusal gives the reason, or else the empty text
     */
    void refuseWhile(Supplier<String> refusal);

    default boolean hasJournal() {
        return false;
    }
}
