package weir.engine.runtime.migration;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Batch;
import weir.api.io.Records;
import weir.api.state.StateWriter;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.batch.IntakeBatchCodec;
import weir.engine.runtime.live.QueuedRecordsCodec;
import weir.engine.runtime.live.ReceiverJournalEntry;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCursor;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.log.LogSegmentFolder;
import weir.engine.runtime.log.LostLogEntriesException;
import weir.engine.runtime.log.WriteAheadLog;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.DurableFileOperations;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.subscription.BacklogEntry;
import weir.engine.runtime.subscription.CheckpointedStreamSubscription;

/** What the stored folders of version 1.0 do not have: damage, and two readers of one stream that are both behind. */
class V1LogMigrationTest {
    private SessionDataFolder data;
    private CheckpointAttachedFiles attachments;

    @BeforeEach
    void open(@TempDir Path folder) {
        data = SessionDataFolder.open(folder, new HashSet<>());
        attachments = data.attachments();
    }

    @AfterEach
    void close() {
        data.close();
    }

    private static byte[] framed(Consumer<StateWriter> section) {
        return ChecksummedSections.framed(ChecksummedSections.bytesOf(section));
    }

    private static IntakeBatch rowAt(long time) {
        return IntakeBatch.of(Batch.at(time, List.of(), 1), time);
    }

    private static void writeEntries(StateWriter out, List<Long> times) {
        out.writeList(times, time -> {
            out.writeString("DATA");
            IntakeBatchCodec.write(out, rowAt(time));
            LongStream.of(time, time, 0).forEach(out::writeLong);
        });
    }

    private static CheckpointedStreamSubscription convert(
            V1BacklogMigration backlogs, long oldest, List<String> files, long newest) {
        ImmutableStateBytes queue = ImmutableStateBytes.of(out -> {
            LongStream.of(0, 0, 0, 0).forEach(out::writeLong);
            writeEntries(out, List.of(oldest));
            out.writeList(files, file -> {
                out.writeString(file);
                out.writeLong(100);
            });
            writeEntries(out, List.of(newest));
        });
        ImmutableStateBytes later =
                ImmutableStateBytes.of(out -> IntakeBatchCodec.writeAll(out, List.of(rowAt(newest + 1))));
        return backlogs.subscription("s", 0, queue, later, files);
    }

    private static <T> List<String> drain(LogCursor<T> cursor, Function<T, Object> show) {
        var read = new ArrayList<String>();
        while (cursor.hasNext()) {
            try {
                read.add(show.apply(requireNonNull(cursor.next())).toString());
            } catch (LostLogEntriesException lost) {
                read.add("lost " + lost.rows());
            }
        }
        return read;
    }

    @Test
    void eachBacklogBecomesARangeOfItsStreamsLogAndALostFileStaysALoss() throws IOException {
        Files.write(attachments.pathOf("whole.backlog"), framed(out -> writeEntries(out, List.of(2L, 3L))));
        var backlogs = new V1BacklogMigration(attachments);
        CheckpointedStreamSubscription first = convert(backlogs, 1, List.of("whole.backlog", "absent.backlog"), 7);
        CheckpointedStreamSubscription second = convert(backlogs, 6, List.of(), 7);
        attachments.keep(Set.copyOf(first.attachments()));

        var log = new Log<>(BacklogEntry.CODEC, new LogSegmentFolder.Attached(attachments));
        log.restore(second.log().reader());
        log.restore(first.log().reader());
        assertThat(drain(log.readFrom(LogPosition.START), entry -> entry.batch().watermark()))
                .containsExactly("1", "2", "3", "lost 1", "7", "8", "6", "7", "8");
        assertThat(attachments.pathOf("whole.backlog")).exists();
    }

    @Test
    void aJournalKeepsItsNumbersAndADamagedEntryCountsAsOneRow() throws IOException {
        Path folder = Files.createDirectory(attachments.pathOf("s"));
        var file = new ByteArrayOutputStream();
        for (String text : List.of("fourth", "fifth", "sixth", "seventh")) {
            byte[] entry = framed(out -> QueuedRecordsCodec.write(out, List.of(Records.interruption(text))));
            entry[entry.length - 1] ^= (byte) (text.equals("sixth") ? 1 : 0);
            file.writeBytes(entry);
        }
        Files.write(DurableFileOperations.numbered(folder, 4, ".journal"), file.toByteArray());

        V1JournalMigration.convert(attachments);
        V1JournalMigration.convert(attachments);

        assertThat(folder).isDirectoryNotContaining("glob:**.journal");
        try (var journal = new WriteAheadLog<>(ReceiverJournalEntry.CODEC, attachments, "s")) {
            assertThat(drain(
                            journal.recover(new LogPosition(4, 4, 0)),
                            message -> message.records().get(0).interruption().orElseThrow()))
                    .containsExactly("fifth", "lost 1", "seventh");
        }
    }
}
