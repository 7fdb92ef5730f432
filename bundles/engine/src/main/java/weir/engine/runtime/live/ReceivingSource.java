package weir.engine.runtime.live;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Metadata;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.live.Envelope;
import weir.api.live.Mailbox;
import weir.api.live.Receiver;
import weir.api.problem.RunException;
import weir.engine.runtime.store.Journal;

/** A receiver as a source. */
public final class ReceivingSource implements Source, BufferingSource {
    private static final long PATIENCE_MILLIS = 1500;

    private final String name;
    private boolean isAtPosition = true;
    private final MessageDecoder messages;
    private final Receiver receiver;
    private final ConnectionRetries retries;
    private final Clock clock;
    private final ReceiverQueue queue = new ReceiverQueue(() -> isAtPosition = false);
    private final @Nullable JournalWriter writer;
    private final CountDownLatch tried = new CountDownLatch(1);
    private final Set<Integer> behind = ConcurrentHashMap.newKeySet();
    private @Nullable Thread thread;
    private volatile Runnable wake = () -> {};
    private volatile Supplier<String> refusal = () -> "";
    private volatile int partitions;
    private volatile boolean connected;
    private volatile boolean closed;
    private volatile byte @Nullable [] posted;
    private ReceiverOffset taken = ReceiverOffset.START;
    private boolean ended;
    private @Nullable Throwable failure;

    public ReceivingSource(
            Endpoint endpoint,
            Format format,
            Metadata metadata,
            Receiver receiver,
            Supplier<Optional<Journal>> journal) {
        clock = endpoint.clock();
        messages = new MessageDecoder(metadata, format, endpoint);
        writer = receiver.recovery() != Receiver.Recovery.ACKNOWLEDGEMENT
                ? null
                : journal.get()
                        .map(kept -> new JournalWriter(kept, queue, messages, endpoint, this::reach))
                        .orElse(null);
        this.receiver = receiver;
        name = endpoint.name();
        retries = new ConnectionRetries(name, endpoint.warnings());
        partitions = receiver.isPartitioned() ? 0 : 1;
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
        wake = onNews;
    }

    /** It waits a moment for the first attempt, so that whoever starts a query can send to it at once. */
    @Override
    public void open(byte @Nullable [] position) {
        taken = ReceiverOffset.of(position);
        posted = taken.bookmark();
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
        refusal = reason;
    }

    @Override
    public int partitions() {
        return partitions;
    }

    @Override
    public boolean isCaughtUp(int partition) {
        return connected && !queue.holds(partition) && !behind.contains(partition);
    }

    @Override
    public Optional<String> trouble() {
        return Optional.ofNullable(writer)
                .flatMap(JournalWriter::trouble)
                .or(retries::trouble)
                .or(() -> connected ? Optional.empty() : Optional.of("connecting"));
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
        if (writer != null) {
            writer.forget(ReceiverOffset.of(position).entry());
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

    private boolean hasPosition() {
        return writer != null || receiver.recovery() == Receiver.Recovery.BOOKMARK;
    }

    private void reach(ReceiverOffset place) {
        taken = place;
        isAtPosition = true;
    }

    @Override
    public boolean hangUp() throws IOException {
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
                if (writer != null) {
                    writer.close();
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
        var mailbox = new QueueMailbox();
        try {
            if (writer != null) {
                writer.replay(start, wake);
            }
            retries.persist(() -> attempt(mailbox));
            end(null);
        } catch (InterruptedException | RuntimeException | Error thrown) {
            end(thrown);
        } finally {
            tried.countDown();
        }
    }

    private void attempt(Mailbox mailbox) throws IOException, InterruptedException {
        try {
            receiver.receive(mailbox);
        } catch (IOException lost) {
            tried.countDown();
            if (closed) {
                throw new InterruptedException("the stream was closed");
            }
            throw lost;
        } finally {
            connected = false;
        }
    }

    private void end(@Nullable Throwable cause) {
        if (!closed) {
            queue.addEffect(() -> {
                ended = true;
                failure = cause;
            });
            wake.run();
        }
    }

    private final class QueueMailbox implements Mailbox {
        @Override
        public void connected() {
            connected = true;
            retries.connected();
            tried.countDown();
        }

        @Override
        public void deliver(byte[] message, Envelope envelope) throws InterruptedException {
            add(messages.decode(message, envelope));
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
            if (writer == null) {
                queue.addWhenRoom(records, clock.millis());
            } else {
                queue.awaitRoom();
                writer.add(records);
            }
            wake.run();
        }

        @Override
        public void deliverOrRefuse(byte[] message, Envelope envelope) throws IOException, InterruptedException {
            do {
                String why = refusal.get();
                if (!why.isEmpty()) {
                    throw new IOException(why);
                }
            } while (writer != null && !writer.awaitFindable());
            if (writer == null) {
                deliver(message, envelope);
                return;
            }
            List<Records> records = messages.decode(message, envelope);
            queue.awaitRoom();
            writer.addOrRefuse(records);
            wake.run();
            secure();
        }

        @Override
        public void secure() throws InterruptedException {
            if (writer != null) {
                writer.secure();
            }
        }

        @Override
        public boolean hasRoom() {
            return queue.hasRoom();
        }

        @Override
        public void interrupted(int partition, String reason) {
            try {
                if (writer == null) {
                    queue.addInterruption(partition, reason);
                } else {
                    writer.interrupt(reason);
                }
            } catch (InterruptedException closing) {
                // The next start tells of an interruption anyway.
                Thread.currentThread().interrupt();
            }
            wake.run();
        }

        @Override
        public void partitions(int count) {
            partitions = count;
        }

        @Override
        public void behind(int partition, boolean isBehind) {
            // Falling behind counts at once, and catching up only after what has been posted.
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
            posted = position;
            if (writer == null) {
                queue.addEffect(() -> reach(new ReceiverOffset(0, position, 0)));
            }
        }

        @Override
        public byte @Nullable [] bookmark() {
            return posted;
        }
    }
}
