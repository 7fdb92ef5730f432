package weir.api.io;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.problem.RunException;

/**
 * Gives the records of a stream or a table. One thread at a time uses it. An interrupt asks a finite source to stop waiting; a live one
 * never waits, and takes no notice. Most live transports need only a {@link weir.api.live.Receiver}.
 */
@ConsumerType
public interface Source extends Closeable {
    /** Whether it ends by itself. It is asked before anything is opened. */
    boolean isFinite();

    /**
     * Opens it, after the records that were read when {@link #position} gave these bytes, or with none, at its start.
     *
     * @throws RunException if the input is missing, lacks a column or is ambiguous
     */
    void open(byte @Nullable [] position) throws IOException;

    /**
     * The next records: about {@code most}, or fewer if no more are at hand; null at the end. A live source gives none rather than wait, and is asked again within some hundredths of a second.
     */
    @Nullable
    Records read(int most) throws IOException;

    /** Takes what any thread may run to have a live source asked again at once. It is given before it is opened. */
    default void whenReady(Runnable wake) {}

    /** How far it has been read; null if it cannot go back there. */
    default byte @Nullable [] position() {
        return null;
    }

    /**
     * Whether {@link #position} speaks of all that has been read. If not, a checkpoint reads on, record by record, until it does.
     * Those records must stay valid.
     */
    default boolean isAtPosition() {
        return true;
    }

    /** All before a position is durable, and will not be asked for again. */
    default void acknowledge(byte[] position) throws IOException {}

    /** The share that has been read, from 0 to 1, if that is known. */
    default OptionalDouble progress() {
        return OptionalDouble.empty();
    }

    /** Whether it has partitions, each with a watermark of its own. It is asked before anything is opened. */
    default boolean isPartitioned() {
        return false;
    }

    /** How many partitions are known so far. */
    default int partitions() {
        return 1;
    }

    /** Whether it is connected, and has given all that a partition holds. Only then does silence count as idle. */
    default boolean isCaughtUp(int partition) {
        return true;
    }

    /** Why it is not connected, if it is not. Any thread may ask. */
    default Optional<String> trouble() {
        return Optional.empty();
    }

    /**
     * Asks a live source to take in no more, before a swap of plug-ins closes it.
     *
     * @return whether it holds records that it has taken in. They are then read first, and must stay valid
     */
    default boolean hangUp() throws IOException {
        return false;
    }

    /** Whether each opening with no position gives all its records from the first, so that a table may follow it. It is asked before anything is opened. */
    default boolean givesAllAgain() {
        return isPortable();
    }

    /** Whether another machine could read it, and read it again after a failure, so that it may run on a cluster. */
    default boolean isPortable() {
        return isFinite();
    }

    /**
     * Describes at most so many portions, for readers on a cluster to {@link #confine} themselves to; none if it does not divide. They
     * are whole partitions, or else runs of its records in their order. It is asked of a source that is never opened, and may connect.
     */
    default List<byte[]> divide(int most) throws IOException {
        return List.of();
    }

    /** Has it read only one of those portions, whose partitions it then numbers from 0. It is called before it is opened. */
    default void confine(byte[] portion) {}
}
