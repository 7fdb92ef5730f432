package weir.shell.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.osgi.service.component.annotations.Component;
import weir.api.problem.RunException;
import weir.shell.console.LauncherCallableTool;
import weir.shell.console.ShellToolArguments;

/** A shell that is attached to the server of a data folder. It only carries bytes: the commands, their history and their completion are the server's. */
@Component(service = ToolProvider.class, property = "tool=attach")
public final class AttachedShellClient extends LauncherCallableTool {
    private static final int BUFFER = 8192;
    private static final String CONTROL_C = "\003";

    public AttachedShellClient() {
        super("weir-attach");
    }

    @Override
    protected int run(ShellToolArguments call, PrintStream out, PrintStream err) throws IOException {
        var arguments = new ArrayList<>(call.arguments());
        arguments.add("--folder=" + Path.of("").toAbsolutePath());
        try (var line = new AttachedShellConnection(
                        ServerFolder.connect(Path.of(call.value("data").orElseThrow())));
                Terminal terminal = call.isInteractive() ? systemTerminal() : null) {
            if (terminal != null) {
                arguments.addAll(List.of("--terminal=" + terminal.getType(), "--size=" + sizeOf(terminal)));
                enterRawMode(terminal);
                terminal.handle(
                        Terminal.Signal.INT,
                        signal -> line.send(
                                new AttachedShellConnection.Frame(AttachedShellConnection.FrameKind.INPUT, CONTROL_C)));
                terminal.handle(
                        Terminal.Signal.WINCH,
                        signal -> line.send(new AttachedShellConnection.Frame(
                                AttachedShellConnection.FrameKind.SIZE, sizeOf(terminal))));
            }
            line.send(new AttachedShellConnection.Frame(
                    AttachedShellConnection.FrameKind.ARGUMENTS, String.join("\0", arguments)));
            InputStream in = call.value("commands").isPresent() ? InputStream.nullInputStream() : standardInput();
            var typist = new Thread(() -> forward(in, line), "weir-input");
            typist.setDaemon(true);
            typist.start();
            return show(line, out, err);
        }
    }

    private static int show(AttachedShellConnection line, PrintStream out, PrintStream err) {
        for (AttachedShellConnection.Frame frame = line.receive(); frame != null; frame = line.receive()) {
            if (frame.kind() == AttachedShellConnection.FrameKind.STATUS) {
                return Integer.parseInt(frame.text());
            }
            PrintStream to = frame.kind() == AttachedShellConnection.FrameKind.OUTPUT ? out : err;
            to.write(frame.bytes(), 0, frame.bytes().length);
            if (out.checkError()) {
                // Its reader has had enough, as head does.
                return 0;
            }
        }
        throw new RunException("the server has stopped");
    }

    private static void forward(InputStream in, AttachedShellConnection line) {
        var buffer = new byte[BUFFER];
        try {
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                line.send(new AttachedShellConnection.Frame(
                        AttachedShellConnection.FrameKind.INPUT, Arrays.copyOf(buffer, count)));
            }
        } catch (IOException closed) {
            // That is an end of the input like any other.
        }
        line.send(new AttachedShellConnection.Frame(AttachedShellConnection.FrameKind.END_OF_INPUT, ""));
    }

    /** JLine's own raw mode lets a read come back empty, which a plain stream takes for its end. */
    private static void enterRawMode(Terminal terminal) {
        terminal.enterRawMode();
        Attributes attributes = terminal.getAttributes();
        attributes.setControlChar(Attributes.ControlChar.VMIN, 1);
        attributes.setControlChar(Attributes.ControlChar.VTIME, 0);
        terminal.setAttributes(attributes);
    }

    private static String sizeOf(Terminal terminal) {
        Size size = terminal.getSize();
        return size.getColumns() + " " + size.getRows();
    }
}
