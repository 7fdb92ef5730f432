package weir.shell.console;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.jline.terminal.Terminal;
import weir.shell.SharedShellSession;

/** One user's Gogo session. */
public final class GogoSession implements AutoCloseable {
    private final SharedShellSession session;
    private final ShellToolArguments call;
    private final InputStream in;
    private final CommandSession gogo;
    private final ShellCommandLoop loop;

    public GogoSession(
            CommandProcessor processor,
            SharedShellSession session,
            ShellToolArguments call,
            InputStream in,
            OutputStream out,
            PrintStream err) {
        this.session = session;
        this.call = call;
        this.in = in;
        gogo = processor.createSession(call.isInteractive() ? InputStream.nullInputStream() : in, out, err);
        gogo.put(ConsolePreferences.VARIABLE, call.preferences());
        call.value("folder").map(Path::of).ifPresent(gogo::currentDir);
        loop = new ShellCommandLoop(gogo, err);
    }

    /** Runs the commands of {@code --commands}, or else those of the input, and gives the exit status. */
    public int follow(Consumer<String> hearer) throws IOException {
        Runnable deafen = session.hear(hearer);
        try {
            Optional<String> commands = call.value("commands");
            return commands.isPresent() ? loop.execute(commands.get()) : loop.run(new PipedShellLines(in));
        } finally {
            deafen.run();
        }
    }

    /** Runs what is typed, and gives the exit status. */
    public int converse(Terminal terminal) throws IOException {
        terminal.handle(Terminal.Signal.INT, signal -> interrupt());
        gogo.getConsole()
                .println(
                        "Tab completes a command, help lists them all, and exit leaves. weir:cql opens a prompt for CQL.");
        try (var lines = new TerminalShellLines(terminal, gogo, session)) {
            Runnable deafen = session.hear(lines::tell);
            try {
                return loop.run(lines);
            } finally {
                deafen.run();
            }
        }
    }

    /** Interrupts the command that is running. Any thread may call it. */
    public void interrupt() {
        Optional.ofNullable(gogo.foregroundJob()).ifPresent(org.apache.felix.service.command.Job::interrupt);
    }

    @Override
    public void close() {
        gogo.jobs().forEach(org.apache.felix.service.command.Job::interrupt);
        gogo.close();
    }
}
