package weir.engine.live;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.io.Records;
import weir.api.live.Attempt;
import weir.engine.store.Disk;
import weir.engine.store.Journal;
import weir.engine.store.Sections;

/** Writes down what a receiver posts, so that it can acknowledge long before a checkpoint. While the disk takes nothing, it waits. */
final class Journaling implements Closeable {
    private static final long RETRY_MILLIS = 500;

    private final Journal journal;
    private final Post post;
    private final LongConsumer onTaken;

    /** Keeps the journal and the post in one order. */
    private final ReentrantLock order = new ReentrantLock();

    private volatile @Nullable String trouble;

    /** @param onTaken gets the number of an entry when intake has had all of it */
    Journaling(Journal journal, Post post, LongConsumer onTaken) {
        this.journal = journal;
        this.post = post;
        this.onTaken = onTaken;
    }

    /** Posts what an earlier run received after an entry, and then word of the time in which none ran. */
    void replay(long after, Runnable wake) throws InterruptedException {
        var reached = new AtomicLong(after);
        var resumed = new AtomicBoolean();
        persist(() -> resumed.set(journal.open(reached.get(), (number, entry) -> {
            if (number > reached.getAndSet(number) + 1) {
                post.addInterruption(0, "a part of " + journal.folder() + " is lost");
            }
            post.awaitRoom();
            post.add(RecordsBytes.read(Sections.reader(entry)), () -> onTaken.accept(number));
            wake.run();
        })));
        if (resumed.get() || after > 0) {
            add(List.of(Records.interruption("it was not connected for a while")));
        }
    }

    void add(List<Records> records) throws InterruptedException {
        byte[] entry = Sections.bytesOf(out -> RecordsBytes.write(out, records));
        order.lockInterruptibly();
        try {
            persist(() -> {
                long number = journal.add(entry);
                post.add(records, () -> onTaken.accept(number));
            });
        } finally {
            order.unlock();
        }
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
                trouble = "waiting: " + Disk.troubleWith(journal.folder(), failure);
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }
}
