package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.engine.Query;
import weir.api.syntax.Script;
import weir.kit.StoredDataFolderFixture;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** Finishes the queries that version 1.0 stored partway, and holds their results against those of its own undisturbed run. */
class QueryUpgradeTest {
    private static final int HALFWAY = 113;
    private static final int END = 200;
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final String PAUSED = "paused";
    private static final Pattern LITERAL = Pattern.compile("\"[^\"]*\"\\^\\^");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"aggregates", "operators", "labels"})
    void liveQueriesFinishAsTheyWouldHave(String name) throws Exception {
        var storedFolder = new StoredDataFolderFixture(name);
        assertSame(finishLive(storedFolder, SECOND), storedFolder.results());
    }

    /** Its DECIMALs stay DOUBLEs, also where the server deploys the same text after each start. */
    @Test
    void aScriptKeepsItsMeaningWhileItIsUnchanged() throws Exception {
        var storedFolder = new StoredDataFolderFixture("decimals");
        Path data = storedFolder.unpackTo(folder.resolve("opened"));
        Path file = data.resolve("script.cql");
        var script = new Script(file.toString(), Files.readString(file), data);
        var transport = new ReplayableTransport();
        UpgradeFixtureReadings.json(HALFWAY, SECOND).forEach(line -> transport.lines.add("spoilt"));
        try (var sessionFolder = new SessionInDataFolder(StockWorkbench.STOCK.with(transport), data)) {
            for (int start = 0; start < 2; start++) {
                if (start > 0) {
                    sessionFolder.close();
                }
                sessionFolder.open().resume();
                assertThat(sessionFolder.session.deploy(script).queries()).isEmpty();
                assertThat(sessionFolder.session.reload()).isEmpty();
                sessionFolder.checkpoint();
            }
            assertThat(sessionFolder.session.deploy(script).queries()).isEmpty();
            List<String> all = UpgradeFixtureReadings.json(END, SECOND);
            transport.lines.addAll(all.subList(transport.lines.size(), all.size()));
            transport.ended = true;

            assertSame(results(sessionFolder), storedFolder.results());
            assertThat(sessionFolder.select("SELECT 0.1 + 0.2")).containsExactly("0.3");
        }
    }

    /** Their bounds, labels and NULL rows may be those of either version. */
    @Test
    void queriesThatArePlannedOtherwiseNowLoseAndDoubleNoRow() throws Exception {
        var storedFolder = new StoredDataFolderFixture("replanned");
        Map<String, String> now = finishLive(storedFolder, Duration.ofMinutes(20));
        Map<String, String> then = storedFolder.results();
        assertThat(now.keySet()).isEqualTo(then.keySet());
        for (String file : List.of("newest.csv", "berlin_rows.csv", "inherited.csv")) {
            assertThat(now.get(file)).as(file).isEqualTo(then.get(file));
        }
        for (String file : List.of("trusted.csv", "dated.csv", "singapore.csv", "berlin.csv", "berlin_hops.csv")) {
            assertThat(sum(now.get(file), "n")).as(file).isEqualTo(sum(then.get(file), "n"));
        }
        for (String file : List.of("singapore.csv", "berlin.csv")) {
            assertThat(sum(now.get(file), "total")).as(file).isEqualTo(sum(then.get(file), "total"));
            assertThat(column(now.get(file), "window_start")).as(file).doesNotHaveDuplicates();
        }
        assertThat(column(now.get("singapore.csv"), "window_start")
                        .map(start -> start.substring(14, 16))
                        .distinct())
                .as("the minutes of the stored edges, and then those of the wall clock")
                .containsExactly("30", "00");
        List<String> pairs = then.get("bounded.csv").lines().toList();
        assertThat(now.get("bounded.csv").lines().filter(line -> !line.endsWith(",")))
                .containsExactlyInAnyOrderElementsOf(
                        pairs.stream().filter(line -> !line.endsWith(",")).toList());
        assertThat(leftSides(now.get("bounded.csv"))).isEqualTo(leftSides(then.get("bounded.csv")));
    }

    @Test
    void aFiniteJobFinishesAsItWouldHave() throws Exception {
        var storedFolder = new StoredDataFolderFixture("finite");
        if (storedFolder.isToBeStored()) {
            storeFinite(storedFolder);
        }
        try (var sessionFolder = new SessionInDataFolder(
                StockWorkbench.STOCK, withInputs(storedFolder.unpackTo(folder.resolve("opened"))))) {
            sessionFolder.open();
            assertThat(sessionFolder.session.queries())
                    .isNotEmpty()
                    .noneMatch(query -> query.status().state().isFinal());
            sessionFolder.resume();
            assertSame(results(sessionFolder), storedFolder.results());
        }
    }

    /** {@code plug-ins.txt} lists the aggregates, operators, windows and shedders of that version. */
    @Test
    void thePlansHaveEveryPlugInThatADataFolderCanHold() throws Exception {
        var stored = new StringBuilder();
        for (String name : List.of("aggregates", "operators", "labels", "finite")) {
            Path data = new StoredDataFolderFixture(name).unpackTo(folder.resolve(name));
            for (Path checkpoint : new SessionInDataFolder(StockWorkbench.STOCK, data).checkpoints()) {
                stored.append(Files.readString(checkpoint, StandardCharsets.ISO_8859_1));
            }
        }
        assertThat(Files.readAllLines(Path.of("src/test/stored/plug-ins.txt")).stream()
                        .map(line -> line.substring(line.indexOf(' ') + 1))
                        // A text is stored after its length.
                        .filter(name -> stored.indexOf((char) name.length() + name) < 0))
                .as(
                        "those of a cluster, those that no finished query has, and stats, which is among the stored sources")
                .containsExactlyInAnyOrder(
                        "collate",
                        "exchange",
                        "findings",
                        "mark",
                        "merged_label",
                        "serial",
                        "signs_of_life",
                        "quality_note",
                        "watch",
                        "stats");
    }

    private Map<String, String> finishLive(StoredDataFolderFixture storedFolder, Duration tick) throws Exception {
        if (storedFolder.isToBeStored()) {
            storeLive(storedFolder, tick);
        }
        var transport = new ReplayableTransport();
        // What was read before the checkpoint must not be needed again.
        UpgradeFixtureReadings.json(HALFWAY, tick).forEach(line -> transport.lines.add("spoilt"));
        List<String> all = UpgradeFixtureReadings.json(END, tick);
        transport.lines.addAll(all.subList(transport.lines.size(), all.size()));
        transport.ended = true;
        try (var sessionFolder = new SessionInDataFolder(
                StockWorkbench.STOCK.with(transport), storedFolder.unpackTo(folder.resolve("opened")))) {
            // What the upgrade decided must outlast the next restart.
            sessionFolder.open().checkpoint();
            sessionFolder.close();
            sessionFolder.open().resume();
            for (Query query : toBePaused(sessionFolder)) {
                sessionFolder.await(PAUSED, Query.State.PAUSED);
                query.resume();
            }
            return results(sessionFolder);
        }
    }

    private void storeLive(StoredDataFolderFixture storedFolder, Duration tick) throws Exception {
        var whole = new ReplayableTransport();
        Map<String, String> results;
        try (SessionInDataFolder sessionFolder = begin(new SessionInDataFolder(
                StockWorkbench.STOCK.with(whole), storedFolder.copyGivenTo(folder.resolve("whole"))))) {
            whole.lines.addAll(UpgradeFixtureReadings.json(END, tick));
            whole.ended = true;
            results = results(sessionFolder);
        }
        var half = new ReplayableTransport();
        try (SessionInDataFolder sessionFolder = begin(new SessionInDataFolder(
                StockWorkbench.STOCK.with(half), storedFolder.copyGivenTo(folder.resolve("half"))))) {
            for (Query query : toBePaused(sessionFolder)) {
                query.pause();
                sessionFolder.await(PAUSED, Query.State.PAUSED);
            }
            feed(sessionFolder, half, UpgradeFixtureReadings.json(HALFWAY - 25, tick));
            Tail.await(
                    "most sinks had written",
                    () -> StoredDataFolderFixture.textsIn(sessionFolder.folder.resolve("out"))
                                    .size()
                            >= results.size() - 3);
            // These results may still wait for their sinks.
            feed(sessionFolder, half, UpgradeFixtureReadings.json(HALFWAY, tick));
            storedFolder.store(sessionFolder.folder, results);
        }
    }

    private static void feed(SessionInDataFolder sessionFolder, ReplayableTransport transport, List<String> lines)
            throws InterruptedException {
        transport.lines.addAll(lines.subList(transport.lines.size(), lines.size()));
        Tail.await(
                "all was read and worked off",
                () -> sessionFolder.session.intakes().stream()
                                .allMatch(intake -> !intake.live() || intake.read() == lines.size())
                        && sessionFolder.session.queries().stream()
                                .allMatch(query -> query.name().equals(PAUSED)
                                        || query.figures().backlogBytes() == 0));
        sessionFolder.checkpoint();
    }

    private void storeFinite(StoredDataFolderFixture storedFolder) throws Exception {
        Map<String, String> results;
        try (SessionInDataFolder sessionFolder = begin(new SessionInDataFolder(
                StockWorkbench.STOCK, withInputs(storedFolder.copyGivenTo(folder.resolve("whole")))))) {
            results = results(sessionFolder);
        }
        Path half = withInputs(storedFolder.copyGivenTo(folder.resolve("half")));
        try (SessionInDataFolder sessionFolder = begin(new SessionInDataFolder(StockWorkbench.STOCK, half))) {
            Query first = sessionFolder.session.query("slack_whole");
            while (first.steps().stream().allMatch(step -> step.rows() < 3000)) {
                Thread.onSpinWait();
            }
        }
        for (String input : StoredDataFolderFixture.textsIn(half.resolve("in")).keySet()) {
            Files.delete(half.resolve("in").resolve(input));
        }
        storedFolder.store(half, results);
    }

    private static Path withInputs(Path data) throws IOException {
        Path in = Files.createDirectory(data.resolve("in"));
        StockWorkbench.write(
                in.resolve("readings.jsonl"), String.join("\n", UpgradeFixtureReadings.json(15_000, SECOND)) + "\n");
        List<String> rows = UpgradeFixtureReadings.csv(15_000, SECOND);
        StockWorkbench.write(
                in.resolve("part-1.csv"), "ts,k,v,x,seq\n" + String.join("\n", rows.subList(0, 1000)) + "\n");
        StockWorkbench.write(
                in.resolve("part-2.csv"), "ts,k,v,x,seq\n" + String.join("\n", rows.subList(1000, rows.size())) + "\n");
        return data;
    }

    private static SessionInDataFolder begin(SessionInDataFolder sessionFolder) {
        sessionFolder.open();
        StoredDataFolderFixture.textsIn(sessionFolder.folder).forEach((name, text) -> {
            if (name.endsWith(".cql")) {
                sessionFolder
                        .session
                        .prepare(new Script(name, text, sessionFolder.folder))
                        .start();
            }
        });
        return sessionFolder;
    }

    private static List<Query> toBePaused(SessionInDataFolder sessionFolder) {
        return sessionFolder.session.queries().stream()
                .filter(query -> query.name().equals(PAUSED))
                .toList();
    }

    private static Map<String, String> results(SessionInDataFolder sessionFolder) throws InterruptedException {
        for (Query query : sessionFolder.session.queries()) {
            Tail.await(query.name() + " was over", () -> query.status().state().isFinal());
            assertThat(query.status()).as(query.name()).isEqualTo(Query.Status.of(Query.State.ENDED));
        }
        return StoredDataFolderFixture.textsIn(sessionFolder.folder.resolve("out"));
    }

    private static void assertSame(Map<String, String> now, Map<String, String> then) {
        assertThat(now.keySet()).isNotEmpty().isEqualTo(then.keySet());
        then.forEach((file, text) -> {
            if (file.endsWith(".ttl")) {
                // That version kept the last value of a commit in memory, so the stored file lacks one for good.
                List<String> found = literals(now.get(file));
                assertThat(literals(text)).containsSubsequence(found).hasSize(found.size() + 1);
            } else if (file.equals("continuous.csv") || file.startsWith("moving_")) {
                // That version merged a continuous window's rows in another order, which shows in last digits.
                assertThat(rounded(now.get(file))).as(file).isEqualTo(rounded(text));
            } else {
                assertThat(now.get(file)).as(file).isEqualTo(text);
            }
        });
    }

    private static String rounded(String csv) {
        return Pattern.compile("\\d+\\.\\d{10,}")
                .matcher(csv)
                .replaceAll(number -> new BigDecimal(number.group())
                        .round(new MathContext(10))
                        .stripTrailingZeros()
                        .toPlainString());
    }

    /** Turtle may name its blank nodes in any way. */
    private static List<String> literals(String turtle) {
        return LITERAL.matcher(turtle).results().map(MatchResult::group).toList();
    }

    private static Stream<String> column(String csv, String name) {
        int index =
                List.of(csv.lines().findFirst().orElseThrow().split(",", -1)).indexOf(name);
        return csv.lines().skip(1).map(line -> line.split(",", -1)[index]);
    }

    private static long sum(String csv, String name) {
        return column(csv, name).mapToLong(Long::parseLong).sum();
    }

    private static Set<String> leftSides(String csv) {
        return new TreeSet<>(csv.lines()
                .map(line -> line.substring(0, line.lastIndexOf(',')))
                .toList());
    }
}
