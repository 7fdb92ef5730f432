package weir.benchmark.watch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.io.Inlet;
import weir.api.syntax.Script;

/** Plays a scenario to a watch, through the embedding API. One scan in each millisecond moves time on. */
final class CompletenessWatchScenarioRunner implements Query.Listener {
    private static final String DECLARATIONS = """
            CREATE TABLE fleet (region STRING, depot STRING, line STRING, vehicle %1$s) WITH (path = 'fleet.csv');
            CREATE STREAM scans (ts TIMESTAMP, vehicle %1$s, card BIGINT) ORDER BY ts SLACK %2$d ms WITH (transport = 'push');
            CREATE STREAM said (ts TIMESTAMP, vehicle %1$s, since TIMESTAMP, until TIMESTAMP)
              ORDER BY ts SLACK 0 ms WITH (transport = 'push');
            CREATE HIERARCHY ON scans (region, depot, line, vehicle) FROM fleet;
            CREATE COMPLETENESS ON scans FROM said;
            """;

    /**
     * @param early the delays from a statement's arrival to the notice that it makes a query COMPLETE, in milliseconds
     * @param closing those from a window's close to its final notices
     */
    record NoticeDelays(
            double secondsToPlan,
            double secondsPerPeriod,
            LongSummaryStatistics early,
            LongSummaryStatistics closing,
            long bytesPerEntity) {}

    /** How many milliseconds go in one push when they do not wait for their time. */
    private static final int UNPACED_STEP = 1000;

    /** The default of {@code watch_interval}. */
    private static final int INTERVAL = 50;

    private final CompletenessWatchScenario scenario;
    private final WatchNoticeChecksum notices = new WatchNoticeChecksum();
    private final LongSummaryStatistics early = new LongSummaryStatistics();
    private final LongSummaryStatistics closing = new LongSummaryStatistics();
    private final Semaphore finals = new Semaphore(0);

    /** For each query, one more than the start of its last window that was COMPLETE before it closed. */
    private final long[] announced;

    /** The clock's reading at time zero, once the statements come at their true pace. */
    private volatile long origin = Long.MAX_VALUE;

    CompletenessWatchScenarioRunner(CompletenessWatchScenario scenario) {
        this.scenario = scenario;
        announced = new long[scenario.queries.size()];
    }

    /**
     * @param warmUp the periods that are not measured
     * @param paced whether the others take their true time, or go as fast as they are taken
     */
    NoticeDelays run(Engine engine, int warmUp, boolean paced) throws IOException, InterruptedException {
        Column vehicles = scenario.named
                ? StringColumn.plain(IntStream.range(0, scenario.entities)
                        .mapToObj(entity -> scenario.name(4, entity))
                        .toArray(String[]::new))
                : new LongColumn(
                        Type.BIGINT, LongStream.range(0, scenario.entities).toArray(), null);
        Path folder = Files.createTempDirectory("weir-benchmark-");
        Files.writeString(
                folder.resolve("fleet.csv"),
                IntStream.range(0, scenario.entities)
                        .mapToObj(entity -> IntStream.rangeClosed(1, 4)
                                .mapToObj(depth -> scenario.name(depth, entity))
                                .collect(joining(",")))
                        .collect(joining("\n", String.join(",", CompletenessWatchScenario.LEVELS) + "\n", "\n")));
        long heapBefore = usedHeap();
        try (Session session = engine.open(Map.of(), warning -> System.err.println(warning))) {
            long planning = System.nanoTime();
            session.prepare(new Script(
                    "fleet.cql",
                    DECLARATIONS.formatted(scenario.named ? Type.STRING : Type.BIGINT, scenario.period),
                    folder));
            Job job = session.watch(selects());
            planning = System.nanoTime() - planning;
            job.queries().get(0).subscribe(this);
            job.start();
            int firstMeasured = (warmUp + 1) * scenario.period + 1;
            play(job, vehicles, 0, firstMeasured, warmUp);
            System.gc();
            long start = System.nanoTime();
            origin = paced ? start - firstMeasured * 1_000_000L : origin;
            play(job, vehicles, firstMeasured, scenario.arrivals.length, scenario.periods - warmUp);
            double seconds = (System.nanoTime() - start) / 1e9;
            long bytes = usedHeap() - heapBefore;
            notices.mustEqual(scenario.expected(), "Weir");
            return new NoticeDelays(
                    planning / 1e9, seconds / (scenario.periods - warmUp), early, closing, bytes / scenario.entities);
        } finally {
            Files.delete(folder.resolve("fleet.csv"));
            Files.delete(folder);
        }
    }

    private Map<String, String> selects() {
        var selects = new LinkedHashMap<String, String>();
        scenario.queries.forEach(nodes -> selects.put(Integer.toString(selects.size()), scenario.select(nodes)));
        return selects;
    }

    /** Pushes some milliseconds, and waits for the final notices of the windows that close in them. */
    private void play(Job job, Column vehicles, int from, int to, int windows) throws InterruptedException {
        Inlet scans = job.inlet("scans");
        Inlet said = job.inlet("said");
        int step = origin == Long.MAX_VALUE ? Math.min(scenario.period, UNPACED_STEP) : 1;
        for (int now = from; now < to; now += step) {
            while (origin != Long.MAX_VALUE && lateness(now) < 0) {
                LockSupport.parkNanos(-lateness(now));
            }
            long[] ticks = LongStream.range(now, Math.min(to, now + step)).toArray();
            said.push(statements(ticks, vehicles));
            scans.push(List.of(
                    times(ticks), vehicles.take(new int[ticks.length]), new LongColumn(Type.BIGINT, ticks, null)));
        }
        while (!finals.tryAcquire(windows * scenario.queries.size(), 1, TimeUnit.SECONDS)) {
            if (job.queries().get(0).status().state() != Query.State.RUNNING) {
                throw new IllegalStateException(
                        "the watch stopped", job.queries().get(0).status().failure());
            }
        }
    }

    @Override
    public void rows(Batch rows) {
        // The names are coded in the order of the queries.
        int[] queries = requireNonNull(((StringColumn) rows.column(0)).codes());
        long[] starts = ((LongColumn) rows.column(1)).values();
        double[] coverages = ((DoubleColumn) rows.column(4)).values();
        boolean[] isFinal = ((BooleanColumn) rows.column(5)).values();
        long clock = origin == Long.MAX_VALUE ? 0 : lateness(0) / 1_000_000;
        int closed = 0;
        for (int row = 0; row < rows.size(); row++) {
            notices.add(queries[row], starts[row], coverages[row], isFinal[row]);
            if (!isFinal[row]) {
                announced[queries[row]] = starts[row] + 1;
            } else if (coverages[row] == 1 && announced[queries[row]] != starts[row] + 1) {
                // What becomes complete just before the close gets one notice, which stands for both.
                notices.add(queries[row], starts[row], 1, false);
            }
            closed += isFinal[row] ? 1 : 0;
            if (clock > 0) {
                // A notice's event time is a slack behind the look that gave it, and its statement may have waited an
                // interval for that.
                long delay = clock - (rows.times()[row] + scenario.period + 1);
                (isFinal[row] ? closing : early).accept(isFinal[row] ? delay : delay + INTERVAL);
            }
        }
        finals.release(closed);
    }

    /** The nanoseconds since a time was due. */
    private long lateness(long time) {
        return System.nanoTime() - origin - time * 1_000_000;
    }

    private List<Column> statements(long[] ticks, Column vehicles) {
        int rows = LongStream.of(ticks)
                .mapToInt(tick -> scenario.arrivals[(int) tick].length)
                .sum();
        var arrived = new long[rows];
        var speakers = new int[rows];
        var since = new long[rows];
        var until = new long[rows];
        int row = 0;
        for (long tick : ticks) {
            for (int entity : scenario.arrivals[(int) tick]) {
                arrived[row] = tick;
                speakers[row] = entity;
                until[row] = tick - tick % scenario.period;
                since[row] = until[row] - scenario.period;
                row++;
            }
        }
        return List.of(times(arrived), vehicles.take(speakers), times(since), times(until));
    }

    private static Column times(long[] times) {
        return new LongColumn(Type.TIMESTAMP, times, null);
    }

    private static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
