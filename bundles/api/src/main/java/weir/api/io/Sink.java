package weir.api.io;

import java.io.Closeable;
import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;

/** Takes a query's results. One thread uses it. Closing it gives up whatever was not committed, as far as it can. */
@ConsumerType
public interface Sink extends Closeable {
    void open() throws IOException;

    void write(Batch rows) throws IOException;

    /** Makes all that was written ready to commit. The bytes are enough to commit it, even after a restart. */
    byte[] prepare() throws IOException;

    /** Makes prepared rows final. It may be repeated. */
    void commit(byte[] prepared) throws IOException;
}
