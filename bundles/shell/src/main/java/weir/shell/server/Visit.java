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
import weir.shell.Desk;
import weir.shell.console.Call;
import weir.shell.console.Conversation;

/** The server's side of one attached shell. */
record Visit(Line line, CommandProcessor processor, Desk desk) implements Runnable {
    @Override
    public void run() {
        try (line) {
            Line.Frame first = line.receive();
            if (first != null && first.kind() == Line.Kind.ARGUMENTS) {
                serve(Call.of(first.text().split("\0", -1)));
            }
        } catch (IOException failure) {
            desk.tell("an attached shell broke off: " + failure.getMessage());
        }
    }

    private void serve(Call call) throws IOException {
        var in = new Inflow();
        OutputStream out = line.stream(Line.Kind.OUTPUT);
        var err = new PrintStream(line.stream(Line.Kind.ERROR), true, StandardCharsets.UTF_8);
        try (var conversation = new Conversation(processor, desk, call, in, out, err);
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
            var talk = new Thread(() -> talk(conversation, terminal, call, err), "weir-shell");
            talk.setDaemon(true);
            talk.start();
            for (Line.Frame frame = line.receive(); frame != null; frame = line.receive()) {
                if (frame.kind() == Line.Kind.SIZE) {
                    resize(terminal, frame.text());
                } else {
                    in.add(frame.bytes());
                }
            }
        } finally {
            in.add(new byte[0]);
        }
    }

    private void talk(Conversation conversation, @Nullable Terminal terminal, Call call, PrintStream err) {
        int status;
        try {
            status = terminal != null
                    ? conversation.converse(terminal)
                    : conversation.follow(message -> line.sendIfRoom(new Line.Frame(Line.Kind.ERROR, message + "\n")));
        } catch (IOException | RuntimeException failure) {
            status = call.preferences().report(failure, err);
        } catch (IOError hungUp) {
            status = 1;
        }
        line.send(new Line.Frame(Line.Kind.STATUS, Integer.toString(status)));
    }

    private static void resize(@Nullable Terminal terminal, String size) {
        if (terminal != null) {
            String[] sides = size.split(" ", 2);
            terminal.setSize(new Size(Integer.parseInt(sides[0]), Integer.parseInt(sides[1])));
            terminal.raise(Terminal.Signal.WINCH);
        }
    }
}
