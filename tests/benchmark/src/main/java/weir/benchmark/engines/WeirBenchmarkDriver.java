package weir.benchmark.engines;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.io.Inlet;
import weir.api.problem.RunException;
import weir.api.syntax.Script;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.Workload;
import weir.launcher.felix.EmbeddedWeir;

/** Weir's distribution on Felix, fed through a {@code push} stream. Strings go in plain, not coded. */
public final class WeirBenchmarkDriver implements BenchmarkEngineDriver {
    private static final int BATCH_ROWS = 4_000;

    /** Hands over all the events of a pass, and ends the streams. */
    @FunctionalInterface
    public interface EventFeeder {
        void into(Job job) throws InterruptedException;
    }

    private final EmbeddedWeir weir = EmbeddedWeir.start();
    private final BiFunction<Workload, GeneratedVehicleEvents, Supplier<EventFeeder>> loader;

    private WeirBenchmarkDriver(BiFunction<Workload, GeneratedVehicleEvents, Supplier<EventFeeder>> loader) {
        this.loader = loader;
    }

    static WeirBenchmarkDriver fedBatches() {
        return new WeirBenchmarkDriver((workload, events) -> {
            List<List<List<Column>>> streams = IntStream.range(
                            0, workload.streams().size())
                    .mapToObj(stream -> batches(events, event -> workload.streamOf(events.speeds[event]) == stream))
                    .toList();
            return () -> {
                List<List<List<Column>>> fresh = streams.stream()
                        .map(batches -> batches.stream()
                                .map(WeirBenchmarkDriver::unused)
                                .toList())
                        .toList();
                return job -> {
                    Inlet[] inlets = inlets(workload, job);
                    for (int batch = 0; batch < fresh.get(0).size(); batch++) {
                        for (int stream = 0; stream < inlets.length; stream++) {
                            inlets[stream].push(fresh.get(stream).get(batch));
                        }
                    }
                    end(inlets);
                };
            };
        });
    }

    static WeirBenchmarkDriver fedRows(IntConsumer pace) {
        return new WeirBenchmarkDriver((workload, events) -> {
            var rows = new Object[events.size][];
            Arrays.setAll(rows, event -> new Object[] {
                events.times[event],
                events.vehicles[event],
                events.lines[event],
                events.speeds[event],
                events.cards[event]
            });
            return () -> job -> {
                Inlet[] inlets = inlets(workload, job);
                for (int event = 0; event < rows.length; event++) {
                    pace.accept(event);
                    inlets[workload.streamOf(events.speeds[event])].pushRow(rows[event]);
                }
                end(inlets);
            };
        });
    }

    /** Like Esper, it is told that time starts at 0. It would else take the first rows for those of a clock that was never set. */
    private static Inlet[] inlets(Workload workload, Job job) throws InterruptedException {
        Inlet[] inlets = workload.streams().stream().map(job::inlet).toArray(Inlet[]::new);
        for (Inlet inlet : inlets) {
            inlet.advance(-workload.slack());
        }
        return inlets;
    }

    private static void end(Inlet[] inlets) throws InterruptedException {
        for (Inlet inlet : inlets) {
            inlet.end();
        }
    }

    public static List<List<Column>> batches(GeneratedVehicleEvents events) {
        return batches(events, event -> true);
    }

    private static List<List<Column>> batches(GeneratedVehicleEvents events, IntPredicate wanted) {
        return events.cut(BATCH_ROWS * GeneratedVehicleEvents.SECOND / events.fleet.size(), (from, to) -> {
            int[] rows = IntStream.range(from, to).filter(wanted).toArray();
            return List.of(
                    new LongColumn(Type.TIMESTAMP, events.times, null).take(rows),
                    texts(events.vehicles, rows),
                    texts(events.lines, rows),
                    new DoubleColumn(events.speeds, null).take(rows),
                    new LongColumn(Type.BIGINT, events.cards, null).take(rows));
        });
    }

    private static Column texts(String[] all, int[] rows) {
        return StringColumn.plain(Arrays.stream(rows).mapToObj(row -> all[row]).toArray(String[]::new));
    }

    /** A column of texts remembers how its keys were numbered, and no pass may gain from an earlier one's work. */
    public static List<Column> unused(List<Column> batch) {
        return batch.stream()
                .map(column -> column instanceof StringColumn texts ? StringColumn.plain(texts.entries()) : column)
                .toList();
    }

    @Override
    public QueryPass load(Workload workload, GeneratedVehicleEvents events) throws IOException {
        Script script = BenchmarkCqlQueries.pushed(workload, events);
        Supplier<EventFeeder> feeds = loader.apply(workload, events);
        return results -> {
            try (Session session = weir.engine().open(Map.of(), WeirBenchmarkDriver::warn)) {
                return time(session.prepare(script), feeds.get(), rows -> consume(workload, events.end, rows, results));
            }
        };
    }

    /** The start is timed too, since the job then reads its table on a thread that cannot be waited for. */
    public static long time(Job job, EventFeeder feed, Consumer<Batch> consumer) throws InterruptedException {
        var turn = new Object();
        job.queries()
                .forEach(query -> query.subscribe(rows -> {
                    synchronized (turn) {
                        consumer.accept(rows);
                    }
                }));
        long start = System.nanoTime();
        job.start();
        try {
            feed.into(job);
            job.await();
        } catch (IllegalStateException stopped) {
            requireNoFailure(job);
            throw stopped;
        }
        long elapsed = System.nanoTime() - start;
        requireNoFailure(job);
        return elapsed;
    }

    private static void requireNoFailure(Job job) {
        for (Query query : job.queries()) {
            RunException failure = query.status().failure();
            if (failure != null) {
                throw failure;
            }
        }
    }

    /** @param end later windows are left out: the end of the input closes them, and the peers never give them */
    public static void consume(Workload workload, long end, Batch rows, ResultDigest results) {
        Workload form = workload.form();
        if (form.isContinuous()) {
            consumeMoving(form, rows, results);
            return;
        }
        long[] times = longs(rows, 0);
        var keys = (StringColumn) rows.column(1);
        if (form == Workload.Q1) {
            double[] speeds = doubles(rows, 2);
            for (int row = 0; row < times.length; row++) {
                results.add(times[row], requireNonNull(keys.get(row)), Double.doubleToRawLongBits(speeds[row]));
            }
            return;
        }
        long[] numbers = longs(rows, 2);
        for (int row = 0; row < times.length && times[row] <= end; row++) {
            String key = requireNonNull(keys.get(row));
            switch (form) {
                case Q2 -> results.add(times[row], key, numbers[row], doubles(rows, 3)[row]);
                case Q3 ->
                    results.add(
                            times[row],
                            key,
                            numbers[row] + Double.doubleToRawLongBits(doubles(rows, 4)[row]),
                            doubles(rows, 3)[row]);
                case Q6 ->
                    results.add(
                            times[row],
                            key,
                            "COMPLETE".equals(rows.column(4).value(row)) ? numbers[row] : -numbers[row],
                            doubles(rows, 3)[row]
                                    + doubles(rows, 5)[row]
                                    + 2 * doubles(rows, 6)[row]
                                    + 4 * doubles(rows, 7)[row]);
                default -> results.add(times[row], key, numbers[row]);
            }
        }
    }

    private static void consumeMoving(Workload form, Batch rows, ResultDigest results) {
        var keys = (StringColumn) rows.column(0);
        double[] speeds = doubles(rows, 1);
        for (int row = 0; row < speeds.length; row++) {
            if (form == Workload.MAXIMUM) {
                results.add(0, requireNonNull(keys.get(row)), Double.doubleToRawLongBits(speeds[row]));
            } else {
                results.add(0, requireNonNull(keys.get(row)), 0, speeds[row]);
            }
        }
    }

    private static long[] longs(Batch rows, int column) {
        return ((LongColumn) rows.column(column)).values();
    }

    private static double[] doubles(Batch rows, int column) {
        return ((DoubleColumn) rows.column(column)).values();
    }

    @Override
    public void close() {
        weir.close();
    }

    public static void warn(String warning) {
        System.err.println(warning);
    }
}
