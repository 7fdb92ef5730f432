package weir.api.io;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Column;

/** The entry point of a source that a program feeds. Any thread may call it, and a call waits while the stream is behind. */
@ProviderType
public interface Inlet {
    /**
     * Gives rows as one column for each that the stream declares and does not compute.
     *
     * @throws IllegalArgumentException if the columns do not fit the stream
     * @throws IllegalStateException if the stream has ended, its queries have stopped, or the disk is full. No row was taken then
     */
    void push(List<? extends Column> columns) throws InterruptedException;

    /** Gives one row of boxed values: a Long for a BIGINT or a TIMESTAMP, which may also be an Instant. An INTERVAL may be a Duration, BYTES a byte array and a DECIMAL any Number that fits. An ARRAY and a ROW are a List, and a MAP is a Map; they are copied. Rows that come faster than they are read are gathered into batches, and none waits for the next. */
    void pushRow(@Nullable Object... values) throws InterruptedException;

    /** Promises that no later row has an earlier time, which closes the windows that end by then. */
    void advance(long watermark) throws InterruptedException;

    /** Ends the stream, which closes its windows. */
    void end() throws InterruptedException;
}
