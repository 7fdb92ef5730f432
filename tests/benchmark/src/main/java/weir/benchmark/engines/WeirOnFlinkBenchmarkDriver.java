package weir.benchmark.engines;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.ClusterPlanner;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Script;
import weir.api.time.EventTime;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.Workload;
import weir.flink.FlinkRunner;
import weir.launcher.cluster.ClusterRunner;
import weir.launcher.cluster.ClusterSubmission;
import weir.launcher.cluster.ClusterTargetSettings;
import weir.launcher.felix.EmbeddedWeir;
import weir.launcher.felix.WeirInstallationFolder;

/**
 * Weir on an embedded Flink with a parallelism of 1, and its usual shards. As for Flink SQL, one job takes every pass, each at a later
 * time than the last. Results go the whole way back to the submitter.
 */
final class WeirOnFlinkBenchmarkDriver implements BenchmarkEngineDriver, Transport {
    /** Longer than any window, and a multiple of every slide. */
    private static final long GAP = 2 * GeneratedVehicleEvents.MINUTE;

    /** The key of a row that follows each pass, and whose result shows that all the others have come. */
    private static final String LAST = "last";

    private final EmbeddedWeir weir = EmbeddedWeir.start();
    private final Queue<Records> due = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Long> failed = new CompletableFuture<>();
    private volatile Consumer<Batch> consumer = rows -> {};
    private boolean started;
    private long origin;

    @Override
    public QueryPass load(Workload workload, GeneratedVehicleEvents events) throws IOException {
        if (!started) {
            started = true;
            start(BenchmarkCqlQueries.pushed(workload, events));
        }
        List<List<Column>> batches = WeirBenchmarkDriver.batches(events);
        return results -> {
            long shift = origin;
            origin += events.end + 3 * GAP;
            var pass = new ArrayList<>(batches.stream()
                    .map(batch -> records(shifted(WeirBenchmarkDriver.unused(batch), shift)))
                    .toList());
            pass.add(records(lastRow(shift + events.end + GAP)));
            pass.add(Records.reaching(origin));
            var finished = new CompletableFuture<Long>();
            consumer = rows -> {
                Batch own = rows.with(shifted(rows.columns(), -shift));
                int first = EventTime.firstAtOrAfter(((LongColumn) own.column(0)).values(), 0, 1);
                WeirBenchmarkDriver.consume(workload, events.end, own.slice(first, own.size()), results);
                if (first < own.size() && LAST.equals(own.column(1).value(own.size() - 1))) {
                    finished.complete(System.nanoTime());
                }
            };
            long start = System.nanoTime();
            due.addAll(pass);
            return finished.applyToEither(failed, end -> end - start).get();
        };
    }

    private void start(Script pushed) {
        weir.publish(Transport.class, this);
        Session session = weir.engine().open(Map.of(), WeirBenchmarkDriver::warn);
        Query query = session.prepare(
                        new Script(pushed.name(), pushed.text().replace("'push'", "'passes'"), pushed.folder()))
                .queries()
                .get(0);
        query.subscribe(rows -> consumer.accept(rows));
        ClusterRunner.ClusterRun run = new FlinkRunner().start(embedded(weir, query, 1));
        var results = new Thread(() -> {
            run.await();
            failed.completeExceptionally(new IllegalStateException(
                    "the job has ended: " + query.status().reason()));
        });
        results.setDaemon(true);
        results.start();
    }

    static ClusterSubmission embedded(EmbeddedWeir weir, Query query, int parallelism) {
        return new ClusterSubmission(
                "benchmark",
                List.of(query),
                weir.service(ClusterPlanner.class),
                WeirInstallationFolder.locate(),
                List.of(),
                new ClusterTargetSettings(null, parallelism, null, null),
                null,
                WeirBenchmarkDriver::warn);
    }

    private static List<Column> shifted(List<Column> columns, long by) {
        var moved = new ArrayList<>(columns);
        moved.set(
                0,
                new LongColumn(
                        Type.TIMESTAMP,
                        LongStream.of(((LongColumn) columns.get(0)).values())
                                .map(time -> time + by)
                                .toArray(),
                        null));
        return moved;
    }

    private static List<Column> lastRow(long time) {
        Column key = Column.repeat(Type.STRING, LAST, 1);
        return List.of(
                Column.repeat(Type.TIMESTAMP, time, 1),
                key,
                key,
                Column.repeat(Type.DOUBLE, 0.0, 1),
                Column.repeat(Type.BIGINT, 0L, 1));
    }

    private static Records records(List<Column> columns) {
        return Records.successive(columns, columns.get(0).size(), 1, row -> "", "passes");
    }

    @Override
    public Description describe() {
        return Description.of("passes", "The benchmark's events, from memory.");
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return new Source() {
            @Override
            public boolean isFinite() {
                return false;
            }

            @Override
            public boolean isPortable() {
                return true;
            }

            @Override
            public void open(byte @Nullable [] position) {}

            @Override
            public Records read(int most) {
                return Objects.requireNonNullElseGet(due.poll(), Records::none);
            }

            @Override
            public void close() {}
        };
    }
}
