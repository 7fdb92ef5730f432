package weir.api.io;

import java.io.Closeable;
import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;
import weir.api.plugin.Parameter;

/** Takes a query's results. One thread uses it. Closing it gives up whatever was not committed, as far as it can. */
@ConsumerType
public interface Sink extends Closeable {
    /**
     * The option of a transport that can upsert. If it is given, the engine checks its columns and leaves out the {@code op} column of
     * EMIT CHANGES: a row that is {@linkplain Batch#isRetraction a retraction} then deletes its key. No key comes twice in one batch.
     */
    Parameter KEY =
            Parameter.optional("key", Parameter.Kind.TEXT, "the columns by which a row replaces an earlier one");

    void open() throws IOException;

    /** Opens it to go on after all that another has committed, which was closed because a plug-in was swapped. */
    default void reopen() throws IOException {
        open();
    }

    void write(Batch rows) throws IOException;

    /** Makes all that was written ready to commit. The bytes are enough to commit it, even after a restart. */
    byte[] prepare() throws IOException;

    /** Makes prepared rows final. It may be repeated. */
    void commit(byte[] prepared) throws IOException;
}
