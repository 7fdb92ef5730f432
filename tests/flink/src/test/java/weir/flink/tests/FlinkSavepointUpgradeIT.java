package weir.flink.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.kit.StoredDataFolderFixture;

/**
 * Each folder {@code format-N} has the data folder and the printed rows of a job that the Weir of that format stopped partway. None
 * may ever change. For a new format, {@code -Dstore=format-N} writes one.
 */
@Timeout(600)
class FlinkSavepointUpgradeIT {
    private static final Path STORED = Path.of("src/test/stored");
    private static final String PRINTED = "printed.csv";

    @BeforeAll
    static void storeIfAsked(@TempDir Path folder) throws Exception {
        String name = System.getProperty("store");
        if (name == null || !name.startsWith("format-")) {
            return;
        }
        copy(STORED.resolve("script"), folder);
        try (var run = onFlink(folder, 2)) {
            run.await("it printed", () -> run.printed().size() > 1);
            run.interrupt();
            assertThat(run.errors()).contains("stopped with the savepoint");
            Path target = Files.createDirectory(STORED.resolve(name));
            copy(folder.resolve("data"), target.resolve("data"));
            Files.write(target.resolve(PRINTED), run.printed());
            blankOut(folder.toString(), target);
        }
    }

    /** Flink labels small pieces of state with the folder they were written in, and never reads those labels as paths. */
    private static void blankOut(String origin, Path stored) throws IOException {
        try (Stream<Path> files = Files.walk(stored)) {
            for (Path file : files.filter(each -> each.endsWith("_metadata")).toList()) {
                String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
                Files.writeString(
                        file, bytes.replace(origin, "-".repeat(origin.length())), StandardCharsets.ISO_8859_1);
            }
        }
    }

    static List<Path> formats() throws IOException {
        try (Stream<Path> folders = Files.list(STORED)) {
            return folders.filter(each -> each.getFileName().toString().startsWith("format-"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aJobThatAnEarlierWeirStoppedGoesOn(Path stored, @TempDir Path folder) throws Exception {
        copy(STORED.resolve("script"), folder);
        copy(stored, folder);
        List<String> before = rowsOf(Files.readAllLines(folder.resolve(PRINTED)));

        List<String> after = rowsOf(onFlink(folder, 3).lines());

        assertThat(before).isNotEmpty();
        assertThat(after).isNotEmpty();
        var all = new ArrayList<>(before);
        all.addAll(after);
        assertThat(all)
                .containsExactlyInAnyOrderElementsOf(
                        rowsOf(new WeirOnFlinkCommand(folder, "run", "fleet.cql").lines()));
    }

    /** The oracle is an undisturbed run of version 1.0. The label that does not cover its metric says less now, and a zone's windows may have other bounds. A rewrite has been added meanwhile. */
    @Test
    void aJobWithManyKindsOfQueryGoesOn(@TempDir Path folder) throws Exception {
        var storedFolder = new StoredDataFolderFixture("kinds");
        if (storedFolder.isToBeStored()) {
            store(storedFolder, folder);
        }
        Path job = storedFolder.unpackTo(folder.resolve("opened"));
        Map<String, String> then = storedFolder.results();
        assertThat(StoredDataFolderFixture.textsIn(job.resolve("out")))
                .isNotEmpty()
                .doesNotContainValue(then.get("zoned.csv"));

        var run = new WeirOnFlinkCommand(
                job,
                "run",
                "script.cql",
                "--engine",
                "flink",
                "--data",
                "data",
                "--parallelism",
                1,
                "--bundle",
                LiftFiltersRewrite.bundleIn(folder));
        run.lines();
        Map<String, String> now = StoredDataFolderFixture.textsIn(job.resolve("out"));
        assertThat(now.keySet()).isEqualTo(then.keySet());
        assertThat(run.errors())
                .containsOnlyOnce("labels nothing COMPLETE")
                .containsPattern("trusted .* labels nothing COMPLETE");
        assertThat(labelledSince(then.get("trusted.csv"))).contains(",COMPLETE");
        assertThat(labelledSince(now.get("trusted.csv"))).doesNotContain(",COMPLETE");
        for (String file : then.keySet()) {
            if (file.equals("zoned.csv")) {
                assertThat(totals(now.get(file))).isEqualTo(totals(then.get(file)));
            } else {
                assertThat(unlabelled(now.get(file)))
                        .as(file)
                        .containsExactlyInAnyOrderElementsOf(unlabelled(then.get(file)));
            }
        }
    }

    private static void store(StoredDataFolderFixture storedFolder, Path folder) throws Exception {
        Path whole = storedFolder.copyGivenTo(folder.resolve("whole"));
        new WeirOnFlinkCommand(whole, "run", "script.cql").lines();
        Map<String, String> results = StoredDataFolderFixture.textsIn(whole.resolve("out"));
        Path half = storedFolder.copyGivenTo(folder.resolve("half"));
        try (var run = new WeirOnFlinkCommand(
                half, "run", "script.cql", "--engine", "flink", "--data", "data", "--parallelism", 2, "--shards", 3)) {
            run.await(
                    "sinks had written",
                    () -> StoredDataFolderFixture.textsIn(half.resolve("out")).containsKey("trusted.csv"));
            run.interrupt();
            assertThat(run.errors()).contains("stopped with the savepoint");
        }
        Path kept = folder.resolve("kept");
        copy(half.resolve("data"), kept.resolve("data"));
        copy(half.resolve("out"), kept.resolve("out"));
        blankOut(half.toString(), kept);
        storedFolder.store(kept, results);
    }

    /** The earlier windows got their labels before the savepoint. */
    private static String labelledSince(String csv) {
        return csv.substring(csv.indexOf("2024-05-21"));
    }

    private static List<String> unlabelled(String csv) {
        return csv.lines()
                .map(line -> line.replaceAll(",(COMPLETE|PARTIAL|UNKNOWN)$", ""))
                .toList();
    }

    /** The sums of the second and the third column. */
    private static List<Long> totals(String csv) {
        return Stream.of(1, 2)
                .map(column -> csv.lines()
                        .skip(1)
                        .mapToLong(line -> Long.parseLong(line.split(",", -1)[column]))
                        .sum())
                .toList();
    }

    private static WeirOnFlinkCommand onFlink(Path folder, int parallelism) throws IOException {
        return new WeirOnFlinkCommand(
                folder, "run", "fleet.cql", "--engine", "flink", "--data", "data", "--parallelism", parallelism);
    }

    private static List<String> rowsOf(List<String> lines) {
        return lines.subList(1, lines.size());
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = to.resolve(from.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }
}
