package weir.engine.runtime.live;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Metadata;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.live.Receiver;
import weir.api.problem.RunException;
import weir.engine.runtime.log.WriteAheadLog;

/** A receiver as a source. */
public final class ReceiverSourceAdapter implements Source, BufferingSource {
    private static final long PATIENCE_MILLIS = 1500;

    private final String name;
    private final Receiver receiver;
    private final ConnectionRetryState retries;
    private boolean isAtPosition = true;
    private final ReceiverQueue queue = new ReceiverQueue(() -> isAtPosition = false);
    private final @Nullable ReceiverJournal journal;
    private final ReceiverDeliveryHandler mailbox;
    private final CountDownLatch tried = new CountDownLatch(1);
    private @Nullable Thread thread;
    private volatile boolean closed;
    private ReceiverOffset taken = ReceiverOffset.START;
    private boolean ended;
    private @Nullable Throwable failure;

    /** @param journalLog gives none if the session has no data folder */
    public ReceiverSourceAdapter(
            Endpoint endpoint,
            Format format,
            Metadata metadata,
            Receiver receiver,
            Supplier<Optional<WriteAheadLog<ReceiverJournalEntry>>> journalLog) {
        this.receiver = receiver;
        name = endpoint.name();
        retries = new ConnectionRetryState(name, endpoint.warnings());
        var messages = new MessageDecoder(metadata, format, endpoint);
        journal = receiver.recovery() != Receiver.Recovery.ACKNOWLEDGEMENT
                ? null
                : journalLog
                        .get()
                        .map(log -> new ReceiverJournal(log, queue, messages, endpoint, this::reach))
                        .orElse(null);
        mailbox = new ReceiverDeliveryHandler(
                messages, queue, journal, endpoint.clock(), this::noteConnection, this::reach);
        mailbox.partitions(receiver.isPartitioned() ? 0 : 1);
    }

    private void noteConnection() {
        retries.connected();
        tried.countDown();
    }

    @Override
    public boolean isFinite() {
        return false;
    }

    @Override
    public boolean isPartitioned() {
        return receiver.isPartitioned();
    }

    @Override
    public void whenReady(Runnable onNews) {
        mailbox.whenReady(onNews);
    }

    /** It waits a moment for the first attempt, so that whoever starts a query can send to it at once. */
    @Override
    public void open(byte @Nullable [] position) {
        taken = ReceiverOffset.of(position);
        mailbox.startAt(taken);
        ReceiverOffset start = taken;
        thread = new Thread(() -> receive(start), "weir-receiver-" + name);
        thread.setDaemon(true);
        thread.start();
        try {
            var unused = tried.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public @Nullable Records read(int most) {
        Records records = queue.take(most);
        if (!ended || !records.isNone()) {
            return records;
        }
        if (failure instanceof RunException explained) {
            throw explained;
        }
        if (failure != null) {
            throw new RunException("reading " + name + " failed: " + failure, failure);
        }
        return null;
    }

    @Override
    public long lastArrival() {
        return queue.lastArrival();
    }

    @Override
    public long lastReceived() {
        return queue.lastReceived();
    }

    @Override
    public void refuseWhile(Supplier<String> reason) {
        mailbox.refuseWhile(reason);
    }

    @Override
    public int partitions() {
        return mailbox.partitions();
    }

    @Override
    public boolean isCaughtUp(int partition) {
        return mailbox.isCaughtUp(partition);
    }

    @Override
    public Optional<String> trouble() {
        return Optional.ofNullable(journal)
                .flatMap(ReceiverJournal::trouble)
                .or(retries::trouble)
                .or(() -> mailbox.isConnected() ? Optional.empty() : Optional.of("connecting"));
    }

    @Override
    public byte @Nullable [] position() {
        return hasPosition() ? taken.toBytes() : null;
    }

    @Override
    public boolean isAtPosition() {
        return isAtPosition || !hasPosition();
    }

    @Override
    public void acknowledge(byte[] position) throws IOException {
        if (journal != null) {
            journal.trimTo(ReceiverOffset.of(position));
        }
    }

    @Override
    public boolean isPortable() {
        return receiver.recovery() == Receiver.Recovery.BOOKMARK;
    }

    @Override
    public List<byte[]> divide(int most) throws IOException {
        try {
            return receiver.divide(most);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("dividing " + name + " was stopped");
        }
    }

    @Override
    public void confine(byte[] portion) {
        receiver.confine(portion);
    }

    @Override
    public boolean hasJournal() {
        return journal != null;
    }

    private boolean hasPosition() {
        return journal != null || receiver.recovery() == Receiver.Recovery.BOOKMARK;
    }

    private void reach(ReceiverOffset place) {
        taken = place;
        isAtPosition = true;
    }

    @Override
    public boolean hangUp() throws IOException {
        try {
            if (receiver.recovery() == Receiver.Recovery.BOOKMARK) {
                queue.shutAtBookmark(PATIENCE_MILLIS);
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        close();
        return true;
    }

    @Override
    public void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        queue.shut();
        Thread receiving = thread;
        if (receiving != null) {
            try {
                receiver.close();
            } finally {
                receiving.interrupt();
                awaitEnd(receiving);
                if (journal != null) {
                    journal.close();
                }
            }
        }
    }

    /** Its port must be free by the time that another wants it, even if this thread is being stopped. */
    private static void awaitEnd(Thread receiving) {
        boolean interrupted = Thread.interrupted();
        try {
            receiving.join(PATIENCE_MILLIS);
        } catch (InterruptedException again) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void receive(ReceiverOffset start) {
        try {
            if (journal != null) {
                journal.replay(start, mailbox::wake);
            }
            retries.persist(this::attempt);
            end(null);
        } catch (InterruptedException | RuntimeException | Error thrown) {
            end(thrown);
        } finally {
            tried.countDown();
        }
    }

    private void attempt() throws IOException, InterruptedException {
        try {
            receiver.receive(mailbox);
        } catch (IOException lost) {
            tried.countDown();
            if (closed) {
                throw new InterruptedException("the stream was closed");
            }
            throw lost;
        } finally {
            mailbox.disconnected();
        }
    }

    private void end(@Nullable Throwable cause) {
        if (!closed) {
            queue.addEffect(() -> {
                ended = true;
                failure = cause;
            });
            mailbox.wake();
        }
    }
}
