package weir.engine.runtime.migration;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.live.QueuedRecordsCodec;
import weir.engine.runtime.live.ReceiverJournalEntry;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCodec;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.log.LogSegmentFolder;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.DurableFileOperations;

/**
 * Turns the journal files of format 1 into segments, in place. Each had a section for each message, numbered from the number in its name. A
 * crash at any moment leaves the rest for the next start.
 */
final class V1JournalMigration {
    private static final String SUFFIX = ".journal";

    /** Format 1 does not say how many rows came before an entry, so each counts as one. */
    private static final LogCodec<ReceiverJournalEntry> AS_ONE_ROW = new LogCodec<>() {
        @Override
        public long rows(ReceiverJournalEntry message) {
            return 1;
        }

        @Override
        public void write(StateWriter out, ReceiverJournalEntry message) {
            ReceiverJournalEntry.CODEC.write(out, message);
        }

        @Override
        public ReceiverJournalEntry read(StateReader in) {
            return ReceiverJournalEntry.CODEC.read(in);
        }
    };

    private V1JournalMigration() {}

    static void convert(CheckpointAttachedFiles attachments) {
        Path all = attachments.pathOf("");
        try {
            for (Path folder : DurableFileOperations.list(all, "")) {
                for (Path file :
                        Files.isDirectory(folder) ? DurableFileOperations.list(folder, SUFFIX) : List.<Path>of()) {
                    convert(file, new Log<>(AS_ONE_ROW, new LogSegmentFolder.Numbered(folder)));
                    Files.delete(file);
                    DurableFileOperations.syncNames(folder);
                }
            }
        } catch (IOException failure) {
            throw new RunException(
                    "cannot convert the journals in " + all + " (" + failure + "); make room there, and start again",
                    failure);
        }
    }

    /** A damaged stretch counts as one entry. */
    private static void convert(Path file, Log<ReceiverJournalEntry> log) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        long before = DurableFileOperations.numberOf(file) - 1;
        for (int offset = 0; offset < bytes.length; before++) {
            byte[] section;
            try {
                var in = new DataInputStream(new ByteArrayInputStream(bytes, offset, bytes.length - offset));
                section = ChecksummedSections.read(in, bytes.length);
            } catch (IOException damage) {
                offset += ChecksummedSections.nextWhole(Arrays.copyOfRange(bytes, offset, bytes.length));
                continue;
            }
            log.extendTo(new LogPosition(before, before, 0));
            log.write(new ReceiverJournalEntry(
                    QueuedRecordsCodec.read(ChecksummedSections.reader(section)), EventTime.END));
            offset += section.length + ChecksummedSections.FRAME_BYTES;
        }
        log.roll();
    }
}
