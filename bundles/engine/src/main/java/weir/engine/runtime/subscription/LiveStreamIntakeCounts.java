package weir.engine.runtime.subscription;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import weir.api.engine.Job;
import weir.api.state.StateReader;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.intake.batch.UndeliveredInputRows;
import weir.engine.runtime.intake.reader.IntakeCounts;
import weir.engine.runtime.live.ReceiverJournalEntry;
import weir.engine.runtime.log.WriteAheadLog;
import weir.engine.runtime.source.OpenedSourceConnection;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * What a publisher has counted, and what it has taken in and given to no query. With that, a publisher that is not restored can still be accounted for.
 *
 * @param undelivered the rows that have been read
 * @param queued those that have not
 * @param position of its source, after the queued rows
 */
record LiveStreamIntakeCounts(
        Job.Intake intake,
        UndeliveredInputRows undelivered,
        UndeliveredInputRows queued,
        Optional<ImmutableStateBytes> position) {
    static LiveStreamIntakeCounts of(SourceIntake orderedInput) {
        OpenedSourceConnection openSource = orderedInput.reading().openSource();
        return new LiveStreamIntakeCounts(
                orderedInput.reading().report(orderedInput.progress()),
                orderedInput.undelivered(),
                UndeliveredInputRows.of(openSource.leftovers()),
                Optional.ofNullable(openSource.position()).map(ImmutableStateBytes::new));
    }

    static LiveStreamIntakeCounts of(ImmutableStateBytes stored) {
        StateReader in = stored.reader();
        return new LiveStreamIntakeCounts(
                IntakeCounts.read(in),
                UndeliveredInputRows.read(in),
                UndeliveredInputRows.read(in),
                Optional.ofNullable(ChecksummedSections.readOptional(in)).map(ImmutableStateBytes::new));
    }

    ImmutableStateBytes toBytes() {
        return ImmutableStateBytes.of(out -> {
            IntakeCounts.write(out, intake);
            undelivered.write(out);
            queued.write(out);
            ChecksummedSections.writeOptional(
                    out, position.map(ImmutableStateBytes::array).orElse(null));
        });
    }

    /** The rows that are lost if the publisher is given up. Those that wait at a source with a position of its own are not. */
    Job.Intake discarded(Optional<WriteAheadLog<ReceiverJournalEntry>> journal) throws IOException {
        UndeliveredInputRows unread = position.isEmpty() ? queued : UndeliveredInputRows.NONE;
        if (journal.isPresent() && journal.get().exists()) {
            unread = queued.plus(unreadIn(journal.get()));
        }
        return undelivered
                .plus(unread)
                .discarded(intake.name(), "the stream was closed before any query had read them", unread.count());
    }

    private UndeliveredInputRows unreadIn(WriteAheadLog<ReceiverJournalEntry> journal) throws IOException {
        var found = new AtomicReference<>(UndeliveredInputRows.NONE);
        long lost = ReceiverJournalEntry.readAfter(
                position.map(ImmutableStateBytes::array).orElse(null),
                journal,
                records -> found.accumulateAndGet(UndeliveredInputRows.of(records), UndeliveredInputRows::plus));
        return requireNonNull(found.get()).plus(new UndeliveredInputRows(lost, List.of()));
    }
}
