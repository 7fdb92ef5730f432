package weir.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrafficStateExampleIT {
    @Test
    void theMessagesAreWhatTheGeneratorWrites(@TempDir Path folder) throws IOException {
        GeneratedRoad.write(folder);
        assertThat(Path.of("messages.csv")).hasSameTextualContentAs(folder.resolve("messages.csv"));
    }

    @Test
    void theRealJamIsBelievedAndTheFalseOneIsNot() throws InterruptedException {
        List<List<Object>> rows = TrafficExampleRunner.rowsOf("state.cql");
        assertThat(rows.stream()
                        .map(row -> "%s %s %s %s"
                                .formatted(
                                        row.get(1),
                                        row.get(3),
                                        row.get(4),
                                        (Double) row.get(9) > 0.95 ? "sure" : "unsure")))
                .containsExactly(
                        "1 free null sure",
                        "2 free null unsure",
                        "3 slow W1 sure",
                        "4 free null sure",
                        "1 free null unsure",
                        "2 free null unsure",
                        "3 jam W1 sure",
                        "4 free null sure",
                        "1 free null sure",
                        "2 free null unsure",
                        "3 jam W1 sure",
                        "4 jam null unsure");
    }
}
