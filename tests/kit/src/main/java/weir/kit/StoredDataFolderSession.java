package weir.kit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.syntax.Script;

/** A session on a {@link StoredDataFolderFixture} whose script is {@code script.cql}, with the steps that the fixtures of transports share. */
public record StoredDataFolderSession(Session session, Path data, List<String> warnings) implements AutoCloseable {
    /** The push stream that feeds a fixture's sinks. */
    private static final String NUMBERS = "numbers";

    /** Starts the script in a new data folder, to store that. */
    public static StoredDataFolderSession begin(
            StoredDataFolderFixture storedFolder, Workbench bench, Path data, Map<String, String> settings)
            throws IOException {
        StoredDataFolderSession begun = open(bench, storedFolder.copyGivenTo(data), settings);
        begun.session
                .prepare(new Script("script.cql", Files.readString(data.resolve("script.cql")), data))
                .start();
        return begun;
    }

    /** Goes on from what was stored. */
    public static StoredDataFolderSession resume(
            StoredDataFolderFixture storedFolder, Workbench bench, Path data, Map<String, String> settings)
            throws IOException {
        StoredDataFolderSession resumed = open(bench, storedFolder.unpackTo(data), settings);
        resumed.session.restored().forEach(script -> script.job().start());
        return resumed;
    }

    private static StoredDataFolderSession open(Workbench bench, Path data, Map<String, String> settings) {
        var warnings = new CopyOnWriteArrayList<String>();
        return new StoredDataFolderSession(bench.engine().open(data, settings, warnings::add), data, warnings);
    }

    public void push(String stream, long first, long last) throws InterruptedException {
        for (long number = first; number <= last; number++) {
            session.inlet(stream).pushRow(number);
        }
    }

    public void awaitRead(String stream, long records) throws InterruptedException {
        Tail.await(
                stream + " had read " + records,
                () -> session.intakes().stream()
                        .anyMatch(intake -> intake.name().equals(stream) && intake.read() == records));
    }

    /** A script returns once a checkpoint has it, even an empty one. */
    public void checkpoint() {
        session.prepare(new Script("empty.cql", "", data));
    }

    /** While the sinks are down, makes the numbers 4 to 6 results that wait, and 7 to 9 a backlog. */
    public void pileUp() throws InterruptedException {
        push(NUMBERS, 4, 6);
        for (Query query : session.queries()) {
            Tail.await(
                    query.name() + " waited for its sink",
                    () -> query.sink().isEmpty() || !query.status().reason().isEmpty());
        }
        push(NUMBERS, 7, 9);
        awaitRead(NUMBERS, 9);
        checkpoint();
    }

    /** Has the queries end after the number 10. */
    public void finishNumbers() throws InterruptedException {
        push(NUMBERS, 10, 10);
        session.inlet(NUMBERS).end();
        for (Query query : session.queries()) {
            Tail.await(query.name() + " was over", () -> query.status().state().isFinal());
            if (query.status().state() != Query.State.ENDED) {
                throw new AssertionError(query.name() + " did not end: " + query.status());
            }
        }
    }

    /** Waits for the first row of a CSV file in {@code out/}. */
    public String firstRow(String file) throws InterruptedException {
        Tail.await(file + " had a row, after " + warnings, () -> text(file).matches("(?s).*\n.*\n"));
        return text(file).lines().toList().get(1);
    }

    private String text(String file) {
        return StoredDataFolderFixture.textsIn(data.resolve("out")).getOrDefault(file, "");
    }

    @Override
    public void close() {
        session.close();
    }
}
