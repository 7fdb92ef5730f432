package weir.api.io;

import java.io.IOException;
import java.io.InputStream;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;

/** Writes rows as bytes, to a stream that it does not close. */
@ConsumerType
public interface Encoder {
    void write(Batch rows) throws IOException;

    /** Passes on all that was written: no more rows are at hand for now. */
    void flush() throws IOException;

    /**
     * Whether a file that starts with these bytes has the same columns, so that rows may be added to it. It is asked only in a format
     * with no header.
     */
    default boolean hasSameColumnsAs(InputStream file) throws IOException {
        return false;
    }

    /** Ends the output and flushes it. With no rows, this is where a header is written. */
    void finish() throws IOException;
}
