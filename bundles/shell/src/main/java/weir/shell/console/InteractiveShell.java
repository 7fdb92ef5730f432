package weir.shell.console;

import java.io.IOException;
import java.io.PrintStream;
import java.util.spi.ToolProvider;
import org.apache.felix.service.command.CommandProcessor;
import org.jline.terminal.Terminal;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import weir.shell.SharedShellSession;

/** A shell on the process's standard streams. */
@Component(service = ToolProvider.class, property = "tool=shell")
public final class InteractiveShell extends LauncherCallableTool {
    private final CommandProcessor processor;
    private final SharedShellSession session;

    @Activate
    public InteractiveShell(@Reference CommandProcessor processor, @Reference SharedShellSession session) {
        super("weir-shell");
        this.processor = processor;
        this.session = session;
    }

    @Override
    protected int run(ShellToolArguments call, PrintStream out, PrintStream err) throws IOException {
        session.open(call.preferences().settings());
        try (var gogoSession = new GogoSession(processor, session, call, standardInput(), out, err)) {
            if (!call.isInteractive()) {
                return gogoSession.follow(err::println);
            }
            try (Terminal terminal = systemTerminal()) {
                return gogoSession.converse(terminal);
            }
        }
    }
}
