package weir.shell.console;

import java.io.InterruptedIOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import org.apache.felix.gogo.runtime.CommandNotFoundException;
import org.apache.felix.gogo.runtime.SyntaxError;
import org.apache.felix.service.command.CommandSession;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** What the console was started with, kept in a variable of its Gogo session for the commands to find. */
public record ConsolePreferences(Map<String, String> settings, boolean color, boolean verbose) {
    static final String VARIABLE = ".weir.preferences";

    public static ConsolePreferences of(CommandSession gogo) {
        return gogo.get(VARIABLE) instanceof ConsolePreferences given
                ? given
                : new ConsolePreferences(Map.of(), false, false);
    }

    /** Tells of a failure, and gives its exit status: 2 if what was typed is wrong, and else 1. */
    public int report(Exception failure, PrintStream err) {
        err.println(explain(failure));
        if (verbose) {
            failure.printStackTrace(err);
        }
        boolean mistyped = failure instanceof ScriptException
                || failure instanceof CommandNotFoundException
                || failure instanceof SyntaxError
                || failure.getCause() instanceof SyntaxError;
        return mistyped ? 2 : 1;
    }

    private static String explain(Exception failure) {
        if (failure instanceof InterruptedException || failure instanceof InterruptedIOException) {
            return "interrupted";
        }
        if (failure instanceof CommandNotFoundException unknown) {
            return "unknown command '" + unknown.getCommand() + "'; help lists the commands, and weir:cql takes CQL";
        }
        if (failure instanceof ScriptException || failure instanceof RunException) {
            return String.valueOf(failure.getMessage());
        }
        Throwable thrown =
                failure instanceof InvocationTargetException wrapper ? wrapper.getTargetException() : failure;
        return thrown.getClass().getSimpleName() + ": " + thrown.getMessage();
    }
}
