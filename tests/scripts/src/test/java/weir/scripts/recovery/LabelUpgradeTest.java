package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Query;
import weir.kit.StoredDataFolderFixture;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** The stored query {@code trusted} reads a metric with a history in an expression, which its label of version 1.0 does not cover. */
class LabelUpgradeTest {
    /** The header and the results that were written before the checkpoint. */
    private static final int WRITTEN = 19;

    /** From this line on, no window looks back past the checkpoint. */
    private static final int CLEAR = 22;

    private final StoredDataFolderFixture storedFolder = new StoredDataFolderFixture("replanned");

    @TempDir
    Path folder;

    @Test
    void aStoredQueryGetsTodaysScopeAndKeepsItsWindows() throws Exception {
        List<String> then = storedFolder.results().get("trusted.csv").lines().toList();
        List<String> today;
        try (SessionInDataFolder sessionFolder =
                homeIn(storedFolder.copyGivenTo(folder.resolve("anew"))).open()) {
            sessionFolder.start(Files.readString(sessionFolder.folder.resolve("1-shapes.cql")));
            today = finish(sessionFolder, "trusted");
        }
        try (SessionInDataFolder sessionFolder = homeIn(storedFolder.unpackTo(folder.resolve("opened")))) {
            // A restart before the query has run must not make it pass for one of today's.
            sessionFolder.open().checkpoint();
            sessionFolder.close();
            sessionFolder.open().resume();
            List<String> now = finish(sessionFolder, "trusted");

            assertThat(unlabelled(now)).isEqualTo(unlabelled(then));
            assertThat(then.subList(WRITTEN, CLEAR)).anyMatch(LabelUpgradeTest::isComplete);
            assertThat(now.subList(WRITTEN, CLEAR)).noneMatch(LabelUpgradeTest::isComplete);
            assertThat(now.subList(CLEAR, now.size()))
                    .anyMatch(LabelUpgradeTest::isComplete)
                    .isEqualTo(today.subList(CLEAR, today.size()));
            assertThat(sessionFolder.warnings).noneMatch(warning -> warning.contains("version 1.0"));
        }
    }

    @Test
    void oneThatCannotBePlannedAgainGoesOnAndLabelsNothingComplete() throws Exception {
        List<String> then = storedFolder.results().get("trusted.csv").lines().toList();
        try (SessionInDataFolder sessionFolder = homeIn(storedFolder.unpackTo(folder.resolve("opened")))) {
            Files.delete(sessionFolder.folder.resolve("metrics.ttl"));
            sessionFolder.open().resume();
            List<String> now = finish(sessionFolder, "trusted");

            assertThat(unlabelled(now)).isEqualTo(unlabelled(then));
            assertThat(now.subList(WRITTEN, now.size())).noneMatch(LabelUpgradeTest::isComplete);
            assertThat(sessionFolder.warnings)
                    .anySatisfy(
                            warning -> assertThat(warning).contains("trusted labels nothing COMPLETE", "metrics.ttl"));
        }
    }

    /** The ontology is declared on the stream that these read, though they ask for no metric. */
    @Test
    void soDoThoseThatGiveRowsEarlyOrOfEmptyGroups() throws Exception {
        var labels = new StoredDataFolderFixture("labels");
        try (SessionInDataFolder sessionFolder =
                homeIn(labels.unpackTo(folder.resolve("opened")), Duration.ofSeconds(1))) {
            Files.delete(sessionFolder.folder.resolve("metrics.ttl"));
            sessionFolder.open().resume();
            for (String query : List.of("early", "timed_labels")) {
                List<String> now = finish(sessionFolder, query);
                List<String> then = labels.results().get(query + ".csv").lines().toList();
                assertThat(now).as(query).hasSameSizeAs(then);
                assertThat(now.subList(now.size() - 9, now.size())).noneMatch(line -> line.contains(",COMPLETE"));
                assertThat(then.subList(now.size() - 9, now.size())).anyMatch(line -> line.contains(",COMPLETE"));
            }
        }
    }

    private static SessionInDataFolder homeIn(Path data) {
        return homeIn(data, Duration.ofMinutes(20));
    }

    private static SessionInDataFolder homeIn(Path data, Duration tick) {
        var transport = new ReplayableTransport();
        transport.lines.addAll(UpgradeFixtureReadings.json(200, tick));
        transport.ended = true;
        return new SessionInDataFolder(StockWorkbench.STOCK.with(transport), data);
    }

    private static List<String> finish(SessionInDataFolder sessionFolder, String name) throws InterruptedException {
        Query query = sessionFolder.session.query(name);
        Tail.await("it was over", () -> query.status().state().isFinal());
        assertThat(query.status()).isEqualTo(Query.Status.of(Query.State.ENDED));
        return StoredDataFolderFixture.textsIn(sessionFolder.folder.resolve("out"))
                .get(name + ".csv")
                .lines()
                .toList();
    }

    private static boolean isComplete(String line) {
        return line.endsWith(",COMPLETE");
    }

    private static List<String> unlabelled(List<String> lines) {
        return lines.stream()
                .map(line -> line.substring(0, line.lastIndexOf(',')))
                .toList();
    }
}
