package weir.shell.console;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.felix.service.command.CommandSession;
import org.jline.builtins.Completers;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Defined;
import weir.api.engine.Engine;
import weir.api.engine.Query;
import weir.shell.SharedShellSession;

/** Lines typed at a terminal, with editing, history and completion. Ctrl-C drops what has been typed. */
final class TerminalShellLines implements ShellLineSource, AutoCloseable {
    private static final int MOST_UNTOLD = 100;

    private static final List<String> KEYWORDS = List.of(
            "CREATE",
            "STREAM",
            "TABLE",
            "VIEW",
            "SINK",
            "QUERY",
            "HIERARCHY",
            "COMPLETENESS",
            "QUALITY",
            "SELECT",
            "FROM",
            "WHERE",
            "GROUP",
            "ORDER",
            "HAVING",
            "INCLUDE",
            "EMPTY",
            "WITH",
            "SLACK",
            "TIMESTAMP",
            "DROPPED");

    private final CommandSession gogo;
    private final SharedShellSession session;

    /** A terminal that stalls must hold up no query, so news is printed on a thread of its own. */
    private final ExecutorService teller = new ThreadPoolExecutor(
            0, 1, 1, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MOST_UNTOLD), new ThreadPoolExecutor.DiscardPolicy());

    private final LineReader reader;
    private boolean readsCql;

    TerminalShellLines(Terminal terminal, CommandSession gogo, SharedShellSession session) {
        this.gogo = gogo;
        this.session = session;
        reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new DefaultParser().escapeChars(null))
                .completer(this::complete)
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .history(new HistoryWithoutSecrets(session.engine()::plugins))
                .build();
        historyFile().ifPresent(file -> reader.setVariable(LineReader.HISTORY_FILE, file));
    }

    /** Prints above what is being typed. */
    void tell(String message) {
        teller.execute(() -> reader.printAbove(message));
    }

    @Override
    public void close() {
        teller.shutdown();
    }

    /** A file that its owner alone may read. Where none can be made, the history lasts as long as the shell. */
    private static Optional<Path> historyFile() {
        Path file = Path.of(System.getProperty("user.home"), ".weir_history");
        try {
            return Optional.of(Files.createFile(
                    file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))));
        } catch (FileAlreadyExistsException usedBefore) {
            return Optional.of(file);
        } catch (IOException | UnsupportedOperationException cannotKeep) {
            return Optional.empty();
        }
    }

    @Override
    public boolean isInteractive() {
        return true;
    }

    @Override
    public @Nullable String next(String prompt) {
        try {
            return reader.readLine(prompt);
        } catch (EndOfFileException end) {
            return null;
        }
    }

    @Override
    public @Nullable String nextWhole(String prompt, Predicate<String> isWhole) throws IOException {
        readsCql = prompt.equals(CqlStatementReader.PROMPT);
        try {
            return ShellLineSource.super.nextWhole(prompt, isWhole);
        } catch (UserInterruptException dropped) {
            return "";
        }
    }

    private void complete(LineReader from, ParsedLine line, List<Candidate> candidates) {
        String command = line.words().get(0).replaceFirst(".*:", "");
        List<Engine.Installed> plugins = session.engine().plugins();
        Stream<String> pluginNames =
                plugins.stream().map(plugin -> plugin.description().name());
        Stream<String> relations = session.session().catalog().stream().map(Defined::name);
        Stream<String> words;
        if (readsCql) {
            words = Stream.of(KEYWORDS.stream(), relations, pluginNames.map(name -> name.toUpperCase(Locale.ROOT)))
                    .flatMap(names -> names);
        } else if (line.wordIndex() == 0 || command.equals("help")) {
            words = commands().flatMap(name -> Stream.of(name, name.replaceFirst(".*:", "")));
        } else if (command.equals("plugins")) {
            words = Stream.concat(plugins.stream().map(Engine.Installed::extensionPoint), pluginNames);
        } else if (command.equals("uninstall")) {
            words = plugins.stream().map(Engine.Installed::bundle);
        } else if (command.matches("tail|explain|pause|resume|drop")) {
            words = session.session().queries().stream().map(Query::name);
        } else if (command.matches("gaps|dropped|quality|ontology") && line.wordIndex() == 1) {
            words = relations;
        } else {
            new Completers.FileNameCompleter().complete(from, line, candidates);
            return;
        }
        words.distinct().map(Candidate::new).forEach(candidates::add);
    }

    private Stream<String> commands() {
        return gogo.get(".commands") instanceof Set<?> names ? names.stream().map(String::valueOf) : Stream.empty();
    }
}
