package weir.benchmark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
import weir.launcher.felix.EmbeddedWeir;

/** Weir's distribution on Felix, fed batches of columns through a {@code push} stream. Strings go in plain, not coded. */
final class WeirContender implements Contender {
    private static final long BATCH_MILLISECONDS = 400;

    private static final String DECLARATIONS = """
            CREATE STREAM events (ts TIMESTAMP, vehicle STRING, line STRING, speed DOUBLE, card BIGINT)
              ORDER BY ts SLACK 0 SECONDS WITH (transport = 'push');
            CREATE TABLE fleet (vehicle STRING, line STRING, depot STRING) WITH (path = 'fleet.csv');
            """;

    private static final String ONTOLOGY = """
            @prefix dq: <urn:weir:dq#> .
            @prefix : <urn:weir:benchmark#> .

            :plausible a dq:Range ; dq:column "speed" ; dq:min 0 ; dq:max %s .
            :moving a dq:Variation ; dq:column "speed" ; dq:per "vehicle" ; dq:rows 2 .
            :trusted a dq:Rules ; dq:default 1 ; dq:rules '''
                [absurd: (?t :plausible ?p) lessThan(?p, 1) -> (?t :trusted 0)]
                [stuck: (?t :moving ?m) lessThan(?m, 1) -> (?t :trusted 0)]
            ''' .
            """.formatted(Expected.PLAUSIBLE_SPEED);

    private final EmbeddedWeir weir = EmbeddedWeir.start();
    private final Path folder = Files.createTempDirectory("weir-benchmark-");
    private final List<List<Column>> batches;
    private final long end;

    WeirContender(Events events) throws IOException {
        end = events.end;
        batches = events.cut(
                BATCH_MILLISECONDS,
                (from, to) -> List.of(
                        new LongColumn(Type.TIMESTAMP, Arrays.copyOfRange(events.times, from, to), null),
                        StringColumn.plain(Arrays.copyOfRange(events.vehicles, from, to)),
                        StringColumn.plain(Arrays.copyOfRange(events.lines, from, to)),
                        new DoubleColumn(Arrays.copyOfRange(events.speeds, from, to), null),
                        new LongColumn(Type.BIGINT, Arrays.copyOfRange(events.cards, from, to), null)));
        folder.toFile().deleteOnExit();
        write("events.ttl", ONTOLOGY);
        write(
                "fleet.csv",
                events.fleet.stream()
                        .map(vehicle -> String.join(",", vehicle.name(), vehicle.line(), vehicle.depot()))
                        .collect(joining("\n", "vehicle,line,depot\n", "\n")));
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text).toFile().deleteOnExit();
    }

    private static String query(Workload workload) {
        return switch (workload) {
            case Q1 -> "SELECT ts, vehicle, speed FROM events WHERE speed > 30";
            case Q2 ->
                "SELECT window_end, vehicle, COUNT(*), AVG(speed) FROM events [TUMBLE 1 MINUTE] GROUP BY vehicle";
            case Q3 -> """
                    SELECT window_end, line, COUNT(*), AVG(speed), MAX(speed)
                    FROM events [RANGE 1 MINUTE SLIDE 10 SECONDS] GROUP BY line""";
            case Q4 -> """
                    SELECT window_end, f.depot, COUNT(*)
                    FROM events [TUMBLE 1 MINUTE] AS e JOIN fleet AS f ON e.vehicle = f.vehicle GROUP BY f.depot""";
            case Q5 -> """
                    SELECT b.ts AS later, b.vehicle, a.ts AS earlier
                    FROM events [TUMBLE 1 MINUTE] AS a JOIN events [TUMBLE 1 MINUTE] AS b
                      ON a.card = b.card AND a.ts < b.ts""";
            case Q6 -> """
                    CREATE HIERARCHY ON events (line, vehicle) FROM fleet;
                    CREATE COMPLETENESS ON events WITH (every = '1 second');
                    CREATE QUALITY ON events WITH (ontology = 'events.ttl');
                    SELECT window_end, vehicle, COUNT(*), AVG(speed), COMPLETENESS(),
                           QUALITY(plausible), QUALITY(moving), QUALITY(trusted)
                    FROM events [TUMBLE 1 MINUTE] GROUP BY vehicle""";
        };
    }

    @Override
    public Pass prepare(Workload workload, Digest results) {
        Session session = weir.engine().open(Map.of(), System.err::println);
        Job job = session.prepare(new Script(workload + ".cql", DECLARATIONS + query(workload), folder));
        Query query = job.queries().get(0);
        query.subscribe(rows -> consume(workload, rows, results));
        List<List<Column>> fresh = batches.stream()
                .map(batch -> batch.stream().map(WeirContender::unused).toList())
                .toList();
        return new Pass(() -> feed(job, query, fresh), session::close);
    }

    /** A column of texts remembers how its keys were numbered, and no pass may gain from an earlier one's work. */
    private static Column unused(Column column) {
        return column instanceof StringColumn texts ? StringColumn.plain(texts.entries()) : column;
    }

    /** The start is timed too, since the job then reads its table on a thread that cannot be waited for. */
    private static void feed(Job job, Query query, List<List<Column>> batches) throws InterruptedException {
        job.start();
        try {
            Inlet inlet = job.inlet("events");
            for (List<Column> batch : batches) {
                inlet.push(batch);
            }
            inlet.end();
            job.await();
        } catch (IllegalStateException stopped) {
            throw Objects.requireNonNullElse(query.status().failure(), stopped);
        }
        RunException failure = query.status().failure();
        if (failure != null) {
            throw failure;
        }
    }

    private void consume(Workload workload, Batch rows, Digest results) {
        long[] times = longs(rows, 0);
        var keys = (StringColumn) rows.column(1);
        if (workload == Workload.Q1) {
            double[] speeds = doubles(rows, 2);
            for (int row = 0; row < times.length; row++) {
                results.add(times[row], requireNonNull(keys.get(row)), Double.doubleToRawLongBits(speeds[row]));
            }
            return;
        }
        long[] numbers = longs(rows, 2);
        // The end of the input also closes the sliding windows that reach past it, which the peers never give.
        for (int row = 0; row < times.length && times[row] <= end; row++) {
            String key = requireNonNull(keys.get(row));
            switch (workload) {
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
                                    + doubles(rows, 6)[row]
                                    + doubles(rows, 7)[row]);
                default -> results.add(times[row], key, numbers[row]);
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
}
