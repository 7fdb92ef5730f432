package weir.api.io;

import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;

/** Writes rows as bytes, to a stream that it does not close. */
@ConsumerType
public interface Encoder {
    void write(Batch rows) throws IOException;

    /** Passes on all that was written: no more rows are at hand for now. */
    void flush() throws IOException;

    /** Ends the output and flushes it. With no rows, this is where a header is written. */
    void finish() throws IOException;
}
