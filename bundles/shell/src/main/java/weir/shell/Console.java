package weir.shell;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.api.engine.Engine;
import weir.api.problem.ScriptException;

/**
 * A Gogo console on the process's standard streams. It is published as a {@link ToolProvider}, so that a launcher
 * outside the framework needs no class of Gogo's.
 *
 * <p>It reads commands from standard input, or from the terminal with {@code --interactive}, or runs those of {@code
 * --commands=TEXT}. It also takes {@code --set=KEY=VALUE}, {@code --color} and {@code --verbose}.
 */
@Component(service = ToolProvider.class)
public final class Console implements ToolProvider {
    private final CommandProcessor processor;
    private final Engine engine;

    @Activate
    public Console(@Reference CommandProcessor processor, @Reference Engine engine) {
        this.processor = processor;
        this.engine = engine;
    }

    @Override
    public String name() {
        return "weir-shell";
    }

    @Override
    public int run(PrintWriter out, PrintWriter err, String... arguments) {
        throw new UnsupportedOperationException("Gogo writes bytes, so give it PrintStreams");
    }

    @Override
    public int run(PrintStream out, PrintStream err, String... arguments) {
        List<String> given = List.of(arguments);
        boolean interactive = given.contains("--interactive");
        var settings = new HashMap<String, String>();
        values(given, "--set=").map(pair -> pair.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
        var preferences = new Preferences(settings, given.contains("--color"), given.contains("--verbose"));
        // While a command runs, Gogo has System.in lead back into its session.
        InputStream in = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
        try (CommandSession gogo =
                processor.createSession(interactive ? InputStream.nullInputStream() : in, out, err)) {
            gogo.put(Preferences.VARIABLE, preferences);
            var loop = new CommandLoop(gogo, err);
            Optional<String> commands = values(given, "--commands=").findFirst();
            if (commands.isPresent()) {
                return loop.execute(commands.get());
            }
            return interactive ? converse(gogo, loop) : loop.run(new PipedLines(in));
        } catch (IOException | ScriptException failure) {
            return preferences.report(failure, err);
        }
    }

    private int converse(CommandSession gogo, CommandLoop loop) throws IOException {
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .jna(false)
                .jansi(false)
                .encoding(StandardCharsets.UTF_8)
                .build()) {
            terminal.handle(Terminal.Signal.INT, signal -> {
                var running = gogo.foregroundJob();
                if (running != null) {
                    running.interrupt();
                }
            });
            gogo.getConsole()
                    .println("Weir's commands are load, cql, queries and plugins. Try 'help load'; exit leaves.");
            return loop.run(new TerminalLines(terminal, gogo, engine));
        }
    }

    private static Stream<String> values(List<String> arguments, String prefix) {
        return arguments.stream()
                .filter(argument -> argument.startsWith(prefix))
                .map(argument -> argument.substring(prefix.length()));
    }
}
