package weir.engine.runtime.live;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import weir.api.io.Records;
import weir.api.state.StateReader;
import weir.api.time.EventTime;
import weir.engine.runtime.intake.batch.UnreadRows;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.Journal;

/** Goes through a journal's entries after a position, and finds how many rows are missing among them and at their end. */
public abstract class JournalReplay {
    private Journal.JournalEnd reached;

    JournalReplay(ReceiverOffset start) {
        reached = start.extent();
    }

    /** @param end of the journal with this entry */
    abstract void take(List<Records> records, long received, Journal.JournalEnd end) throws InterruptedException;

    /** @param end of the entries that are lost */
    abstract void lose(long rows, Journal.JournalEnd end) throws InterruptedException;

    /** The rows of a journal after its source's position, whether they can still be read or not. */
    public static UnreadRows unread(Journal journal, byte @Nullable [] position)
            throws IOException, InterruptedException {
        var found = new AtomicReference<>(UnreadRows.NONE);
        new JournalReplay(ReceiverOffset.of(position)) {
            @Override
            void take(List<Records> records, long received, Journal.JournalEnd end) {
                found.accumulateAndGet(UnreadRows.of(records), UnreadRows::plus);
            }

            @Override
            void lose(long rows, Journal.JournalEnd end) {
                found.accumulateAndGet(new UnreadRows(rows, List.of()), UnreadRows::plus);
            }
        }.run(journal);
        return requireNonNull(found.get());
    }

    /** An entry says where it stands, so that those after a damaged stretch can be placed. */
    static byte[] entry(List<Records> records, long received, Journal.JournalEnd before) {
        return ChecksummedSections.bytesOf(out -> {
            RecordsCodec.write(out, records);
            out.writeLong(received);
            out.writeLong(before.entry());
            out.writeLong(before.rows());
        });
    }

    static long rowsOf(List<Records> records) {
        return records.stream().mapToLong(Records::size).sum();
    }

    Journal.JournalEnd reached() {
        return reached;
    }

    /** If it throws, it may be run again, and goes on where it was. */
    void run(Journal journal) throws IOException, InterruptedException {
        journal.read(this::read);
        Journal.JournalEnd synced = journal.syncedExtent().orElse(reached);
        skipTo(synced);
    }

    private void read(long number, byte[] entry) throws InterruptedException {
        StateReader in = ChecksummedSections.reader(entry);
        List<Records> records = RecordsCodec.read(in);
        long received = in.isAtEnd() ? EventTime.END : in.readLong();
        // In format 1, a lost entry counts as one row.
        Journal.JournalEnd before = in.isAtEnd()
                ? new Journal.JournalEnd(number - 1, reached.rows() + number - 1 - reached.entry())
                : new Journal.JournalEnd(in.readLong(), in.readLong());
        if (before.entry() >= reached.entry()) {
            skipTo(before);
            reached = new Journal.JournalEnd(before.entry() + 1, before.rows() + rowsOf(records));
            take(records, received, reached);
        }
    }

    private void skipTo(Journal.JournalEnd end) throws InterruptedException {
        if (end.entry() > reached.entry()) {
            lose(Math.max(0, end.rows() - reached.rows()), end);
            reached = end;
        }
    }
}
