package weir.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import org.junit.jupiter.api.Test;
import weir.api.engine.Job;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

class StdoutAndStderrTest {
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

    private StdoutAndStderr console(String... terminals) {
        return new StdoutAndStderr(screen, screen, Set.of(terminals));
    }

    private String shown() {
        return screen.toString(StandardCharsets.UTF_8).replace("\r\033[K", "<erase>");
    }

    @Test
    void theStatusLineMakesWayForResultsAndNeverCutsIntoOne() {
        StdoutAndStderr console = console("out", "err");
        var results = new ErrorRecordingStdout(console);

        console.showStatus("10%");
        results.print("half a ");
        console.showStatus("20%");
        results.print("row\n");

        assertThat(shown()).isEqualTo("<erase>10%<erase>half a row\n");
    }

    @Test
    void thereIsNoStatusLineWithoutATerminal() {
        console().showStatus("10%");

        assertThat(shown()).isEmpty();
    }

    @Test
    void theBarFollowsTheInputThatIsFurthestBehind() {
        var table = new Job.Intake("fleet", false, "", 4, OptionalDouble.of(1), List.of(), List.of());
        var stream = new Job.Intake("scans", false, "", 1_200, OptionalDouble.of(0.25), List.of(), List.of());
        var piped = new Job.Intake("piped", false, "", 7, OptionalDouble.empty(), List.of(), List.of());

        assertThat(ProgressBar.line(List.of(table, stream))).hasValue("██████░░░░░░░░░░░░░░░░░░ 25%  1,204 rows read");
        assertThat(ProgressBar.line(List.of(table, piped))).isEmpty();
    }

    @Test
    void runningOutOfMemoryIsToldWithItsCureAndNoStackTrace() {
        int status = console().report(new RunException("q1 failed", new OutOfMemoryError()));

        assertThat(status).isEqualTo(1);
        assertThat(shown()).contains("out of memory", "JAVA_OPTS=-Xmx").hasLineCount(1);
    }

    @Test
    void verboseAddsTheStackTrace() {
        StdoutAndStderr console = console();
        console.setVerbose(true);

        assertThat(console.report(new ScriptException(Place.NOWHERE, "wrong"))).isEqualTo(2);
        assertThat(shown()).startsWith("weir: wrong\n").contains("\tat weir.launcher.StdoutAndStderrTest");
    }
}
