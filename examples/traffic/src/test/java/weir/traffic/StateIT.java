package weir.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.api.syntax.ScriptFile;
import weir.launcher.felix.EmbeddedWeir;

class StateIT {
    @Test
    void theMessagesAreWhatTheGeneratorWrites(@TempDir Path folder) throws IOException {
        Road.write(folder);
        assertThat(Path.of("messages.csv")).hasSameTextualContentAs(folder.resolve("messages.csv"));
    }

    @Test
    void theRealJamIsBelievedAndTheFalseOneIsNot() throws InterruptedException {
        var rows = new ArrayList<List<Object>>();
        var warnings = new CopyOnWriteArrayList<String>();
        try (var weir = EmbeddedWeir.start();
                Session session = weir.engine().open(Map.of(), warnings::add)) {
            Job job = session.prepare(ScriptFile.read(Path.of("state.cql"), Options.NONE));
            job.queries()
                    .get(0)
                    .subscribe(batch -> IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row))));
            job.start();
            job.await();
        }
        assertThat(warnings).isEmpty();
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
