package weir.shell.console;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.ScriptFile;

/** Lines of UTF-8 from a stream. It reads no further than it must, since a command may want the rest. */
public record PipedShellLines(InputStream in) implements ShellLineSource {
    private static final long LONGEST = Options.NONE.size(ScriptFile.MAX_SIZE);

    @Override
    public boolean isInteractive() {
        return false;
    }

    @Override
    public @Nullable String next(String prompt) throws IOException {
        var line = new ByteArrayOutputStream();
        int next = in.read();
        if (next < 0) {
            return null;
        }
        for (; next >= 0 && next != '\n'; next = in.read()) {
            if (line.size() == LONGEST) {
                throw new ScriptException(
                        Place.NOWHERE,
                        "a line of the input is longer than " + ScriptFile.MAX_SIZE.fallback()
                                + "; put it in a file for weir:load");
            }
            line.write(next);
        }
        return line.toString(StandardCharsets.UTF_8).replaceAll("^\uFEFF|\r$", "");
    }
}
