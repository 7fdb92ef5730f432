package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar is {@code examples/plug-in} as version 1.0 built it, and must never change. */
class OldPlugInJarIT {
    private static final String JAR =
            Path.of("src/test/stored/plug-in/shifts.jar").toAbsolutePath().toString();
    private static final int MINUTES_IN_SHIFT = 8 * 60;

    @Test
    void itsWindowFunctionShedderAndMetricRunUnchanged(@TempDir Path folder) throws Exception {
        Instant start = Instant.parse("2026-03-02T06:00:00Z");
        Files.writeString(
                folder.resolve("presses.csv"),
                IntStream.range(0, 2 * MINUTES_IN_SHIFT)
                        .mapToObj(minute -> start.plusSeconds(60L * minute) + ","
                                + Math.abs(minute % MINUTES_IN_SHIFT - MINUTES_IN_SHIFT / 2))
                        .collect(Collectors.joining("\n", "ts,from_middle\n", "\n")));
        Files.writeString(folder.resolve("presses.ttl"), """
                @prefix dq: <urn:weir:dq#> .
                @prefix shifts: <urn:example:shifts#> .
                <urn:example:presses#staffed> a shifts:InShift ; dq:column "ts" ; shifts:shift "early" .
                """);
        Path script = Files.writeString(folder.resolve("presses.cql"), """
                CREATE STREAM presses (ts TIMESTAMP, from_middle BIGINT) ORDER BY ts WITH (path = 'presses.csv');
                CREATE QUALITY ON presses WITH (ontology = 'presses.ttl');
                CREATE SHEDDING ON presses WITH (shedder = 'handover', drop = 0.5, seed = 1);
                SELECT window_start, shift_name(window_start) AS shift, QUALITY(staffed) AS staffed,
                       SUM(CASE WHEN from_middle > 180 THEN 1 ELSE 0 END) > 100 AS ends_spared,
                       SUM(CASE WHEN from_middle < 60 THEN 1 ELSE 0 END) < 20 AS middle_shed
                FROM presses [shift(8 HOURS)];
                """);

        CommandLineRun run = CommandLineRun.of("run", "--bundle", JAR, script.toString());

        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out().lines())
                .containsExactly(
                        "window_start,shift,staffed,ends_spared,middle_shed",
                        "2026-03-02T06:00:00Z,early,1,true,true",
                        "2026-03-02T14:00:00Z,late,0,true,true");
        assertThat(run.err()).contains("chosen by the shedder handover");
    }
}
