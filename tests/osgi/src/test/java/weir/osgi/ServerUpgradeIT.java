package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.kit.StoredDataFolderFixture;
import weir.kit.Tail;

/**
 * Serves a data folder that the server of version 1.0 left, with scripts that are planned otherwise now. They are unchanged, so their
 * open windows must go on: none of the readings may be lost or doubled.
 */
class ServerUpgradeIT {
    private static final Instant START = Instant.parse("2024-07-01T00:00:00Z");
    private static final int HALFWAY = 20;
    private static final int ROUNDS = 40;
    private static final int READINGS = 3 * ROUNDS;
    /** A round that comes weeks later closes every window. */
    private static final int LATER = 400;

    private final StoredDataFolderFixture storedFolder = new StoredDataFolderFixture("served");

    @TempDir
    Path folder;

    @Test
    void unchangedScriptsGoOnWithTheirState() throws Exception {
        if (storedFolder.isToBeStored()) {
            store();
        }
        Path data = storedFolder.unpackTo(folder.resolve("data"));
        try (var unused = RunningServer.start(BuildPaths.DISTRIBUTION, folder)) {
            append(data, IntStream.concat(IntStream.range(HALFWAY, ROUNDS), IntStream.of(LATER)));
            for (String query : List.of("trusted", "dated", "singapore", "berlin", "inherited")) {
                assertThat(awaitSum(data, query, READINGS)).as(query).isEqualTo(READINGS);
            }
            assertThat(awaitSum(data, "berlin_hops", 2 * READINGS)).isEqualTo(2 * READINGS);
            for (String query : List.of("newest", "berlin_rows")) {
                Tail.await(query + " had all", () -> rows(data, query).size() >= READINGS);
                assertThat(rows(data, query)).as(query).hasSize(READINGS).doesNotHaveDuplicates();
            }
            Tail.await("bounded had all", () -> pairs(data).count() >= READINGS - 3);
            assertThat(pairs(data)).hasSize(READINGS - 3).doesNotHaveDuplicates();
            assertThat(rows(data, "inherited"))
                    .as("the days of the zone that it was planned in")
                    .allMatch(row -> row.contains("T00:00:00+02:00,"));
            assertThat(StoredDataFolderFixture.textsIn(data.resolve("out")))
                    .as("no file was set aside")
                    .hasSize(9);
        }
    }

    private void store() throws Exception {
        Path home = folder.resolve("stored");
        Path data = storedFolder.copyGivenTo(home.resolve("data"));
        Files.createDirectory(data.resolve("in"));
        append(data, IntStream.range(0, HALFWAY));
        try (var server = RunningServer.start(BuildPaths.DISTRIBUTION, home)) {
            Tail.await(
                    "all but the week's query had written",
                    () -> StoredDataFolderFixture.textsIn(data.resolve("out")).size() == 8);
            server.process().destroy();
            server.process().waitFor();
        }
        storedFolder.store(data, Map.of());
    }

    /** Three devices report every 100 minutes. */
    private static void append(Path data, IntStream rounds) throws IOException {
        List<String> lines = rounds.boxed()
                .flatMap(round -> Stream.of("a", "b", "c")
                        .map(device -> "{\"ts\": \"%s\", \"k\": \"%s\", \"v\": %d, \"x\": 0.5, \"seq\": %d}"
                                .formatted(START.plus(Duration.ofMinutes(100L * round)), device, round / 2, round)))
                .toList();
        Files.write(data.resolve("in/readings.jsonl"), lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private static long awaitSum(Path data, String query, long least) throws InterruptedException {
        Tail.await(query + " had counted " + least, () -> sum(data, query) >= least);
        return sum(data, query);
    }

    private static long sum(Path data, String query) {
        int column = List.of(lines(data, query).get(0).split(",", -1)).indexOf("n");
        return rows(data, query).stream()
                .mapToLong(row -> Long.parseLong(row.split(",", -1)[column]))
                .sum();
    }

    private static Stream<String> pairs(Path data) {
        return rows(data, "bounded").stream().filter(row -> !row.endsWith(","));
    }

    private static List<String> rows(Path data, String query) {
        return lines(data, query).stream().skip(1).toList();
    }

    /** The whole lines of a result, or one empty line if it has none. */
    private static List<String> lines(Path data, String query) {
        String text = StoredDataFolderFixture.textsIn(data.resolve("out")).getOrDefault(query + ".csv", "");
        return List.of(text.substring(0, Math.max(0, text.lastIndexOf('\n'))).split("\r?\n", -1));
    }
}
