package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.problem.RunException;
import weir.kit.Tail;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;

/** A data folder with its scripts and files inside, and the session that has it. */
public final class SessionInDataFolder implements AutoCloseable {
    final List<String> warnings = new CopyOnWriteArrayList<>();
    public final Map<String, String> settings = new HashMap<>();
    Workbench bench;
    public Path folder;
    public Session session;

    public SessionInDataFolder(Workbench bench, Path folder) {
        this.bench = bench;
        this.folder = folder;
    }

    public SessionInDataFolder open() {
        session = bench.engine().open(folder, settings, warnings::add);
        return this;
    }

    void start(String script) {
        session.prepare(StockWorkbench.script(script, folder)).start();
    }

    void resume() {
        session.restored().forEach(script -> script.job().start());
    }

    /** A script returns once a checkpoint has it, even an empty one. */
    public void checkpoint() {
        session.prepare(StockWorkbench.script("", folder));
    }

    /** Goes on in a copy of the folder as it was at one moment, as after a crash. It opens no session. */
    public void crash() throws IOException {
        Path copy;
        do {
            copy = Files.createTempDirectory(folder.getParent(), "crashed");
        } while (!copyTo(copy));
        session.close();
        folder = copy;
    }

    /** False if a checkpoint was written meanwhile. */
    private boolean copyTo(Path copy) throws IOException {
        List<Path> before = checkpoints();
        try {
            copy(folder, copy);
        } catch (NoSuchFileException | UncheckedIOException replaced) {
            return false;
        }
        return checkpoints().equals(before);
    }

    static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Path copy = to.resolve(from.relativize(file));
                if (Files.isDirectory(file)) {
                    Files.createDirectories(copy);
                } else {
                    Files.copy(file, copy);
                }
            }
        }
    }

    List<Path> checkpoints() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("checkpoints"))) {
            return files.filter(file -> file.toString().endsWith(".checkpoint"))
                    .sorted()
                    .toList();
        }
    }

    String read(String name) {
        try {
            return Files.readString(folder.resolve(name)).replace("\r\n", "\n");
        } catch (IOException absent) {
            return "";
        }
    }

    /** The rows of a select that ends, each as its values with spaces between. */
    List<String> select(String script) {
        try (Job job = session.lookOn(StockWorkbench.script(script, folder), warnings::add)) {
            Tail tail = Tail.start(job);
            job.await();
            RunException failure = tail.query().status().failure();
            if (failure != null) {
                throw failure;
            }
            return tail.rest();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    /** Waits until a select gives some rows, in any order. */
    void awaitRows(String select, List<String> rows) throws InterruptedException {
        List<String> sorted = rows.stream().sorted().toList();
        try {
            Tail.await(
                    select + " was as expected",
                    () -> select(select).stream().sorted().toList().equals(sorted));
        } catch (AssertionError timedOut) {
            assertThat(select(select)).as("%s, after %s", select, warnings).containsExactlyInAnyOrderElementsOf(rows);
        }
    }

    void awaitFile(String name, String text) throws InterruptedException {
        try {
            Tail.await(name + " was as expected", () -> read(name).equals(text));
        } catch (AssertionError timedOut) {
            assertThat(read(name)).as("%s, after %s", name, warnings).isEqualTo(text);
        }
    }

    void awaitRead(long records) throws InterruptedException {
        Tail.await(
                records + " records were read",
                () -> session.intakes().stream().anyMatch(intake -> intake.live() && intake.read() == records));
    }

    public void await(String query, Query.State state) throws InterruptedException {
        Tail.await(query + " was " + state, () -> session.query(query).status().state() == state);
    }

    @Override
    public void close() {
        session.close();
    }
}
