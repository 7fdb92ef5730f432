package weir.engine.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.engine.runtime.log.FakeTextLogCodec.drain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.engine.runtime.store.DurableFileOperations;
import weir.engine.runtime.store.SessionDataFolder;

class WriteAheadLogTest {
    private static final String NAME = "stream";

    private SessionDataFolder data;
    private WriteAheadLog<String> log;

    @BeforeEach
    void open(@TempDir Path folder) throws Exception {
        data = SessionDataFolder.open(folder, new HashSet<>());
        data.attachments().keep(Set.of(NAME));
        restartAt(LogPosition.START);
    }

    @AfterEach
    void close() throws IOException {
        log.close();
        data.close();
    }

    /** Leaves the last log as a crash would, and gives what the next finds. */
    private List<String> restartAt(LogPosition checkpointed) throws Exception {
        log = new WriteAheadLog<>(new FakeTextLogCodec(), data.attachments(), NAME);
        try (LogCursor<String> cursor = log.recover(checkpointed)) {
            List<String> found = drain(cursor);
            log.open();
            return found;
        }
    }

    private List<Path> segments() throws IOException {
        return DurableFileOperations.list(log.folder(), "");
    }

    private void cutLastSegment(int bytes) throws IOException {
        Path last = segments().get(segments().size() - 1);
        byte[] whole = Files.readAllBytes(last);
        Files.write(last, Arrays.copyOf(whole, whole.length - bytes));
    }

    @Test
    void aRestartFindsWhatCameAfterTheCheckpointAndGoesOnAfterIt() throws Exception {
        LogPosition checkpointed = log.write("a");
        log.write("b");
        log.sync();
        assertThat(restartAt(checkpointed)).containsExactly("b");
        log.write("c");
        assertThat(restartAt(checkpointed)).containsExactly("b", "c");
    }

    @Test
    void aWriteThatIsTornAtAnyByteBeforeItsSyncIsNoLoss() throws Exception {
        LogPosition checkpointed = LogPosition.START;
        long length = 1;
        for (int cut = 1; cut <= length; cut++) {
            LogPosition synced = log.write("whole");
            log.sync();
            Path last = segments().get(segments().size() - 1);
            long before = Files.size(last);
            log.write("torn");
            length = Files.size(last) - before;
            cutLastSegment(cut);
            assertThat(restartAt(checkpointed)).as("cut by %d", cut).containsExactly("whole");
            checkpointed = synced;
            log.trimTo(checkpointed);
        }
    }

    @Test
    void aSyncedEntryThatIsCutShortIsCountedAtEachRestartAndLaterOnesFollowIt() throws Exception {
        log.write("a");
        log.write("bbb");
        log.sync();
        cutLastSegment(1);
        assertThat(restartAt(LogPosition.START)).containsExactly("a", "lost 3");
        log.write("c");
        assertThat(restartAt(LogPosition.START)).containsExactly("a", "lost 3", "c");
    }

    @Test
    void theRowsOfAMissingSegmentAreCounted() throws Exception {
        for (String text : List.of("aa", "b", "cccc")) {
            log.write(text);
            log.trimTo(LogPosition.START);
        }
        Files.delete(segments().get(2));
        Files.delete(segments().get(0));
        assertThat(restartAt(LogPosition.START)).containsExactly("lost 2", "b", "lost 4");
    }

    @Test
    void trimmingDeletesOnlySegmentsThatACheckpointHoldsWhole() throws Exception {
        LogPosition first = log.write("a");
        LogPosition second = log.write("b");
        log.trimTo(first);
        assertThat(segments()).hasSize(1);
        LogPosition third = log.write("c");
        log.trimTo(second);
        assertThat(segments()).hasSize(1);
        assertThat(restartAt(second)).containsExactly("c");
        log.trimTo(third);
        assertThat(segments()).isEmpty();
        assertThat(restartAt(third)).isEmpty();
    }

    @Test
    void closingKeepsTheEntriesAndRefusesMore() throws Exception {
        log.write("a");
        log.close();
        assertThatThrownBy(() -> log.write("b")).isInstanceOf(InterruptedException.class);
        assertThat(restartAt(LogPosition.START)).containsExactly("a");
    }
}
