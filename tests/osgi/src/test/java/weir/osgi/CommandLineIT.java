package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandLineIT {
    private static final String FAST_CARS = BuildPaths.CARS + "SELECT car FROM cars WHERE speed > 30";

    @TempDir
    Path folder;

    @Test
    void aWrongCallIsRefusedWithoutItsValues() throws Exception {
        for (String option : new String[] {"--sett", "--set"}) {
            CommandLineRun wrong = CommandLineRun.of("check", option, "hunter2", "-e", "SELECT 1");
            wrong.assertFailed(2, option);
            assertThat(wrong.err()).doesNotContain("hunter2");
        }
    }

    @Test
    void aScriptFindsItsFilesBesideItAndLeavesNothingBehind() throws Exception {
        Files.writeString(folder.resolve("cars.csv"), "ts,car,speed\n2026-03-02 08:00,Käfer,31\n");
        Path script = Files.writeString(folder.resolve("fast cars.cql"), FAST_CARS);
        Path temporary = Files.createDirectory(folder.resolve("temporary"));
        ProcessBuilder command = CommandLineRun.command("run", script.toString());
        command.environment().putAll(Map.of("LC_ALL", "C", "JAVA_OPTS", "-Xmx64m -Djava.io.tmpdir=" + temporary));

        assertThat(CommandLineRun.of(command, "")).isEqualTo(new CommandLineRun(0, "car\nKäfer\n", ""));
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void standardOutputCarriesResultsAloneAndDroppedRowsAreSummedUpBesideIt() throws Exception {
        CommandLineRun call = CommandLineRun.of(
                CommandLineRun.command("run", "-e", FAST_CARS, "--input", "cars=-", "--format", "jsonl"),
                "ts,car,speed\n2026-03-02 08:00,a,fast\n2026-03-02 08:01,b,31\n");

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.out()).isEqualToIgnoringWhitespace("{\"car\":\"b\"}");
        assertThat(call.err()).contains("1 unreadable", "line 2", "DROPPED(cars)");
    }

    @Test
    void aMissingInputFailsTheRunButNotTheCheck() throws Exception {
        CommandLineRun.of("run", "-e", FAST_CARS, "--input", "cars=gone.csv").assertFailed(1, "gone.csv");

        assertThat(CommandLineRun.of("check", "-e", FAST_CARS, "--input", "cars=gone.csv"))
                .isEqualTo(new CommandLineRun(0, "", "-e: no errors found\n"));
    }

    @Test
    void aWrongScriptIsShownWithItsPlaceAndASuggestion() throws Exception {
        Path script = Files.writeString(folder.resolve("slip.cql"), BuildPaths.CARS + "\nSELECT sped FROM cars");

        CommandLineRun.of("run", script.toString()).assertFailed(2, "slip.cql:2:8", "SELECT sped FROM cars", "'speed'");
    }

    @Test
    void aWrongCallIsRefused() throws Exception {
        CommandLineRun.of("run", "--formats", "csv").assertFailed(2, "--formats");
        CommandLineRun.of("run", "gone.cql").assertFailed(2, "gone.cql");
        CommandLineRun.of("run", "-e", FAST_CARS, "--format", "cvs").assertFailed(2, "'csv'");
        CommandLineRun.of("run", "-e", FAST_CARS, "--bundle", "cars.csv").assertFailed(2, "cars.csv", "bundle");
    }

    @Test
    void oneOfSeveralQueriesMustBeChosen() throws Exception {
        String script = FAST_CARS + "; CREATE QUERY total AS SELECT COUNT(*) AS n FROM cars";

        CommandLineRun.of("run", "-e", script).assertFailed(2, "--query", "total");
        assertThat(CommandLineRun.of("run", "-e", script, "--query", "total"))
                .isEqualTo(new CommandLineRun(0, "n\n4\n", ""));
    }

    @Test
    void explainNamesTheBundleBehindAStep() throws Exception {
        CommandLineRun call = CommandLineRun.of(
                "explain",
                "--bundle",
                BuildPaths.SHIFTS_BUNDLE.toString(),
                "-e",
                BuildPaths.CARS + "SELECT COUNT(*) FROM cars [shift(8 HOURS)]");

        assertThat(call.status()).as(call.err()).isZero();
        assertThat(call.out()).contains("shift", "weir.operators");
    }

    @Test
    void aReaderThatHasHadEnoughIsNoFailure() throws Exception {
        Path many = Files.writeString(
                folder.resolve("many.csv"), "ts,car,speed\n" + "2026-03-02T08:00:00Z,a long name,31\n".repeat(50_000));
        Process process = CommandLineRun.command("run", "-e", FAST_CARS, "--input", "cars=" + many)
                .start();

        try (BufferedReader results = process.inputReader(StandardCharsets.UTF_8)) {
            assertThat(results.readLine()).isEqualTo("car");
        }
        assertThat(process.getErrorStream()).hasContent("");
        assertThat(process.waitFor()).isZero();
    }
}
