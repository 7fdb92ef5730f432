package weir.engine.runtime.live;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.io.Records;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.log.LogCodec;
import weir.engine.runtime.log.LogCursor;
import weir.engine.runtime.log.LostLogEntriesException;
import weir.engine.runtime.log.WriteAheadLog;

/**
 * An entry of a stream's journal: the records of one message, before intake has seen them.
 *
 * @param received by the session's clock, or {@link EventTime#END} if that is not known
 */
public record ReceiverJournalEntry(List<Records> records, long received) {
    public static final LogCodec<ReceiverJournalEntry> CODEC = new LogCodec<>() {
        @Override
        public long rows(ReceiverJournalEntry message) {
            return message.records.stream().mapToLong(Records::size).sum();
        }

        @Override
        public void write(StateWriter out, ReceiverJournalEntry message) {
            QueuedRecordsCodec.write(out, message.records);
            out.writeLong(message.received);
        }

        @Override
        public ReceiverJournalEntry read(StateReader in) {
            return new ReceiverJournalEntry(QueuedRecordsCodec.read(in), in.readLong());
        }
    };

    /**
     * Goes through a journal after its source's position.
     *
     * @param onRecords takes those that can be read
     * @return how many rows are lost
     */
    public static long readAfter(
            byte @Nullable [] position, WriteAheadLog<ReceiverJournalEntry> journal, Consumer<List<Records>> onRecords)
            throws IOException {
        long lostRows = 0;
        try (journal;
                LogCursor<ReceiverJournalEntry> unread =
                        journal.recover(ReceiverOffset.of(position).inJournal())) {
            while (unread.hasNext()) {
                try {
                    onRecords.accept(requireNonNull(unread.next()).records);
                } catch (LostLogEntriesException lost) {
                    lostRows += lost.rows();
                }
            }
        }
        return lostRows;
    }
}
