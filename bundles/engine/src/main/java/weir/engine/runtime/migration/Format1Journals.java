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
import weir.engine.runtime.live.ReceivedMessage;
import weir.engine.runtime.live.RecordsCodec;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LogCodec;
import weir.engine.runtime.log.LogPosition;
import weir.engine.runtime.log.SegmentFolder;
import weir.engine.runtime.store.CheckpointAttachedFiles;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.DurableFiles;

/**
 * Turns the journal files of format 1 into segments, in place. Each had a section for each message, numbered from the number in its name. A
 * crash at any moment leaves the rest for the next start.
 */
final class Format1Journals {
    private static final String SUFFIX = ".journal";

    /** Format 1 does not say how many rows came before an entry, so each counts as one. */
    private static final LogCodec<ReceivedMessage> AS_ONE_ROW = new LogCodec<>() {
        @Override
        public long rows(ReceivedMessage message) {
            return 1;
        }

        @Override
        public void write(StateWriter out, ReceivedMessage message) {
            ReceivedMessage.CODEC.write(out, message);
        }

        @Override
        public ReceivedMessage read(StateReader in) {
            return ReceivedMessage.CODEC.read(in);
        }
    };

    private Format1Journals() {}

    static void convert(CheckpointAttachedFiles attachments) {
        Path all = attachments.pathOf("");
        try {
            for (Path folder : DurableFiles.list(all, "")) {
                for (Path file : Files.isDirectory(folder) ? DurableFiles.list(folder, SUFFIX) : List.<Path>of()) {
                    convert(file, new Log<>(AS_ONE_ROW, new SegmentFolder.Numbered(folder)));
                    Files.delete(file);
                    DurableFiles.syncNames(folder);
                }
            }
        } catch (IOException failure) {
            throw new RunException(
                    "cannot convert the journals in " + all + " (" + failure + "); make room there, and start again",
                    failure);
        }
    }

    /** A damaged stretch counts as one entry. */
    private static void convert(Path file, Log<ReceivedMessage> log) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        long before = DurableFiles.numberOf(file) - 1;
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
            log.write(new ReceivedMessage(RecordsCodec.read(ChecksummedSections.reader(section)), EventTime.END));
            offset += section.length + ChecksummedSections.FRAME_BYTES;
        }
        log.roll();
    }
}
