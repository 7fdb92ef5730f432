package weir.shell.console;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.spi.ToolProvider;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** Something that a launcher outside the framework can run with no class but the JDK's. */
public abstract class LauncherCallableTool implements ToolProvider {
    private final String name;

    protected LauncherCallableTool(String name) {
        this.name = name;
    }

    /** Gives the exit status. */
    protected abstract int run(ShellToolArguments call, PrintStream out, PrintStream err)
            throws IOException, InterruptedException;

    /** The process's own. While a command runs, Gogo has System.in lead back into its session. */
    protected static InputStream standardInput() {
        return new BufferedInputStream(new FileInputStream(FileDescriptor.in));
    }

    protected static Terminal systemTerminal() throws IOException {
        return TerminalBuilder.builder()
                .system(true)
                .jna(false)
                .jansi(false)
                .encoding(StandardCharsets.UTF_8)
                .build();
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final int run(PrintWriter out, PrintWriter err, String... arguments) {
        throw new UnsupportedOperationException("Gogo writes bytes, so give it PrintStreams");
    }

    @Override
    public final int run(PrintStream out, PrintStream err, String... arguments) {
        ShellToolArguments call = ShellToolArguments.of(arguments);
        try {
            return run(call, out, err);
        } catch (IOException | InterruptedException | ScriptException | RunException failure) {
            return call.preferences().report(failure, err);
        }
    }
}
