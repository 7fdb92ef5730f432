package weir.shell.server;

import java.io.IOError;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.felix.service.command.CommandProcessor;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.jspecify.annotations.Nullable;
import weir.shell.SharedShellSession;
import weir.shell.console.GogoSession;
import weir.shell.console.ShellToolArguments;

/** The server's side of one attached shell. */
record AttachedShellHandler(AttachedShellConnection line, CommandProcessor processor, SharedShellSession session)
        implements Runnable {
    @Override
    public void run() {
        try (line) {
            AttachedShellConnection.Frame first = line.receive();
            if (first != null && first.kind() == AttachedShellConnection.FrameKind.ARGUMENTS) {
                serve(ShellToolArguments.of(first.text().split("\0", -1)));
            }
        } catch (IOException failure) {
            session.tell("an attached shell broke off: " + failure.getMessage());
        }
    }

    private void serve(ShellToolArguments call) throws IOException {
        var in = new AttachedShellInput();
        OutputStream out = line.stream(AttachedShellConnection.FrameKind.OUTPUT);
        var err = new PrintStream(line.stream(AttachedShellConnection.FrameKind.ERROR), true, StandardCharsets.UTF_8);
        try (var gogoSession = new GogoSession(processor, session, call, in, out, err);
                Terminal terminal = call.isInteractive()
                        ? new ExternalTerminal(
                                "weir", call.value("terminal").orElse("ansi"), in, out, StandardCharsets.UTF_8)
                        : null) {
            call.value("size").ifPresent(size -> resize(terminal, size));
            if (terminal != null) {
                // It would echo ^C only after the command that was interrupted has had its say.
                Attributes attributes = terminal.getAttributes();
                attributes.setLocalFlag(Attributes.LocalFlag.ECHOCTL, false);
                terminal.setAttributes(attributes);
            }
            var talk = new Thread(() -> talk(gogoSession, terminal, call, err), "weir-shell");
            talk.setDaemon(true);
            talk.start();
            for (AttachedShellConnection.Frame frame = line.receive(); frame != null; frame = line.receive()) {
                if (frame.kind() == AttachedShellConnection.FrameKind.SIZE) {
                    resize(terminal, frame.text());
                } else {
                    in.add(frame.bytes());
                }
            }
        } finally {
            in.add(new byte[0]);
        }
    }

    private void talk(GogoSession gogoSession, @Nullable Terminal terminal, ShellToolArguments call, PrintStream err) {
        int status;
        try {
            status = terminal != null
                    ? gogoSession.converse(terminal)
                    : gogoSession.follow(message -> line.sendIfRoom(new AttachedShellConnection.Frame(
                            AttachedShellConnection.FrameKind.ERROR, message + "\n")));
        } catch (IOException | RuntimeException failure) {
            status = call.preferences().report(failure, err);
        } catch (IOError hungUp) {
            status = 1;
        }
        line.send(
                new AttachedShellConnection.Frame(AttachedShellConnection.FrameKind.STATUS, Integer.toString(status)));
    }

    private static void resize(@Nullable Terminal terminal, String size) {
        if (terminal != null) {
            String[] sides = size.split(" ", 2);
            terminal.setSize(new Size(Integer.parseInt(sides[0]), Integer.parseInt(sides[1])));
            terminal.raise(Terminal.Signal.WINCH);
        }
    }
}
