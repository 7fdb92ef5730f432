package weir.engine.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFilesTest {
    private static final byte[] BYTES = {1, 2, 3};

    @TempDir
    Path folder;

    @Test
    void aFileLastsWhileEitherOfTheTwoNewestCheckpointsNamesIt() throws IOException {
        StateFiles files = StateFiles.durable(folder);
        String first = files.add(BYTES);
        String second = files.add(BYTES);
        checkpoint(files, first);
        files.release(first);

        checkpoint(files, second);
        files.deleteUnused();
        assertThat(files.read(first)).isEqualTo(BYTES);

        checkpoint(files, second);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder(second, second + ".copy");
    }

    @Test
    void whatAKillLeftGoesOnceACheckpointHasBeenWritten() throws IOException {
        StateFiles killed = StateFiles.durable(folder);
        String named = killed.add(BYTES);
        checkpoint(killed, named);
        String unnamed = killed.add(BYTES);
        Files.write(killed.newWorkFolder().resolve("table"), BYTES);

        StateFiles files = StateFiles.durable(folder);
        files.recover(Set.of(named), warning -> {});
        files.deleteUnused();
        assertThat(folder.resolve(unnamed))
                .as("an older checkpoint might name it")
                .exists();

        checkpoint(files, named);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder(named, named + ".copy");
    }

    @Test
    void aMissingCopyIsMadeAgainWithAWarning() throws IOException {
        StateFiles files = StateFiles.durable(folder);
        String name = files.add(BYTES);
        checkpoint(files, name);
        Path copy = folder.resolve(name + ".copy");
        Files.delete(copy);
        var warnings = new ArrayList<String>();

        StateFiles.durable(folder).recover(Set.of(name), warnings::add);

        assertThat(copy).hasBinaryContent(BYTES);
        assertThat(warnings).singleElement().asString().contains(copy + " was damaged or missing");
    }

    @Test
    void theTemporaryFolderOfAKilledProcessGoesWithTheNextAndOneInUseStays() throws IOException {
        Path abandoned = Files.createDirectory(folder.resolve("weir-state-1-2-3"));
        Files.write(abandoned.resolve("lock"), BYTES);
        StateFiles files = StateFiles.temporary(folder);
        String name = files.add(BYTES);

        new TemporaryFolder(folder).close();

        assertThat(abandoned).doesNotExist();
        assertThat(files.read(name)).isEqualTo(BYTES);
        files.release(name);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFullDiskIsNamedWithItsCure() {
        var failure = new IOException("While appending to file: 000012.sst: No space left on device");

        assertThat(StateFiles.temporary(folder).explain(failure))
                .hasMessageContainingAll("the disk of " + folder + " is full", "spool_folder");
    }

    private static void checkpoint(StateFiles files, String name) throws IOException {
        files.prepare(Set.of(name, "some.journal"));
        var unused = files.commit(Set.of(name, "some.journal"));
        files.deleteUnused();
    }
}
