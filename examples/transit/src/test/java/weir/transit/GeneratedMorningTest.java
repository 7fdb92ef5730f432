package weir.transit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedMorningTest {
    @Test
    void theExamplesFilesAreWhatTheGeneratorWrites(@TempDir Path folder) throws IOException {
        GeneratedMorning.write(folder);

        for (String file : List.of("fleet.csv", "scans.csv", "receipts.csv")) {
            assertThat(Path.of(file)).hasSameTextualContentAs(folder.resolve(file));
        }
    }
}
