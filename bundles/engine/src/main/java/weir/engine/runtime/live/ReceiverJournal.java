package weir.engine.runtime.live;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.live.Attempt;
import weir.api.live.Envelope;
import weir.engine.runtime.log.LogCursor;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.log.LostLogEntriesException;
import weir.engine.runtime.log.WriteAheadLog;
import weir.engine.runtime.store.DurableFileOperations;

/**
 * Puts what a receiver delivers into a write-ahead log before it is queued, so that the receiver can acknowledge long before a checkpoint.
 * While the disk takes nothing, it waits.
 */
final class ReceiverJournal implements Closeable {
    private static final long RETRY_MILLIS = 500;
    private static final int LOST_AT_ONCE = 4096;

    private final WriteAheadLog<ReceiverJournalEntry> log;
    private final ReceiverQueue queue;
    private final MessageDecoder messages;
    private final Endpoint endpoint;
    private final Consumer<ReceiverOffset> onTaken;

    /** Keeps the log and the queue in one order. */
    private final ReentrantLock order = new ReentrantLock();

    private volatile @Nullable String trouble;

    /** @param onTaken gets the position after an entry when intake has had all of that */
    ReceiverJournal(
            WriteAheadLog<ReceiverJournalEntry> log,
            ReceiverQueue queue,
            MessageDecoder messages,
            Endpoint endpoint,
            Consumer<ReceiverOffset> onTaken) {
        this.log = log;
        this.queue = queue;
        this.messages = messages;
        this.endpoint = endpoint;
        this.onTaken = onTaken;
    }

    /** Queues what an earlier run received after a position, and then word of the time in which none ran. */
    void replay(ReceiverOffset start, Runnable wake) throws InterruptedException {
        boolean existed = log.exists();
        var recovered = new AtomicReference<LogCursor<ReceiverJournalEntry>>();
        persist(() -> recovered.set(log.recover(start.inJournal())));
        try (LogCursor<ReceiverJournalEntry> unread = requireNonNull(recovered.get())) {
            while (unread.hasNext()) {
                queue.awaitRoom();
                try {
                    ReceiverJournalEntry message = requireNonNull(unread.next());
                    queue.add(message.records(), message.received(), reaching(unread.position()));
                } catch (LostLogEntriesException lost) {
                    queueLost(lost.rows(), unread.position());
                }
                wake.run();
            }
        }
        persist(log::open);
        if (!existed && start.entry() > 0 && start.rows() != ReceiverOffset.UNCOUNTED) {
            String news =
                    "the journal " + log.folder() + " is missing, with any rows that came after the last checkpoint";
            endpoint.warnings().tell(endpoint.name() + ": " + news);
            add(List.of(lostRows(1, news + "; their number is not known, so they count as one")));
        }
        if (existed || start.entry() > 0) {
            interrupt("it was not connected for a while");
        }
    }

    /** Each lost row goes on as one that cannot be read, so that it is counted in step with the position, and voids its time. */
    private void queueLost(long rows, LogPosition end) {
        String cause = "the journal " + log.folder() + " is damaged or incomplete";
        endpoint.warnings()
                .tell(endpoint.name() + " has lost " + rows + " of its rows, since " + cause + "; it reads the rest");
        var lost = new ArrayList<>(List.of(Records.interruption(cause)));
        lost.addAll(Collections.nCopies((int) (rows / LOST_AT_ONCE), lostRows(LOST_AT_ONCE, cause)));
        if (rows % LOST_AT_ONCE > 0) {
            lost.add(lostRows((int) (rows % LOST_AT_ONCE), cause));
        }
        queue.add(lost, endpoint.clock().millis(), reaching(end));
    }

    private Records lostRows(int count, String detail) {
        return messages.broken(count, detail, "", new Envelope("the journal", 0, 0, Map.of()));
    }

    private Runnable reaching(LogPosition end) {
        return () -> onTaken.accept(ReceiverOffset.of(end));
    }

    void add(List<Records> records) throws InterruptedException {
        persist(() -> write(records));
    }

    /** @throws IOException if the disk does not take them */
    void addOrRefuse(List<Records> records) throws IOException, InterruptedException {
        try {
            write(records);
            trouble = null;
        } catch (IOException failure) {
            String why = DurableFileOperations.troubleWith(log.folder(), failure);
            trouble = "waiting: " + why;
            throw new IOException(why, failure);
        }
    }

    /** It does not wait for the disk, since a restart tells of an interruption anyway. */
    void interrupt(String reason) throws InterruptedException {
        try {
            write(List.of(Records.interruption(reason)));
        } catch (IOException noRoom) {
            queue.addInterruption(0, reason);
        }
    }

    private void write(List<Records> records) throws IOException, InterruptedException {
        order.lockInterruptibly();
        try {
            long now = endpoint.clock().millis();
            queue.add(records, now, reaching(log.write(new ReceiverJournalEntry(records, now))));
        } finally {
            order.unlock();
        }
    }

    boolean awaitFindable() throws InterruptedException {
        return log.awaitFindable();
    }

    void secure() throws InterruptedException {
        persist(log::sync);
    }

    /** A checkpoint holds all up to an offset. */
    void trimTo(ReceiverOffset offset) throws IOException {
        log.trimTo(offset.inJournal());
    }

    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    @Override
    public void close() throws IOException {
        log.close();
    }

    private void persist(Attempt attempt) throws InterruptedException {
        while (true) {
            try {
                attempt.run();
                trouble = null;
                return;
            } catch (IOException failure) {
                trouble = "waiting: " + DurableFileOperations.troubleWith(log.folder(), failure);
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }
}
