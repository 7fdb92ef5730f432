package weir.engine.runtime.output;

import java.io.IOException;
import weir.api.data.Batch;
import weir.api.engine.Query;

/** One of the places where a query's rows go. */
public interface QueryOutput {
    /** What a message calls it. */
    String title();

    /** Opens it, or changes it over to the plug-ins that are now on offer. */
    default void swapPlugins() throws IOException {}

    default void changed(Query.Status status) {}

    void write(Batch rows) throws IOException;

    /** The query is between two batches of its input, and has given all its results before a watermark. */
    default void settle(long watermark) {}

    /** @param lasting whether the lull may be long */
    void idle(boolean lasting) throws IOException;

    /** The query has ended or was stopped, so what was written stands. */
    default void finish() throws IOException {}

    /** The last call, however the query fared. */
    void close(Query.Status status) throws IOException;
}
