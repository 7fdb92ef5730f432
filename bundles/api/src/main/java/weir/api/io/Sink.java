package weir.api.io;

import java.io.Closeable;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.UUID;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;
import weir.api.plugin.Parameter;

/**
 * Takes a query's results. One thread at a time uses it. Closing it gives up whatever was not committed, as far as it can.
 *
 * <p>If it throws an IOException or a RunException, a finite query fails. A live query closes it, waits, and has a new one
 * {@linkplain #recover recover}.
 */
@ConsumerType
public interface Sink extends Closeable {
    /**
     * The option of a transport that can upsert. If it is given, the engine checks its columns and leaves out the {@code op} column of
     * EMIT CHANGES: a row that is {@linkplain Batch#isRetraction a retraction} then deletes its key. No key comes twice in one batch.
     */
    Parameter KEY =
            Parameter.optional("key", Parameter.Kind.TEXT, "the columns by which a row replaces an earlier one");

    /**
     * Throws if it is plain that it may not be opened, and changes nothing. The submitter of a job asks, since on a cluster no sink has
     * all the sources beside it. Meanwhile, the job's finite sources have been {@linkplain Source#divide divided}, and are not yet closed.
     */
    default void check() throws IOException {}

    /** Opens it to write from the start, once, before any rows. */
    void open() throws IOException;

    /** Opens it to go on after whatever is there, which may have other columns. A live query never asks for {@link #open}. */
    default void reopen() throws IOException {
        open();
    }

    /**
     * Opens it after a crash or a failure, for a live query or in a {@linkplain Endpoint#isDurable durable} session. The same rows as before will be
     * written again, with the commits in the same places. To have each row once, it either takes back what was committed
     * since, or says how many of those commits to leave out.
     *
     * @param prepared what {@link #prepare} gave for some commit that was made, or for no rows, right after it was opened
     * @return how many later commits stand
     */
    default int recover(byte[] prepared) throws IOException {
        reopen();
        return 0;
    }

    /** Like {@link #recover}, when no later commit was begun. Whatever has been added since is another writer's. */
    default void resume(byte[] prepared) throws IOException {
        var unused = recover(prepared);
    }

    /**
     * Like {@link #recover}, in the place of a sink of this transport with other options, which cannot be reached to ask how many of
     * its commits stand. This one may know, if it leads to the same server.
     */
    default int takeOver(byte[] prepared) throws IOException {
        reopen();
        return 0;
    }

    /**
     * Takes rows of the schema that it was made for. They need not show before they are committed.
     *
     * @throws RefusedRowException if one of them can never be written
     */
    void write(Batch rows) throws IOException;

    /** @param id is the same whenever these very rows are written again, even after a crash, and differs for all others */
    default void write(Batch rows, UUID id) throws IOException {
        write(rows);
    }

    /** Whether each write has a price of its own, so that the results which wait for it are better joined into one batch. */
    default boolean prefersLargeBatches() {
        return false;
    }

    /**
     * If each write is final once it returns, with no commit, then how many rows the sink sends at once. A query that may have to
     * write rows again gives it no more than that in a batch, and so knows which have arrived.
     */
    default OptionalInt rowsPerRequest() {
        return OptionalInt.empty();
    }

    /** Makes all that was written ready to commit. The bytes tell where the sink will then stand, and hold no secret. */
    byte[] prepare() throws IOException;

    /** Makes prepared rows final. It may be repeated. */
    void commit(byte[] prepared) throws IOException;

    /** Whether several of it may write at once, each some of the rows. If not, a cluster gathers the rows in one task. */
    default boolean isDivisible() {
        return false;
    }
}
