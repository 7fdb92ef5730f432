package weir.shell.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.problem.RunException;

class CqlPromptTest {
    private final List<String> ran = new ArrayList<>();

    private static CqlStatementReader prompt(InputStream in) {
        return new CqlStatementReader(
                new PipedShellLines(in),
                new PrintStream(OutputStream.nullOutputStream()),
                new ConsolePreferences(Map.of(), false, false));
    }

    private static InputStream input(String text) {
        return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT 1;", "SELECT 1; -- it's done", "SELECT 'it''s';", "/* ' */ SELECT \"a--b\";", "-- a note"
            })
    void aStatementEndsAtItsSemicolon(String text) {
        assertThat(CqlStatementReader.isWhole(text)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT 1", "SELECT 'a;", "SELECT 1 -- soon;", "SELECT 1 /* a;", "SELECT \"a;", "SELECT 1; 'a'"})
    void aSemicolonInATextOrACommentEndsNothing(String text) {
        assertThat(CqlStatementReader.isWhole(text)).isFalse();
    }

    @Test
    void statementsArriveUntouchedAndTheLastNeedsNoSemicolon() throws Exception {
        prompt(input("\uFEFFSELECT * FROM s [NOW]\r\nWHERE t > 3 AND a = '$ü';\r\n\nSELECT 2"))
                .run(ran::add);

        assertThat(ran).containsExactly("SELECT * FROM s [NOW]\nWHERE t > 3 AND a = '$ü';", "SELECT 2");
    }

    @Test
    void exitLeavesTheRestOfTheInputToTheShell() throws Exception {
        InputStream in = input("SELECT 1;\nexit\nweir:queries\n");

        prompt(in).run(ran::add);

        assertThat(ran).containsExactly("SELECT 1;");
        assertThat(in).hasContent("weir:queries\n");
    }

    @Test
    void pipedStatementsStopAtTheFirstFailure() {
        assertThatThrownBy(() -> prompt(input("SELECT 1;\nSELECT 2;\n")).run(statement -> {
                    ran.add(statement);
                    throw new RunException("no such file");
                }))
                .hasMessage("no such file");
        assertThat(ran).containsExactly("SELECT 1;");
    }
}
