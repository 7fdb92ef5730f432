package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.RestartingScriptRunner;
import weir.scripts.StockWorkbench;

class RepeatedHourRecoveryTest {
    private static final List<String> TIMES = IntStream.range(0, 51)
            .mapToObj(half -> ZonedDateTime.of(2024, 10, 27, 0, 0, 0, 0, ZoneId.of("Europe/Berlin"))
                    .plusMinutes(30L * half)
                    .toLocalDateTime()
                    .toString())
            .toList();
    private static final String STREAM = """
            SET time_zone = 'Europe/Berlin';
            CREATE STREAM s (ts TIMESTAMP, v BIGINT) ORDER BY ts %s;
            CREATE COMPLETENESS ON s WITH (every = '30 minutes');
            """;

    @TempDir
    Path folder;

    @Test
    void aLiveWindowThatOutlastsTheHourIsCompleteAcrossCrashesAndOneThatClosesFirstIsNot() throws Exception {
        var transport = new ReplayableTransport();
        try (var sessionFolder =
                new SessionInDataFolder(StockWorkbench.STOCK.with(transport), folder.resolve("home")).open()) {
            sessionFolder.start(STREAM.formatted("SLACK 0 SECONDS WITH (transport = 'tape')") + """
                    CREATE SINK short WITH (path = 'short.csv');
                    CREATE SINK long WITH (path = 'long.csv');
                    INSERT INTO short SELECT SUM(v) AS v, COMPLETENESS() = 'COMPLETE' AS ok FROM s [TUMBLE 1 HOUR];
                    INSERT INTO long SELECT SUM(v) AS v, COMPLETENESS() = 'COMPLETE' AS ok FROM s [TUMBLE 1 DAY];
                    """);
            for (int row = 0; row < TIMES.size(); row++) {
                transport.lines.add("{\"ts\": \"%s\", \"v\": %d}".formatted(TIMES.get(row), row));
                sessionFolder.awaitRead(row + 1);
                if (row == 5 || row == 7) {
                    sessionFolder.checkpoint();
                    sessionFolder.crash();
                    sessionFolder.open().resume();
                }
            }

            sessionFolder.awaitFile("long.csv", "v,ok\n1225,true\n");
            sessionFolder.awaitFile(
                    "short.csv",
                    IntStream.range(0, 25)
                            .mapToObj(hour -> (4 * hour + 1) + "," + (hour != 2) + "\n")
                            .collect(Collectors.joining("", "v,ok\n", "")));
        }
    }

    @Test
    void aFileIsResolvedAlikeWhereverItsRunIsRestarted() throws Exception {
        var text = new StringBuilder("ts,v\n");
        TIMES.forEach(time -> text.append("%s,%d\n".formatted(time, text.length())));
        StockWorkbench.write(folder.resolve("s.csv"), text.toString());
        for (String slack : List.of("", "SLACK 1 SECOND")) {
            Script script = StockWorkbench.script(
                    STREAM.formatted(slack + " WITH (path = 's.csv')") + "SELECT ts, v FROM s;", folder);
            var restarted = new RestartingScriptRunner(
                    StockWorkbench.STOCK, script, Map.of("batch_size", "1"), folder.resolve("data" + slack), () -> 6);

            assertThat(restarted.rows())
                    .extracting(row -> row.get(0))
                    .hasSameSizeAs(TIMES)
                    .doesNotHaveDuplicates();
            assertThat(restarted.summary()).isEmpty();
        }
    }
}
