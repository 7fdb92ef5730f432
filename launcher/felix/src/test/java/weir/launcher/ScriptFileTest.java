package weir.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;

class ScriptFileTest {
    private static final String TEXT = "SELECT 'Straße €'";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "windows-1252,false"})
    void aScriptReadsTheSameHoweverItWasSaved(String charset, boolean marked) throws IOException {
        Path file =
                Files.writeString(folder.resolve("a.cql"), (marked ? "\uFEFF" : "") + TEXT, Charset.forName(charset));

        assertThat(ScriptFile.read(file, Options.NONE)).isEqualTo(new Script(file.toString(), TEXT, folder));
    }

    @Test
    void aScriptMayFillItsLimitButNotPassIt() throws IOException {
        Path file = Files.writeString(folder.resolve("a.cql"), "SELECT 1");

        assertThat(ScriptFile.read(file, Options.of(Map.of("max_script_size", "8")))
                        .text())
                .isEqualTo("SELECT 1");
        assertThatThrownBy(() -> ScriptFile.read(file, Options.of(Map.of("max_script_size", "7"))))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining("max_script_size");
    }

    @Test
    void aMissingScriptAndAFolderAreRefusedByName() {
        assertThatThrownBy(() -> ScriptFile.read(folder.resolve("gone.cql"), Options.NONE))
                .hasMessageEndingWith("gone.cql: there is no such script");
        assertThatThrownBy(() -> ScriptFile.read(folder, Options.NONE)).hasMessageContaining("this is a folder");
    }
}
