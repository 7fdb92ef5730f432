package weir.launcher;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import picocli.CommandLine.ExitCode;
import weir.api.engine.Session;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** The process's standard streams, in UTF-8: results on one, and messages and a passing status line on the other. */
final class StdoutAndStderr {
    private static final String ERASE_LINE = "\r\033[K";

    private final OutputStream out;
    private final PrintStream err;
    private final Set<String> terminals;
    private volatile boolean verbose;
    private volatile boolean exiting;
    private volatile UnaryOperator<String> hideSecrets = UnaryOperator.identity();
    private boolean showsStatus;
    private boolean midLine;

    /** @param terminals which of "in", "out" and "err" are terminals */
    StdoutAndStderr(OutputStream out, OutputStream err, Set<String> terminals) {
        this.out = out;
        this.err = new PrintStream(err, true, StandardCharsets.UTF_8);
        this.terminals = terminals;
    }

    static StdoutAndStderr ofProcess() {
        boolean capable = !"dumb".equals(System.getenv("TERM"));
        String terminals = System.getProperty("weir.terminals", "");
        return new StdoutAndStderr(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Set.copyOf(List.of((capable ? terminals : terminals.replace("err", "")).split(","))));
    }

    boolean isInteractive() {
        return terminals.contains("in") && printsToTerminal();
    }

    boolean printsToTerminal() {
        return terminals.contains("out");
    }

    boolean printsInColor() {
        return printsToTerminal()
                && System.getenv().getOrDefault("NO_COLOR", "").isEmpty()
                && !"dumb".equals(System.getenv("TERM"));
    }

    boolean isVerbose() {
        return verbose;
    }

    void setVerbose(boolean verbose) {
        this.verbose = verbose;
    }

    /** What a cluster reports has not passed through the session, so every message does so here. */
    void hideSecretsOf(Session session) {
        hideSecrets = session::hideSecrets;
    }

    /** Sends what a bundle prints to standard error, so that standard output carries results alone. */
    void reserveOutput() {
        System.setOut(err);
    }

    void write(byte[] bytes, int offset, int length) throws IOException {
        if (!printsToTerminal()) {
            out.write(bytes, offset, length);
        } else if (length > 0) {
            synchronized (this) {
                eraseStatus();
                out.write(bytes, offset, length);
                midLine = bytes[offset + length - 1] != '\n';
            }
        }
    }

    synchronized void tell(String message) {
        eraseStatus();
        err.println(hideSecrets.apply(message));
    }

    /** Shows a line, on a terminal alone, until anything else is written. */
    synchronized void showStatus(String line) {
        if (terminals.contains("err") && !midLine && !exiting) {
            err.print(ERASE_LINE + line);
            showsStatus = true;
        }
    }

    synchronized void eraseStatus() {
        if (showsStatus) {
            err.print(ERASE_LINE);
            showsStatus = false;
        }
    }

    /** Tells of a failure, and gives the exit status for it. */
    synchronized int report(Throwable failure) {
        if (verbose || !exiting) {
            tell(explain(failure));
        }
        if (verbose) {
            var trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            tell(trace.toString().stripTrailing());
        }
        return failure instanceof ScriptException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    /** Notes that the process is on its way out. What fails from now on fails because of that, and is not told. */
    void beginExit() {
        exiting = true;
        eraseStatus();
    }

    /** Ends the process, unless a signal is already doing so, with a status of its own. */
    void exit(int status) {
        if (!exiting) {
            System.exit(status);
        }
    }

    private String explain(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                return "weir: out of memory; give Java more, as in JAVA_OPTS=-Xmx4g, or keep fewer windows and keys open";
            }
        }
        if (failure instanceof ScriptException wrong) {
            return wrong.problems().stream()
                    .map(problem -> (problem.place().file().isEmpty() ? "weir: " : "") + problem)
                    .collect(Collectors.joining("\n"));
        }
        if (failure instanceof RunException) {
            return "weir: " + failure.getMessage();
        }
        return "weir: internal error: " + failure + (verbose ? "" : "; --verbose shows where");
    }
}
