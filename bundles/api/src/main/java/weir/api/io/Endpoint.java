package weir.api.io;

import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.live.Attempt;
import weir.api.live.Receiver;
import weir.api.plugin.Options;
import weir.api.plugin.Surroundings;
import weir.api.syntax.ColumnDefinition;

/** A stream, a table or a sink, as its transport and its format see it. */
@ProviderType
public interface Endpoint extends Surroundings {
    /** That of the stream, the table or the sink. */
    String name();

    /** All of its options, with variables filled in. The engine refuses those that nobody involved has declared. */
    Options options();

    /** Whether its session has a data folder, or it is on a cluster, so that it may have to go on after a crash. */
    default boolean isDurable() {
        return false;
    }

    /** Whether it is a table, for which only the last row of each key counts if its source does not end. */
    default boolean isTable() {
        return false;
    }

    /** Whether it is the sink of a live query, which commits soon after it writes, and goes on after a {@link RefusedRowException}. */
    default boolean isLiveSink() {
        return false;
    }

    /**
     * For a sink that is about to commit: if it fails or crashes before the commit returns, {@link Sink#recover} gets these bytes. With
     * a data folder, that takes a checkpoint. On a cluster it does nothing.
     *
     * @throws InterruptedIOException if the query is stopped first
     */
    default void remember(byte[] prepared) throws InterruptedIOException {}

    /** Whether it is for a query that only looks on, and so must take nothing that others would then lack. */
    default boolean looksOn() {
        return false;
    }

    /** What its paths are relative to. */
    Path folder();

    /** The format that the {@code format} option names, or else the one for this file name's extension, or else CSV. */
    Format format(String fileName);

    /**
     * The source for a receiver. Its format is the one that {@link #format} gives for the file name.
     *
     * @param offered the metadata that its envelopes hold, by name in lower case
     */
    Source receiving(
            String fileName, List<ColumnDefinition.Read> columns, Map<String, Type> offered, Receiver receiver);

    /** Some rows as one whole message, in the format that {@link #format} gives for the file name. With no rows, it checks the options. */
    byte[] encode(String fileName, Schema schema, Batch rows);

    /**
     * Runs an attempt until it succeeds, with growing pauses. Meanwhile its failure shows in the query's status.
     *
     * @throws InterruptedIOException if the query is stopped first
     */
    void persist(Attempt attempt) throws InterruptedIOException;
}
