package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WithoutRocksDbIT {
    private static final int KEYS = 300_000;

    @Test
    void largeStateIsCheckpointedFromTheHeapOnAMachineThatRocksDbHasNoLibraryFor(@TempDir Path folder)
            throws Exception {
        Files.writeString(
                folder.resolve("s.csv"),
                IntStream.range(0, 3 * KEYS)
                        .mapToObj(row -> row + "," + row % KEYS)
                        .collect(Collectors.joining("\n", "ts,k\n", "\n")));
        Path script = Files.writeString(folder.resolve("q.cql"), """
                CREATE STREAM s (ts BIGINT, k BIGINT) ORDER BY ts SLACK 0 WITH (path = 's.csv');
                SELECT k, COUNT(*) AS n FROM s [TUMBLE 1000000] GROUP BY k""");
        ProcessBuilder command = CommandLineRun.command(
                "run",
                script.toString(),
                "--data",
                folder.resolve("data").toString(),
                "--set",
                "checkpoint_interval=10 ms");
        command.environment().put("JAVA_OPTS", "-Dos.arch=ppc64le");

        CommandLineRun run = CommandLineRun.of(command, "");

        assertThat(run.err()).doesNotContain("RocksDB");
        assertThat(run.out().lines().filter(line -> line.endsWith(",3")).count())
                .isEqualTo(KEYS);
    }
}
