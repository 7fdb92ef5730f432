package weir.shell.console;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;

/** Takes CQL as it is typed, and runs it whenever a line ends with a statement's semicolon. */
public record CqlStatementReader(ShellLineSource lines, PrintStream err, ConsolePreferences preferences) {
    static final String PROMPT = "cql> ";

    private static final Pattern EXIT = Pattern.compile("(?i)\\s*(exit|quit|\\\\q)\\s*;?\\s*");

    /** Texts, quoted names and comments; then, as a group, the opening of one that is not closed. */
    private static final Pattern QUOTED =
            Pattern.compile("(?s)'[^']*+'|\"[^\"]*+\"|--[^\\n]*+|/\\*.*?\\*/|('|\"|/\\*)");

    /** Runs statements. */
    @FunctionalInterface
    public interface StatementRunner {
        void run(String statements) throws InterruptedException, IOException;
    }

    /** Goes on until {@code exit} or the end of the input, or, unless someone is typing, until a statement fails. */
    public void run(StatementRunner runner) throws IOException, InterruptedException {
        if (lines.isInteractive()) {
            err.println("End each statement with a semicolon. exit or Ctrl-D leaves.");
        }
        while (true) {
            String text = lines.nextWhole(PROMPT, CqlStatementReader::isWhole);
            if (text == null || EXIT.matcher(text).matches()) {
                return;
            }
            try {
                if (!text.isBlank()) {
                    runner.run(text);
                }
            } catch (ScriptException | RunException | InterruptedException | InterruptedIOException failure) {
                if (!lines.isInteractive()) {
                    throw failure;
                }
                var unused = Thread.interrupted();
                preferences.report(failure, err);
            }
        }
    }

    static boolean isWhole(String text) {
        var bare = new StringBuilder();
        Matcher quoted = QUOTED.matcher(text);
        while (quoted.find()) {
            if (quoted.group(1) != null) {
                return false;
            }
            boolean comment = quoted.group().startsWith("-") || quoted.group().startsWith("/");
            quoted.appendReplacement(bare, comment ? " " : "quoted");
        }
        String code = quoted.appendTail(bare).toString().strip();
        return code.isEmpty() || code.endsWith(";") || EXIT.matcher(text).matches();
    }
}
