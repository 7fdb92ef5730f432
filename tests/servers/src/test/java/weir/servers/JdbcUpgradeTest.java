package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.Test;
import weir.kit.StoredDataFolderFixture;
import weir.kit.StoredDataFolderSession;
import weir.kit.Workbench;

/** Goes on from what version 1.0 stored. Each number must count once. */
class JdbcUpgradeTest extends DatabaseTestBase {
    private static final String INSERTED = "SELECT n FROM inserted ORDER BY n";
    private static final String UPSERTED = "SELECT n FROM upserted ORDER BY n";

    private final Workbench bench = Workbench.ofClassPath().at(Clock.systemUTC());
    private final Map<String, String> settings =
            Map.of("DATABASE", database.url() + "?sslmode=disable", "PASSWORD", PostgresServer.PASSWORD);

    @Test
    void aQueryIsReadOnFromWhereItWas() throws Exception {
        var storedFolder = new StoredDataFolderFixture("jdbc-source");
        if (storedFolder.isToBeStored()) {
            try (var run = StoredDataFolderSession.begin(storedFolder, bench, folder.resolve("stored"), settings)) {
                while (run.session().intakes().stream().allMatch(intake -> intake.read() < 3000)) {
                    Thread.onSpinWait();
                }
            }
            storedFolder.store(folder.resolve("stored"), Map.of());
        }
        assertThat(StoredDataFolderFixture.textsIn(
                        storedFolder.unpackTo(folder.resolve("seen")).resolve("out")))
                .doesNotContainKey("asked.csv");
        try (var run = StoredDataFolderSession.resume(storedFolder, bench, folder.resolve("opened"), settings)) {
            assertThat(run.firstRow("asked.csv")).isEqualTo("20000,200010000");
        }
    }

    @Test
    void sinksGetTheResultsThatWaitedAndThenTheBacklog() throws Exception {
        var storedFolder = new StoredDataFolderFixture("jdbc-sinks");
        if (storedFolder.isToBeStored()) {
            try (var run = StoredDataFolderSession.begin(storedFolder, bench, folder.resolve("stored"), settings)) {
                run.push("numbers", 1, 3);
                database.await(INSERTED, "1", "2", "3");
                database.await(UPSERTED, "1", "2", "3");
                run.checkpoint();
                database.stop();
                run.pileUp();
                storedFolder.store(run.data(), Map.of());
            }
            database.start();
        } else {
            // The tables as that version left them.
            database.execute("""
                    CREATE TABLE inserted (n bigint);
                    INSERT INTO inserted VALUES (1), (2), (3);
                    CREATE TABLE upserted (k bigint PRIMARY KEY, n bigint);
                    INSERT INTO upserted VALUES (1, 1), (2, 2), (3, 3)""");
        }
        try (var run = StoredDataFolderSession.resume(storedFolder, bench, folder.resolve("opened"), settings)) {
            run.finishNumbers();
        }
        assertThat(database.rows(INSERTED)).containsExactly("1", "2", "3", "4", "5", "6", "7", "8", "9", "10");
        assertThat(database.rows(UPSERTED)).containsExactly("3", "4", "5", "6", "7", "8", "9", "10");
    }
}
