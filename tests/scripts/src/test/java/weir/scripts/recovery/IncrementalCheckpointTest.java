package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.engine.Query;
import weir.api.io.Inlet;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** Checkpoints of state that fits in the heap, and is too large to be written whole each time. */
class IncrementalCheckpointTest {
    private static final int KEYS = 150_000;
    private static final String GROUPS = "SELECT k, COUNT(*) AS n, SUM(v) AS total FROM s [TUMBLE 100] GROUP BY k";

    private final SplittableRandom random = new SplittableRandom(3);
    private final long[] counts = new long[KEYS];
    private final long[] sums = new long[KEYS];
    private SessionInDataFolder home;
    private long time;

    @BeforeEach
    void open(@TempDir Path folder) {
        home = new SessionInDataFolder(StockWorkbench.STOCK.with(), folder.resolve("data"));
        home.settings.put("checkpoint_interval", "1 hour");
        home.open();
    }

    @AfterEach
    void close() {
        home.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                GROUPS,
                "SELECT k, COUNT(*) AS n, SUM(v) AS total FROM s [PARTITION BY k SESSION 100] GROUP BY k",
                "SELECT a.t, b.t FROM texts [TUMBLE 100] AS a JOIN texts [TUMBLE 100] AS b ON a.k = b.k"
            })
    void withOneKeyInAHundredChangedACheckpointWritesUnderATwentiethOfTheState(String select) throws Exception {
        fill(select);
        Map<Path, Long> before = durableFiles();
        long state = before.values().stream().mapToLong(Long::longValue).sum();

        changeOneKeyInAHundred();

        long written = durableFiles().entrySet().stream()
                .filter(file -> !before.containsKey(file.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        assertThat(written).isBetween(state / 500, state / 20);
    }

    @Test
    void aDamagedCheckpointAndADamagedStateFileGiveWayToTheirCopies() throws Exception {
        fill(GROUPS);
        changeOneKeyInAHundred();
        home.crash();
        Path file = stateFiles().get(0);
        flipABit(file);
        flipABit(home.checkpoints().get(home.checkpoints().size() - 1));

        home.open();

        assertThat(home.warnings).anyMatch(warning -> warning.contains(file + " was damaged"));
        assertFinishes(counts, sums);
    }

    @Test
    void aFileWithNoWholeCopyIsNamedAndTheOlderCheckpointStillOpens() throws Exception {
        fill(GROUPS);
        long[] earlierCounts = counts.clone();
        long[] earlierSums = sums.clone();
        List<Path> earlier = stateFiles().stream().map(Path::getFileName).toList();
        changeOneKeyInAHundred();
        home.crash();
        Path newest = stateFiles().stream()
                .filter(file -> !earlier.contains(file.getFileName()))
                .findFirst()
                .orElseThrow();
        flipABit(newest);
        Files.delete(Path.of(newest + ".copy"));

        assertThatThrownBy(home::open).hasMessageContaining(newest + " is damaged or missing, and has no whole copy");

        for (Path checkpoint : home.checkpoints().subList(1, 3)) {
            Files.delete(checkpoint);
        }
        home.open();
        assertFinishes(earlierCounts, earlierSums);
    }

    @Test
    void resultsThatWaitInFilesReachTheSinkOnce() throws Exception {
        home.close();
        home.settings.put("max_state", "8 MB");
        home.open();
        fill("CREATE SINK results WITH (path = 'results.csv'); CREATE QUERY q AS INSERT INTO results " + GROUPS);

        home.session.inlet("s").advance(100);
        Tail.await(
                "the window was closed", () -> home.session.query("q").figures().rows() == KEYS);
        home.checkpoint();
        home.crash();
        home.open().resume();

        home.awaitFile(
                "results.csv",
                IntStream.range(0, KEYS)
                        .mapToObj(key -> key + "," + counts[key] + "," + sums[key] + "\n")
                        .collect(Collectors.joining("", "k,n,total\n", "")));
    }

    private void fill(String query) throws InterruptedException {
        home.start("CREATE STREAM s (ts BIGINT, k BIGINT, v BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push');"
                + "CREATE VIEW texts AS SELECT k, CAST(v AS STRING) AS t FROM s;"
                + (query.startsWith("SELECT") ? "CREATE QUERY q AS " : "") + query);
        pushAndCheckpoint(LongStream.range(0, KEYS).toArray());
    }

    private void changeOneKeyInAHundred() throws InterruptedException {
        pushAndCheckpoint(random.longs(0, KEYS).distinct().limit(KEYS / 100).toArray());
    }

    private void pushAndCheckpoint(long[] keys) throws InterruptedException {
        long[] values = random.longs(keys.length, 0, 1 << 30).toArray();
        for (int row = 0; row < keys.length; row++) {
            counts[(int) keys[row]]++;
            sums[(int) keys[row]] += values[row];
        }
        Inlet inlet = home.session.inlet("s");
        inlet.push(List.of(
                Column.repeat(Type.BIGINT, time++, keys.length),
                new LongColumn(Type.BIGINT, keys, null),
                new LongColumn(Type.BIGINT, values, null)));
        inlet.advance(time);
        Tail.await(
                "the rows were taken", () -> home.session.query("q").figures().watermark() == time);
        home.checkpoint();
    }

    private void assertFinishes(long[] expectedCounts, long[] expectedSums) throws Exception {
        var results = new Tail(home.session.query("q"));
        home.resume();
        home.session.inlet("s").end();
        home.await("q", Query.State.ENDED);
        home.close();

        assertThat(results.rest())
                .isEqualTo(IntStream.range(0, KEYS)
                        .mapToObj(key -> key + " " + expectedCounts[key] + " " + expectedSums[key])
                        .toList());
        assertThat(home.folder.resolve("checkpoints/state")).isEmptyDirectory();
    }

    private List<Path> stateFiles() throws IOException {
        return durableFiles().keySet().stream()
                .filter(file -> file.toString().endsWith(".state"))
                .toList();
    }

    /** All but those of the folders in which RocksDB works, whose tables are links to state files. None changes once it has its name. */
    private Map<Path, Long> durableFiles() throws IOException {
        var sizes = new TreeMap<Path, Long>();
        try (Stream<Path> files = Files.walk(home.folder, 3)) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> sizes.put(file, file.toFile().length()));
        }
        return sizes;
    }

    private static void flipABit(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
    }
}
