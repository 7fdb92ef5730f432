package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** Each row that a stream has acknowledged is in a result, or is counted once as dropped. */
class AcknowledgedRowsTest {
    private static final String STREAM =
            "CREATE OR REPLACE STREAM s (ts BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'receipts');";
    private static final String COPY = """
            CREATE OR REPLACE SINK copy WITH (path = 'copy.csv');
            CREATE OR REPLACE QUERY q AS INSERT INTO copy SELECT ts FROM s;
            """;
    private static final String OTHER = "CREATE QUERY other AS SELECT ts FROM s;";

    private final AcknowledgingTransport transport = new AcknowledgingTransport();
    private SessionInDataFolder sessionFolder;

    @BeforeEach
    void open(@TempDir Path folder) {
        sessionFolder = new SessionInDataFolder(StockWorkbench.STOCK.with(transport), folder.resolve("data"));
        sessionFolder.settings.put("checkpoint_interval", "1 hour");
        sessionFolder.open();
    }

    @AfterEach
    void close() {
        sessionFolder.close();
    }

    private Job.Intake stream() {
        return sessionFolder.session.intakes().stream()
                .filter(intake -> intake.name().equals("s"))
                .findFirst()
                .orElseThrow();
    }

    private static Map<Loss.Reason, Long> counts(List<Job.Tally> tallies) {
        return tallies.stream().collect(Collectors.toMap(tally -> tally.first().reason(), Job.Tally::count));
    }

    private Map<Loss.Reason, Long> droppedByQuery() {
        return counts(sessionFolder.session.query("q").dropped().losses());
    }

    private void pause() throws InterruptedException {
        sessionFolder.session.query("q").pause();
        sessionFolder.await("q", Query.State.PAUSED);
    }

    private List<Path> attachments(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(sessionFolder.folder.resolve("checkpoints/attachments"))) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    /** Its name is random, so it is told by the number of its first entry. The journal's segments lie in a folder of their own. */
    private Path oldestBacklogSegment() throws IOException {
        var byFirstEntry = new TreeMap<Long, Path>();
        for (Path file : attachments(".segment")) {
            if (file.getParent().endsWith("attachments")) {
                byFirstEntry.put(ByteBuffer.wrap(Files.readAllBytes(file)).getLong(Integer.BYTES), file);
            }
        }
        return byFirstEntry.firstEntry().getValue();
    }

    @Test
    void aStreamsCountsOutlastItsClosingAndACrash() throws Exception {
        sessionFolder.start(STREAM + COPY);
        transport.send(5, "\"soon\"", 4, 6);
        sessionFolder.awaitFile("copy.csv", "ts\n5\n6\n");
        pause();
        transport.send(7, 8, 9);
        sessionFolder.start(STREAM.replace("SLACK 0", "SLACK 1") + COPY);
        transport.send(20, 10);
        sessionFolder.awaitRead(9);
        sessionFolder.crash();
        sessionFolder.open().resume();
        sessionFolder.awaitRead(9);
        sessionFolder.awaitFile("copy.csv", "ts\n5\n6\n7\n8\n9\n20\n");
        pause();
        transport.send(21, 22, 23);
        sessionFolder.session.drop("q");
        sessionFolder.close();
        sessionFolder.open();
        assertThat(counts(stream().losses()))
                .isEqualTo(Map.of(Loss.Reason.UNREADABLE, 1L, Loss.Reason.LATE, 2L, Loss.Reason.DISCARDED, 3L));
        assertThat(stream().latest()).extracting(Loss::raw).contains("{\"ts\": 4}", "{\"ts\": 22}");
        assertThat(sessionFolder.warnings).anyMatch(warning -> warning.contains("s has discarded 3 rows"));
    }

    @Test
    void aCrashBeforeASuccessorHasStartedLosesNothing() throws Exception {
        sessionFolder.start(STREAM + COPY);
        pause();
        transport.send(1, 2);
        sessionFolder.session.prepare(
                StockWorkbench.script(COPY.replace("SELECT ts", "SELECT ts + 1 AS ts"), sessionFolder.folder));
        sessionFolder.checkpoint();
        transport.send(3);
        sessionFolder.crash();
        sessionFolder.open().resume();
        sessionFolder.awaitFile("copy.csv", "ts\n2\n3\n4\n");
        assertThat(stream().losses()).isEmpty();
    }

    @Test
    void aCrashBeforeAReplacementWithNoSinkHasStartedCountsTheJournal() throws Exception {
        sessionFolder.start(STREAM + COPY);
        pause();
        transport.send(1, 2);
        sessionFolder.session.prepare(
                StockWorkbench.script("CREATE OR REPLACE QUERY q AS SELECT ts + 1 FROM s", sessionFolder.folder));
        sessionFolder.checkpoint();
        transport.send(3);
        for (int crashes = 0; crashes < 2; crashes++) {
            sessionFolder.crash();
            sessionFolder.open().resume();
            assertThat(counts(stream().losses())).isEqualTo(Map.of(Loss.Reason.DISCARDED, 3L));
        }
    }

    @Test
    void aFailedQueryGetsTheJournalAtTheNextStartAndNothingStaysCounted() throws Exception {
        sessionFolder.start(STREAM + COPY);
        pause();
        transport.send(1, 2);
        sessionFolder.session.query("q").subscribe(rows -> {
            throw new IllegalStateException("broken");
        });
        sessionFolder.session.query("q").resume();
        sessionFolder.await("q", Query.State.FAILED);
        sessionFolder.checkpoint();
        sessionFolder.close();
        sessionFolder.open().resume();
        sessionFolder.session.query("q").resume();
        sessionFolder.awaitFile("copy.csv", "ts\n1\n2\n");
        assertThat(stream().read()).isEqualTo(2);
        assertThat(stream().losses()).isEmpty();
    }

    @Test
    void whatAFailedQueryMissesIsCountedWhenItIsTriedAgain() throws Exception {
        sessionFolder.start(STREAM + COPY + OTHER);
        sessionFolder.session.query("q").subscribe(rows -> {
            throw new IllegalStateException("broken");
        });
        pause();
        transport.send(1);
        sessionFolder.awaitRead(1);
        sessionFolder.checkpoint();
        sessionFolder.session.query("q").resume();
        sessionFolder.await("q", Query.State.FAILED);
        sessionFolder.checkpoint();
        transport.send(2, 3, 4);
        sessionFolder.awaitRead(4);
        sessionFolder.close();
        sessionFolder.open().resume();
        sessionFolder.session.query("q").resume();
        transport.send(5);
        sessionFolder.awaitFile("copy.csv", "ts\n1\n5\n");
        assertThat(droppedByQuery()).isEqualTo(Map.of(Loss.Reason.MISSED, 3L));
    }

    @ParameterizedTest
    @CsvSource({"middle, 2, 1 4 5 6", "length, 2, 1 4 5 6", "end, 3, 1 2 3", "segment, 6, ''", "all, 1, ''"})
    void aDamagedJournalCostsItsRowsAndTheRestIsRead(String damage, long lost, String kept) throws Exception {
        sessionFolder.start(STREAM + COPY);
        transport.send(0);
        sessionFolder.awaitFile("copy.csv", "ts\n0\n");
        sessionFolder.close();
        sessionFolder.open().resume();
        sessionFolder.checkpoint();
        pause();
        for (Object[] times : new Object[][] {{1}, {2, 3}, {4, 5, 6}}) {
            transport.send(times);
        }
        sessionFolder.crash();
        List<Path> segments = attachments(".segment");
        Path segment = segments.get(segments.size() - 1);
        byte[] bytes = Files.readAllBytes(segment);
        int inSecond = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("{\"ts\": 2}");
        int second = 0;
        for (int next = 0; next < inSecond; next += ByteBuffer.wrap(bytes).getInt(next) + 2 * Integer.BYTES) {
            second = next;
        }
        bytes[damage.equals("length") ? second + 2 : inSecond] ^= damage.matches("middle|length") ? (byte) 1 : 0;
        Files.write(segment, damage.equals("end") ? Arrays.copyOf(bytes, bytes.length - 9) : bytes);
        if (damage.matches("segment|all")) {
            for (Path file : damage.equals("all") ? segments : List.of(segment)) {
                Files.delete(file);
            }
        }
        if (damage.equals("all")) {
            Files.delete(segment.getParent());
            Files.delete(attachments(".extent").get(0));
        }

        sessionFolder.open().resume();
        transport.send(7);
        sessionFolder.crash();
        sessionFolder.open().resume();
        sessionFolder.session.query("q").resume();
        sessionFolder.awaitFile("copy.csv", ("ts 0 " + kept + " 7 ").replaceAll(" +", "\n"));
        assertThat(counts(stream().losses())).isEqualTo(Map.of(Loss.Reason.UNREADABLE, lost));
        assertThat(sessionFolder.warnings).anyMatch(warning -> warning.contains("the journal"));
    }

    @Test
    void aLostBacklogFileAndAFullBacklogAreCountedAndVoid() throws Exception {
        StockWorkbench.write(sessionFolder.folder.resolve("said.csv"), "since,until\n0,\n");
        sessionFolder.start("SET spool_memory = '1 KB'; SET max_backlog = '4 KB';" + STREAM + OTHER + """
                CREATE TABLE said (since BIGINT, until BIGINT) WITH (path = 'said.csv');
                CREATE COMPLETENESS ON s FROM said;
                CREATE SINK counts WITH (path = 'counts.csv');
                CREATE QUERY q AS INSERT INTO counts SELECT COUNT(*) AS n, COMPLETENESS() AS label FROM s [TUMBLE 20];
                """);
        pause();
        for (int time = 0; time < 40; time += 2) {
            transport.send(time, time + 1);
            sessionFolder.awaitRead(time + 2L);
        }
        for (int time = 40; droppedByQuery().isEmpty(); time++) {
            transport.send(40);
            sessionFolder.awaitRead(time + 1L);
        }
        long sent = stream().read();
        sessionFolder.checkpoint();
        sessionFolder.crash();
        Files.delete(oldestBacklogSegment());
        sessionFolder.open().resume();
        var tail = new Tail(sessionFolder.session.query("q"));
        sessionFolder.session.query("q").resume();
        Tail.await("the backlog was read", () -> tail.query().figures().backlogBytes() == 0);
        transport.send(100);
        List<String> rows = tail.next(3);
        assertThat(rows).noneMatch(row -> row.endsWith("COMPLETE") && !row.startsWith("20 "));
        assertThat(rows.stream()
                                .mapToLong(row -> Long.parseLong(row.substring(0, row.indexOf(' '))))
                                .sum()
                        + droppedByQuery().get(Loss.Reason.MISSED))
                .isEqualTo(sent);
        assertThat(sessionFolder.warnings).anyMatch(warning -> warning.contains("is missing or damaged"));
    }

    @Test
    void rowsThatAreAheadOfTheClockOutlastACrash() throws Exception {
        sessionFolder.start(
                STREAM.replace("BIGINT", "TIMESTAMP FORMAT 'epoch_s'").replace("SLACK 0", "SLACK 0 SECONDS") + COPY);
        long now = Instant.parse("2030-01-01T00:00:00Z").getEpochSecond();
        transport.send(now + 60, now);
        sessionFolder.awaitFile("copy.csv", "ts\n2030-01-01T00:00:00Z\n");
        sessionFolder.crash();
        sessionFolder.bench = sessionFolder.bench.at(Clock.fixed(Instant.ofEpochSecond(now + 90), ZoneOffset.UTC));
        sessionFolder.open().resume();
        transport.send(now + 90);
        sessionFolder.awaitFile("copy.csv", "ts\n2030-01-01T00:00:00Z\n2030-01-01T00:01:00Z\n2030-01-01T00:01:30Z\n");
    }

    @Test
    void withAFullDiskSendersAreRefused() throws Exception {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full));
        sessionFolder.start(STREAM + COPY
                + "CREATE STREAM p (ts BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push'); SELECT * FROM p");
        sessionFolder.checkpoint();
        Path link = Files.createSymbolicLink(sessionFolder.folder.resolve("checkpoints/draft"), full);
        transport.send(1);
        sessionFolder.await("q", Query.State.SUSPENDED);
        assertThatThrownBy(() -> transport.send(2))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("is full");
        assertThatThrownBy(() -> sessionFolder.session.inlet("p").pushRow(2)).hasMessageContaining("is full");
        Files.delete(link);
        sessionFolder.awaitFile("copy.csv", "ts\n1\n");
        sessionFolder.await("q", Query.State.RUNNING);
    }

    @Test
    void withNoDataFolderAStopGivesTheQueriesWhatWasTakenInOrCountsIt() throws Exception {
        sessionFolder.close();
        for (boolean paused : List.of(false, true)) {
            sessionFolder.session = sessionFolder.bench.engine().open(Map.of(), sessionFolder.warnings::add);
            sessionFolder.start(STREAM + "CREATE QUERY q AS SELECT ts FROM s");
            Query query = sessionFolder.session.query("q");
            if (paused) {
                pause();
            }
            transport.send(IntStream.range(0, 20_000).boxed().toArray());
            sessionFolder.close();
            assertThat(query.figures().rows()).isEqualTo(paused ? 0 : 20_000);
            assertThat(counts(stream().losses())).isEqualTo(paused ? Map.of(Loss.Reason.DISCARDED, 20_000L) : Map.of());
        }
    }
}
