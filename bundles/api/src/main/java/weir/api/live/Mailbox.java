package weir.api.live;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Where a {@link Receiver} puts what it gets. Any thread may call it, and calls take effect in their order. */
@ProviderType
public interface Mailbox {
    /** The connection stands. That holds until {@link Receiver#receive} throws. */
    void connected();

    /**
     * Decodes one message, which holds any number of whole records, and waits for room. One that cannot be decoded becomes a dropped
     * row. If this throws, none of it was taken.
     */
    void deliver(byte[] message, Envelope envelope) throws InterruptedException;

    /** Tells a {@linkplain weir.api.io.Endpoint#isTable table} that the row is gone whose PRIMARY KEY the envelope's metadata give. */
    void remove(Envelope envelope) throws InterruptedException;

    /**
     * Decodes records as their bytes come, until the stream ends, waiting for room as it must. It closes the stream.
     *
     * @return false if it gave up on the stream, for lack of a header, say. That has been recorded as a dropped row
     * @throws IOException if the stream does. The whole records before that have been taken
     */
    boolean deliver(InputStream bytes, Envelope envelope) throws IOException, InterruptedException;

    /**
     * Waits until all that has been delivered would outlast a crash, so that it can be acknowledged. That takes a write to disk,
     * which may serve many messages. With no data folder it returns at once.
     */
    void secure() throws InterruptedException;

    /**
     * Delivers one message and secures it, for a sender that waits for an answer. It does not wait for room on disk.
     *
     * @throws IOException if it cannot be stored for now, as when the disk is full. None of it was taken
     */
    void deliverOrRefuse(byte[] message, Envelope envelope) throws IOException, InterruptedException;

    /** Whether a delivery would be taken without waiting, unless another comes first. */
    boolean hasRoom();

    /**
     * Rows may have been sent that will never be delivered, between the last of a partition and its next. Labels depend on this: say
     * it whenever that cannot be ruled out, and also at a start that is not the start of the data.
     */
    void interrupted(int partition, String reason);

    /** There are now at least so many partitions. Say so before delivering from any, or the first to speak decides the watermark. */
    void partitions(int count);

    /** Whether a partition has more to give than has been delivered. Until this is called, none has. */
    void behind(int partition, boolean behind);

    /** Notes how far all that has been delivered so far reaches. Tell of a gap before the bookmark that passes it. */
    void bookmark(byte[] position);

    /** The latest bookmark, to go on from. It outlasts a lost connection, an update of the transport's bundle, and with a data folder a restart. */
    byte @Nullable [] bookmark();
}
