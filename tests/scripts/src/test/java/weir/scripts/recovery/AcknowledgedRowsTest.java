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

    private final AcknowledgingTransport receipts = new AcknowledgingTransport();
    private SessionFolder home;

    @BeforeEach
    void open(@TempDir Path folder) {
        home = new SessionFolder(StockWorkbench.STOCK.with(receipts), folder.resolve("data"));
        home.settings.put("checkpoint_interval", "1 hour");
        home.open();
    }

    @AfterEach
    void close() {
        home.close();
    }

    private Job.Intake stream() {
        return home.session.intakes().stream()
                .filter(intake -> intake.name().equals("s"))
                .findFirst()
                .orElseThrow();
    }

    private static Map<Loss.Reason, Long> counts(List<Job.Tally> tallies) {
        return tallies.stream().collect(Collectors.toMap(tally -> tally.first().reason(), Job.Tally::count));
    }

    private Map<Loss.Reason, Long> droppedByQuery() {
        return counts(home.session.query("q").dropped().losses());
    }

    private void pause() throws InterruptedException {
        home.session.query("q").pause();
        home.await("q", Query.State.PAUSED);
    }

    private List<Path> attachments(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(home.folder.resolve("checkpoints/attachments"))) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void aStreamsCountsOutlastItsClosingAndACrash() throws Exception {
        home.start(STREAM + COPY);
        receipts.send(5, "\"soon\"", 4, 6);
        home.awaitFile("copy.csv", "ts\n5\n6\n");
        pause();
        receipts.send(7, 8, 9);
        home.start(STREAM.replace("SLACK 0", "SLACK 1") + COPY);
        receipts.send(20, 10);
        home.awaitRead(9);
        home.crash();
        home.open().resume();
        home.awaitRead(9);
        home.awaitFile("copy.csv", "ts\n5\n6\n20\n");
        home.session.drop("q");
        home.close();
        home.open();
        assertThat(counts(stream().losses()))
                .isEqualTo(Map.of(Loss.Reason.UNREADABLE, 1L, Loss.Reason.LATE, 2L, Loss.Reason.DISCARDED, 3L));
        assertThat(stream().latest()).extracting(Loss::raw).contains("{\"ts\": 4}", "{\"ts\": 8}");
        assertThat(home.warnings).anyMatch(warning -> warning.contains("s has discarded 3 rows"));
    }

    @Test
    void aCrashBeforeASuccessorHasStartedLosesNothing() throws Exception {
        home.start(STREAM + COPY);
        pause();
        receipts.send(1, 2);
        home.session.prepare(StockWorkbench.script(COPY.replace("SELECT ts", "SELECT ts + 1 AS ts"), home.folder));
        home.checkpoint();
        receipts.send(3);
        home.crash();
        home.open().resume();
        home.awaitFile("copy.csv", "ts\n2\n3\n4\n");
        assertThat(stream().losses()).isEmpty();
    }

    @Test
    void aCrashBeforeAReplacementWithNoSinkHasStartedCountsTheJournal() throws Exception {
        home.start(STREAM + COPY);
        pause();
        receipts.send(1, 2);
        home.session.prepare(StockWorkbench.script("CREATE OR REPLACE QUERY q AS SELECT ts + 1 FROM s", home.folder));
        home.checkpoint();
        receipts.send(3);
        for (int crashes = 0; crashes < 2; crashes++) {
            home.crash();
            home.open().resume();
            assertThat(counts(stream().losses())).isEqualTo(Map.of(Loss.Reason.DISCARDED, 3L));
        }
    }

    @Test
    void aFailedQueryGetsTheJournalAtTheNextStartAndNothingStaysCounted() throws Exception {
        home.start(STREAM + COPY);
        pause();
        receipts.send(1, 2);
        home.session.query("q").subscribe(rows -> {
            throw new IllegalStateException("broken");
        });
        home.session.query("q").resume();
        home.await("q", Query.State.FAILED);
        home.checkpoint();
        home.close();
        home.open().resume();
        home.session.query("q").resume();
        home.awaitFile("copy.csv", "ts\n1\n2\n");
        assertThat(stream().read()).isEqualTo(2);
        assertThat(stream().losses()).isEmpty();
    }

    @Test
    void whatAFailedQueryMissesIsCountedWhenItIsTriedAgain() throws Exception {
        home.start(STREAM + COPY + OTHER);
        home.session.query("q").subscribe(rows -> {
            throw new IllegalStateException("broken");
        });
        pause();
        receipts.send(1);
        home.awaitRead(1);
        home.checkpoint();
        home.session.query("q").resume();
        home.await("q", Query.State.FAILED);
        home.checkpoint();
        receipts.send(2, 3, 4);
        home.awaitRead(4);
        home.close();
        home.open().resume();
        home.session.query("q").resume();
        receipts.send(5);
        home.awaitFile("copy.csv", "ts\n1\n5\n");
        assertThat(droppedByQuery()).isEqualTo(Map.of(Loss.Reason.MISSED, 3L));
    }

    @ParameterizedTest
    @CsvSource({"middle, 2, 1 4 5 6", "length, 2, 1 4 5 6", "end, 3, 1 2 3", "segment, 6, ''", "all, 1, ''"})
    void aDamagedJournalCostsItsRowsAndTheRestIsRead(String damage, long lost, String kept) throws Exception {
        home.start(STREAM + COPY);
        receipts.send(0);
        home.awaitFile("copy.csv", "ts\n0\n");
        home.close();
        home.open().resume();
        home.checkpoint();
        pause();
        for (Object[] times : new Object[][] {{1}, {2, 3}, {4, 5, 6}}) {
            receipts.send(times);
        }
        home.crash();
        List<Path> segments = attachments(".journal");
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

        home.open().resume();
        receipts.send(7);
        home.crash();
        home.open().resume();
        home.session.query("q").resume();
        home.awaitFile("copy.csv", ("ts 0 " + kept + " 7 ").replaceAll(" +", "\n"));
        assertThat(counts(stream().losses())).isEqualTo(Map.of(Loss.Reason.UNREADABLE, lost));
        assertThat(home.warnings).anyMatch(warning -> warning.contains("the journal"));
    }

    @Test
    void aLostBacklogFileAndAFullBacklogAreCountedAndVoid() throws Exception {
        StockWorkbench.write(home.folder.resolve("said.csv"), "since,until\n0,\n");
        home.start("SET spool_memory = '1 KB'; SET max_backlog = '4 KB';" + STREAM + OTHER + """
                CREATE TABLE said (since BIGINT, until BIGINT) WITH (path = 'said.csv');
                CREATE COMPLETENESS ON s FROM said;
                CREATE SINK counts WITH (path = 'counts.csv');
                CREATE QUERY q AS INSERT INTO counts SELECT COUNT(*) AS n, COMPLETENESS() AS label FROM s [TUMBLE 20];
                """);
        pause();
        for (int time = 0; time < 40; time += 2) {
            receipts.send(time, time + 1);
            home.awaitRead(time + 2L);
        }
        for (int time = 40; droppedByQuery().isEmpty(); time++) {
            receipts.send(40);
            home.awaitRead(time + 1L);
        }
        long sent = stream().read();
        home.checkpoint();
        home.crash();
        Files.delete(attachments(".backlog").get(0));
        home.open().resume();
        var tail = new Tail(home.session.query("q"));
        home.session.query("q").resume();
        Tail.await("the backlog was read", () -> tail.query().figures().backlogBytes() == 0);
        receipts.send(100);
        List<String> rows = tail.next(3);
        assertThat(rows).noneMatch(row -> row.endsWith("COMPLETE") && !row.startsWith("20 "));
        assertThat(rows.stream()
                                .mapToLong(row -> Long.parseLong(row.substring(0, row.indexOf(' '))))
                                .sum()
                        + droppedByQuery().get(Loss.Reason.MISSED))
                .isEqualTo(sent);
        assertThat(home.warnings).anyMatch(warning -> warning.contains("is missing or damaged"));
    }

    @Test
    void rowsThatAreAheadOfTheClockOutlastACrash() throws Exception {
        home.start(STREAM.replace("BIGINT", "TIMESTAMP FORMAT 'epoch_s'").replace("SLACK 0", "SLACK 0 SECONDS") + COPY);
        long now = Instant.parse("2030-01-01T00:00:00Z").getEpochSecond();
        receipts.send(now + 60, now);
        home.awaitFile("copy.csv", "ts\n2030-01-01T00:00:00Z\n");
        home.crash();
        home.bench = home.bench.at(Clock.fixed(Instant.ofEpochSecond(now + 90), ZoneOffset.UTC));
        home.open().resume();
        receipts.send(now + 90);
        home.awaitFile("copy.csv", "ts\n2030-01-01T00:00:00Z\n2030-01-01T00:01:00Z\n2030-01-01T00:01:30Z\n");
    }

    @Test
    void withAFullDiskSendersAreRefused() throws Exception {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.exists(full));
        home.start(STREAM + COPY
                + "CREATE STREAM p (ts BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push'); SELECT * FROM p");
        home.checkpoint();
        Path link = Files.createSymbolicLink(home.folder.resolve("checkpoints/draft"), full);
        receipts.send(1);
        home.await("q", Query.State.SUSPENDED);
        assertThatThrownBy(() -> receipts.send(2))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("is full");
        assertThatThrownBy(() -> home.session.inlet("p").pushRow(2)).hasMessageContaining("is full");
        Files.delete(link);
        home.awaitFile("copy.csv", "ts\n1\n");
        home.await("q", Query.State.RUNNING);
    }

    @Test
    void withNoDataFolderAStopGivesTheQueriesWhatWasTakenInOrCountsIt() throws Exception {
        home.close();
        for (boolean paused : List.of(false, true)) {
            home.session = home.bench.engine().open(Map.of(), home.warnings::add);
            home.start(STREAM + "CREATE QUERY q AS SELECT ts FROM s");
            Query query = home.session.query("q");
            if (paused) {
                pause();
            }
            receipts.send(IntStream.range(0, 20_000).boxed().toArray());
            home.close();
            assertThat(query.figures().rows()).isEqualTo(paused ? 0 : 20_000);
            assertThat(counts(stream().losses())).isEqualTo(paused ? Map.of(Loss.Reason.DISCARDED, 20_000L) : Map.of());
        }
    }
}
