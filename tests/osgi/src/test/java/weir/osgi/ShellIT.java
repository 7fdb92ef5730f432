package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellIT {
    @Test
    void pipedCommandsShareOneCatalog(@TempDir Path folder) throws Exception {
        Files.copy(BuildPaths.DATA.resolve("cars.csv"), folder.resolve("cars.csv"));
        Path script = Files.writeString(folder.resolve("cars.cql"), BuildPaths.CARS);

        CommandLineRun call = CommandLineRun.of(CommandLineRun.command("shell"), """
                weir:load '%s'
                weir:cql "CREATE QUERY total AS SELECT SUM(speed) AS speeds FROM cars"
                weir:cql
                SELECT UPPER(car) || '$!' AS shout FROM cars
                WHERE speed > 45;
                exit
                weir:queries
                """.formatted(script));

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.out())
                .containsSubsequence("speeds", "120", "shout", "A$!")
                .containsPattern("total +ended");
    }

    @Test
    void aBundleInstalledByFelixsOwnCommandIsListed() throws Exception {
        CommandLineRun call = CommandLineRun.of(
                "shell", "-c", "felix:start '" + BuildPaths.SHIFTS_BUNDLE.toUri() + "'; weir:plugins window");

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.out()).containsPattern("window +shift +shifts").contains("weir.windows");
    }

    @Test
    void aFiniteStreamShowsItsGapsItsDropsAndItsMetrics(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("m.csv"), "street,meter\nElm,e1\nElm,e2\nOak,o1\n");
        Files.writeString(
                folder.resolve("r.csv"),
                "ts,meter,kwh\n0,e1,1\n0,e2,9\n0,o1,1\n5,e1,1\n5,e2,\033[2J\n5,o1,1\n10,e1,1\n10,e2,1\n10,o1,1\n");
        Files.writeString(
                folder.resolve("r.ttl"),
                "<urn:x#small> a <urn:weir:dq#Range> ; <urn:weir:dq#column> \"kwh\" ; <urn:weir:dq#max> 5 .");
        Files.writeString(folder.resolve("r.cql"), """
         CREATE TABLE m (street STRING, meter STRING) WITH (path = 'm.csv');
         CREATE STREAM r (ts BIGINT, meter STRING, kwh BIGINT) ORDER BY ts WITH (path = 'r.csv');
         CREATE HIERARCHY ON r (street, meter) FROM m;
         CREATE COMPLETENESS ON r WITH (every = '5');
         SELECT COUNT(*) FROM r;
         """);
        CommandLineRun call = CommandLineRun.of(
                CommandLineRun.command(
                                "shell", "-c", "load r.cql; gaps r; dropped r; ontology r r.ttl; quality r; queries")
                        .directory(folder.toFile()),
                "");

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.out())
                .contains("""
         r  gaps in 1 of 3 leaves
         ├─ street Elm  gaps in 1 of 2 leaves
         │  ├─ meter e1  no gaps
         │  └─ meter e2  5 to 10 (dropped row)
         └─ street Oak  no gaps in 1 leaf
         """)
                .containsPattern("unreadable +6 +5,e2")
                .containsPattern("small +0.875")
                .doesNotContain("\033", "asked by");
    }

    @Test
    void aFailedCommandEndsAScriptWithItsStatus() throws Exception {
        CommandLineRun.of(CommandLineRun.command("shell"), "weir:cql \"SELECT a FROM nowhere\"\nweir:plugins\n")
                .assertFailed(2, "nowhere");
    }
}
