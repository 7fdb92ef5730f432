package weir.shell.console;

import java.io.IOException;
import java.io.PrintStream;
import org.apache.felix.gogo.runtime.EOFError;
import org.apache.felix.gogo.runtime.Parser;
import org.apache.felix.gogo.runtime.SyntaxError;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.jspecify.annotations.Nullable;

/** Gives Gogo its commands, and prints what they return. */
final class ShellCommandLoop {
    private final CommandSession gogo;
    private final PrintStream err;
    private volatile @Nullable Integer exitStatus;

    ShellCommandLoop(CommandSession gogo, PrintStream err) {
        this.gogo = gogo;
        this.err = err;
        gogo.put("SCOPE", "weir:gogo:*");
        Function exit = (session, arguments) -> {
            exitStatus = arguments.isEmpty() ? 0 : Integer.parseInt(String.valueOf(arguments.get(0)));
            throw new InterruptedException("exit");
        };
        gogo.put("exit", exit);
        gogo.put("quit", exit);
    }

    /** Runs until {@code exit} or the end of the input, or, unless someone is typing, until a command fails. */
    int run(ShellLineSource lines) throws IOException {
        gogo.put(ShellLineSource.VARIABLE, lines);
        while (true) {
            String commands = lines.nextWhole("weir> ", ShellCommandLoop::isWhole);
            if (commands == null) {
                return 0;
            }
            int status = execute(commands);
            if (exitStatus != null || (status != 0 && !lines.isInteractive())) {
                return status;
            }
        }
    }

    /** Gives the exit status. */
    int execute(String commands) {
        try {
            Object result = gogo.execute(commands);
            // Commands such as grep return whether they succeeded, which is no part of their output.
            if (result != null && !(result instanceof Boolean)) {
                gogo.getConsole().println(gogo.format(result, Converter.INSPECT));
            }
            return 0;
        } catch (Exception failure) {
            Integer asked = exitStatus;
            return asked != null ? asked : ConsolePreferences.of(gogo).report(failure, err);
        }
    }

    private static boolean isWhole(String commands) {
        try {
            new Parser(commands).program();
            return true;
        } catch (SyntaxError wrong) {
            return !(wrong instanceof EOFError);
        }
    }
}
