package weir.engine.runtime.live;

import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.io.Records;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.problem.RunException;

/** Takes what a receiver delivers, on the receiver's threads: it decodes each message and queues it, through the journal if there is one. */
final class ReceiverDeliveryHandler implements Mailbox {
    private final MessageDecoder messages;
    private final ReceiverQueue queue;
    private final @Nullable ReceiverJournal journal;
    private final Clock clock;
    private final Runnable onConnected;
    private final Consumer<ReceiverOffset> onTaken;
    private final Set<Integer> behind = ConcurrentHashMap.newKeySet();
    private volatile Runnable wake = () -> {};
    private volatile Supplier<String> refusal = () -> "";
    private volatile int partitions;
    private volatile boolean connected;
    private volatile byte @Nullable [] bookmark;

    /** @param onTaken gets a bookmark when intake has had all that came before it */
    ReceiverDeliveryHandler(
            MessageDecoder messages,
            ReceiverQueue queue,
            @Nullable ReceiverJournal journal,
            Clock clock,
            Runnable onConnected,
            Consumer<ReceiverOffset> onTaken) {
        this.messages = messages;
        this.queue = queue;
        this.journal = journal;
        this.clock = clock;
        this.onConnected = onConnected;
        this.onTaken = onTaken;
    }

    void startAt(ReceiverOffset offset) {
        bookmark = offset.bookmark();
    }

    void whenReady(Runnable onNews) {
        wake = onNews;
    }

    void wake() {
        wake.run();
    }

    /** As {@link BufferingSource#refuseWhile}. */
    void refuseWhile(Supplier<String> reason) {
        refusal = reason;
    }

    int partitions() {
        return partitions;
    }

    boolean isCaughtUp(int partition) {
        return connected && !queue.holds(partition) && !behind.contains(partition);
    }

    boolean isConnected() {
        return connected;
    }

    void disconnected() {
        connected = false;
    }

    @Override
    public void connected() {
        connected = true;
        onConnected.run();
    }

    @Override
    public void deliver(byte[] message, Envelope envelope) throws InterruptedException {
        add(messages.decode(message, envelope));
    }

    @Override
    public void remove(Envelope envelope) throws InterruptedException {
        add(List.of(messages.broken(1, Records.Flaw.REMOVAL, "", envelope)));
    }

    @Override
    public boolean deliver(InputStream bytes, Envelope envelope) throws IOException, InterruptedException {
        try {
            messages.decode(bytes, envelope, records -> add(List.of(records)));
            return true;
        } catch (RunException undecodable) {
            add(List.of(messages.broken(undecodable, "", envelope)));
            return false;
        }
    }

    private void add(List<Records> records) throws InterruptedException {
        if (journal == null) {
            queue.addWhenRoom(records, clock.millis());
        } else {
            queue.awaitRoom();
            journal.add(records);
        }
        wake();
    }

    @Override
    public void deliverOrRefuse(byte[] message, Envelope envelope) throws IOException, InterruptedException {
        do {
            String why = refusal.get();
            if (!why.isEmpty()) {
                throw new IOException(why);
            }
        } while (journal != null && !journal.awaitFindable());
        if (journal == null) {
            deliver(message, envelope);
            return;
        }
        List<Records> records = messages.decode(message, envelope);
        queue.awaitRoom();
        journal.addOrRefuse(records);
        wake();
        secure();
    }

    @Override
    public void secure() throws InterruptedException {
        if (journal != null) {
            journal.secure();
        }
    }

    @Override
    public boolean hasRoom() {
        return queue.hasRoom();
    }

    @Override
    public void interrupted(int partition, String reason) {
        try {
            if (journal == null) {
                queue.addInterruption(partition, reason);
            } else {
                journal.interrupt(reason);
            }
        } catch (InterruptedException closing) {
            // The next start tells of an interruption anyway.
            Thread.currentThread().interrupt();
        }
        wake();
    }

    @Override
    public void partitions(int count) {
        partitions = count;
    }

    @Override
    public void behind(int partition, boolean isBehind) {
        // Falling behind counts at once, and catching up only after what has been queued.
        if (isBehind) {
            behind.add(partition);
        }
        queue.addEffect(() -> {
            if (isBehind) {
                behind.add(partition);
            } else {
                behind.remove(partition);
            }
        });
    }

    @Override
    public void bookmark(byte[] position) {
        bookmark = position;
        if (journal == null) {
            queue.addBookmark(() -> onTaken.accept(new ReceiverOffset(0, position, 0)));
        }
    }

    @Override
    public byte @Nullable [] bookmark() {
        return bookmark;
    }
}
