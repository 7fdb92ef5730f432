package weir.servers;

import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.kit.Tail;
import weir.kit.Workbench;

/** A session, and what it has warned of. */
final class WarningRecordingSession implements AutoCloseable {
    /** A stream that {@link #push} feeds. */
    static final String NUMBERS = "CREATE STREAM numbers (n BIGINT) WITH (transport = 'push');";

    private final Workbench workbench = Workbench.ofClassPath().at(Clock.systemUTC());
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Session session = workbench.engine().open(Map.of(), warnings::add);
    private final Path folder;

    WarningRecordingSession(Path folder) {
        this.folder = folder;
    }

    Job prepare(String script) {
        return session.prepare(new Script("test.cql", script, folder));
    }

    /** Runs a script to its end, in a session of its own. */
    Outcome run(String script) {
        return workbench.run(new Script("test.cql", script, folder), Map.of());
    }

    void awaitWarning(String part) throws InterruptedException {
        Tail.await(
                "a warning said '" + part + "'", () -> warnings.stream().anyMatch(warning -> warning.contains(part)));
    }

    static void push(Job job, long from, long until) throws InterruptedException {
        job.inlet("numbers")
                .push(List.of(Column.of(
                        Type.BIGINT, LongStream.range(from, until).boxed().toList())));
    }

    /** Ends the numbers, and gives the state in which that leaves the first query. */
    static Query.Status end(Job job) throws InterruptedException {
        job.inlet("numbers").end();
        job.await();
        return job.queries().get(0).status();
    }

    @Override
    public void close() {
        session.close();
    }
}
