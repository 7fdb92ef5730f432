package weir.scripts.live;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.kit.Tail;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;

/** A session on an engine of its own, whose queries are started one script at a time. */
final class LiveSessionFixture implements AutoCloseable {
    static final String PUSHED =
            "CREATE STREAM s (ts BIGINT, k STRING, v BIGINT) ORDER BY ts SLACK 0 WITH (transport = 'push');";

    final Workbench bench;
    final Session session;
    final List<String> warnings = new CopyOnWriteArrayList<>();

    private final Path folder;

    LiveSessionFixture(Path folder, Map<String, String> settings) {
        this(StockWorkbench.STOCK.with(), folder, settings);
    }

    LiveSessionFixture(Workbench bench, Path folder, Map<String, String> settings) {
        this.bench = bench;
        this.folder = folder;
        session = bench.engine().open(settings, warnings::add);
    }

    Job prepare(String script) {
        return session.prepare(StockWorkbench.script(script, folder));
    }

    Tail start(String script) {
        return Tail.start(prepare(script));
    }

    /** Starts a script, and tails each of its queries. */
    List<Tail> startAll(String script) {
        Job job = prepare(script);
        List<Tail> tails = job.queries().stream().map(Tail::new).toList();
        job.start();
        return tails;
    }

    void push(int time, String key, int value) throws InterruptedException {
        session.inlet("s").pushRow(time, key, value);
    }

    void advance(long watermark) throws InterruptedException {
        session.inlet("s").advance(watermark);
    }

    /** Replaces a file in one step. */
    void write(String name, String text) throws IOException {
        Files.move(
                Files.writeString(folder.resolve(".draft"), text),
                folder.resolve(name),
                StandardCopyOption.ATOMIC_MOVE);
    }

    void awaitWarning(String words) throws InterruptedException {
        Tail.await(
                "a warning said '" + words + "'", () -> warnings.stream().anyMatch(warning -> warning.contains(words)));
    }

    static void await(Tail tail, Query.State state) throws InterruptedException {
        Tail.await(
                tail.query().name() + " was " + state,
                () -> tail.query().status().state() == state);
    }

    @Override
    public void close() {
        session.close();
    }
}
