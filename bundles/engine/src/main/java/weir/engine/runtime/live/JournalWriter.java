package weir.engine.runtime.live;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.live.Attempt;
import weir.api.live.Envelope;
import weir.engine.runtime.store.DurableFiles;
import weir.engine.runtime.store.Journal;

/** Writes down what a receiver posts, so that it can acknowledge long before a checkpoint. While the disk takes nothing, it waits. */
final class JournalWriter implements Closeable {
    private static final long RETRY_MILLIS = 500;
    private static final int LOST_AT_ONCE = 4096;

    private final Journal journal;
    private final ReceiverQueue queue;
    private final MessageDecoder messages;
    private final Endpoint endpoint;
    private final Consumer<ReceiverOffset> onTaken;

    /** Keeps the journal and the post in one order. */
    private final ReentrantLock order = new ReentrantLock();

    private volatile @Nullable String trouble;

    /** @param onTaken gets the position after an entry when intake has had all of that */
    JournalWriter(
            Journal journal,
            ReceiverQueue queue,
            MessageDecoder messages,
            Endpoint endpoint,
            Consumer<ReceiverOffset> onTaken) {
        this.journal = journal;
        this.queue = queue;
        this.messages = messages;
        this.endpoint = endpoint;
        this.onTaken = onTaken;
    }

    /** Posts what an earlier run received after a position, and then word of the time in which none ran. */
    void replay(ReceiverOffset start, Runnable wake) throws InterruptedException {
        boolean existed = journal.exists();
        var replay = new JournalReplay(start) {
            @Override
            void take(List<Records> records, long received, Journal.JournalEnd end) throws InterruptedException {
                queue.awaitRoom();
                queue.add(records, received, reaching(end));
                wake.run();
            }

            @Override
            void lose(long rows, Journal.JournalEnd end) throws InterruptedException {
                postLost(rows, end, wake);
            }
        };
        persist(() -> replay.run(journal));
        persist(() -> journal.openAfter(replay.reached()));
        if (!existed && start.entry() > 0 && start.rows() != ReceiverOffset.UNCOUNTED) {
            String news = "the journal " + journal.folder()
                    + " is missing, with any rows that came after the last checkpoint";
            endpoint.warnings().tell(endpoint.name() + ": " + news);
            add(List.of(lostRows(1, news + "; their number is not known, so they count as one")));
        }
        if (existed || start.entry() > 0) {
            interrupt("it was not connected for a while");
        }
    }

    /** Each lost row goes on as one that cannot be read, so that it is counted in step with the position, and voids its time. */
    private void postLost(long rows, Journal.JournalEnd end, Runnable wake) throws InterruptedException {
        String cause = "the journal " + journal.folder() + " is damaged or incomplete";
        endpoint.warnings()
                .tell(endpoint.name() + " has lost " + rows + " of its rows, since " + cause + "; it reads the rest");
        var lost = new ArrayList<>(List.of(Records.interruption(cause)));
        lost.addAll(Collections.nCopies((int) (rows / LOST_AT_ONCE), lostRows(LOST_AT_ONCE, cause)));
        if (rows % LOST_AT_ONCE > 0) {
            lost.add(lostRows((int) (rows % LOST_AT_ONCE), cause));
        }
        queue.awaitRoom();
        queue.add(lost, endpoint.clock().millis(), reaching(end));
        wake.run();
    }

    private Records lostRows(int count, String detail) {
        return messages.broken(count, detail, "", new Envelope("the journal", 0, 0, Map.of()));
    }

    private Runnable reaching(Journal.JournalEnd end) {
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
            String why = DurableFiles.troubleWith(journal.folder(), failure);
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
            journal.add(JournalReplay.entry(records, now, journal.extent()), JournalReplay.rowsOf(records));
            queue.add(records, now, reaching(journal.extent()));
        } finally {
            order.unlock();
        }
    }

    boolean awaitFindable() throws InterruptedException {
        return journal.awaitFindable();
    }

    void secure() throws InterruptedException {
        persist(journal::sync);
    }

    void forget(long number) throws IOException {
        journal.forget(number);
    }

    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    @Override
    public void close() throws IOException {
        journal.close();
    }

    private void persist(Attempt attempt) throws InterruptedException {
        while (true) {
            try {
                attempt.run();
                trouble = null;
                return;
            } catch (IOException failure) {
                trouble = "waiting: " + DurableFiles.troubleWith(journal.folder(), failure);
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }
}
