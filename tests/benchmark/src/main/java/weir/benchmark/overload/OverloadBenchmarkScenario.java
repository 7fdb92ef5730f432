package weir.benchmark.overload;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.engine.Engine;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.api.syntax.Script;

/** Three queries on one generated stream, each on a thread of its own: a costly one, a labelled one, and one on DROPPED. */
final class OverloadBenchmarkScenario implements AutoCloseable {
    static final int VEHICLES = 500;

    private static final int BATCH = 100;
    private static final int WORK_PER_ROW = 500;
    private static final String SCRIPT = """
            CREATE TABLE fleet (line STRING, vehicle STRING) WITH (path = 'fleet.csv');
            CREATE STREAM events (ts TIMESTAMP, vehicle STRING, speed DOUBLE, seq BIGINT, due BIGINT)
              ORDER BY ts SLACK 100 ms WITH (transport = 'push');
            CREATE HIERARCHY ON events (line, vehicle) FROM fleet;
            CREATE COMPLETENESS ON events WITH (sequence = 'seq');
            %s
            CREATE QUERY costly AS SELECT due, speed FROM events;
            CREATE QUERY labelled AS SELECT COUNT(*), COMPLETENESS() FROM events [TUMBLE 1 SECOND] GROUP BY vehicle;
            CREATE QUERY dropped AS SELECT COUNT(*) FROM DROPPED(events) [TUMBLE 1 SECOND];
            CREATE QOS ON costly WITH (latency = '0:1, 1s:1, 5s:0');
            """;

    final AtomicLong processed = new AtomicLong();
    final AtomicLong labelled = new AtomicLong();
    final AtomicLong dropped = new AtomicLong();
    long sent;

    /** How many rows took each number of milliseconds, from when they were due to be sent. */
    private final AtomicLongArray latencies = new AtomicLongArray(60_000);

    private final String[] names =
            IntStream.range(0, VEHICLES).mapToObj(number -> "v" + number).toArray(String[]::new);
    private final SplittableRandom random = new SplittableRandom(1);
    private final long origin = System.nanoTime();
    private final Session session;
    private final Job job;

    /** Keeps the work from being compiled away. */
    volatile double outcome;

    OverloadBenchmarkScenario(Engine engine, Path folder, String shedding) {
        session = engine.open(Map.of(), warning -> {});
        job = session.prepare(new Script("overload.cql", SCRIPT.formatted(shedding), folder));
        session.query("costly").subscribe(this::work);
        session.query("labelled").subscribe(rows -> labelled.addAndGet(sum(rows)));
        session.query("dropped").subscribe(rows -> dropped.addAndGet(sum(rows)));
        job.start();
    }

    private static long sum(Batch rows) {
        return LongStream.of(((LongColumn) rows.column(0)).values()).sum();
    }

    private void work(Batch rows) {
        double total = 0;
        for (double speed : ((DoubleColumn) rows.column(1)).values()) {
            for (int round = 0; round < WORK_PER_ROW; round++) {
                total += Math.pow(speed + round, 0.37);
            }
        }
        outcome = total;
        long now = System.nanoTime();
        for (long due : ((LongColumn) rows.column(0)).values()) {
            latencies.incrementAndGet((int) Math.min(latencies.length() - 1, Math.max(0, now - due) / 1_000_000));
        }
        processed.addAndGet(rows.size());
    }

    /** Sends by a timetable that does not wait for the queries. */
    void send(double rate, double seconds) throws InterruptedException {
        long start = System.nanoTime();
        for (long rows = 0; (double) rows < rate * seconds; rows += BATCH) {
            long due = start + (long) ((double) rows * 1e9 / rate);
            LockSupport.parkNanos(due - System.nanoTime());
            push(due);
        }
    }

    private void push(long due) throws InterruptedException {
        long first = sent;
        sent += BATCH;
        job.inlet("events")
                .push(List.of(
                        Column.repeat(Type.TIMESTAMP, (due - origin) / 1_000_000, BATCH),
                        StringColumn.plain(LongStream.range(first, sent)
                                .mapToObj(row -> names[(int) (row % VEHICLES)])
                                .toArray(String[]::new)),
                        new DoubleColumn(random.doubles(BATCH, 0, 60).toArray(), null),
                        new LongColumn(
                                Type.BIGINT,
                                LongStream.range(first, sent)
                                        .map(row -> row / VEHICLES)
                                        .toArray(),
                                null),
                        Column.repeat(Type.BIGINT, due, BATCH)));
    }

    /** The 99th percentile of the latencies since it was last asked, in milliseconds. */
    int takeLatency() {
        long[] counts = IntStream.range(0, latencies.length())
                .mapToLong(millis -> latencies.getAndSet(millis, 0))
                .toArray();
        Arrays.parallelPrefix(counts, Long::sum);
        return IntStream.range(0, counts.length)
                .filter(millis -> 100 * counts[millis] >= 99 * counts[counts.length - 1])
                .findFirst()
                .orElseThrow();
    }

    /** By the stream's own counter. */
    long shed() {
        return job.intakes().stream()
                .flatMap(intake -> intake.losses().stream())
                .mapToLong(Job.Tally::count)
                .sum();
    }

    void finish() throws InterruptedException {
        job.inlet("events").end();
        job.await();
    }

    @Override
    public void close() {
        session.close();
    }
}
