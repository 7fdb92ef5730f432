package weir.benchmark.engines;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import weir.api.syntax.Script;
import weir.benchmark.workload.ExpectedBenchmarkResults;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.VehicleSpeedFilter;
import weir.benchmark.workload.Workload;

/** The queries in CQL. */
public final class BenchmarkCqlQueries {
    private static final String STREAM = """
            CREATE STREAM %s (ts TIMESTAMP, vehicle STRING, line STRING, speed DOUBLE, card BIGINT)
              ORDER BY ts SLACK %d MILLISECONDS WITH (transport = 'push');
            """;

    private static final String TABLE = """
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
            """.formatted(ExpectedBenchmarkResults.PLAUSIBLE_SPEED);

    private BenchmarkCqlQueries() {}

    /** A script that reads the workload's {@code push} streams, with its files in a temporary folder. */
    public static Script pushed(Workload workload, GeneratedVehicleEvents events) throws IOException {
        Path folder = Files.createTempDirectory("weir-benchmark-");
        folder.toFile().deleteOnExit();
        String fleet = events.fleet.stream()
                .map(vehicle -> String.join(",", vehicle.name(), vehicle.line(), vehicle.depot()))
                .collect(joining("\n", "vehicle,line,depot\n", "\n"));
        Files.writeString(folder.resolve("fleet.csv"), fleet).toFile().deleteOnExit();
        Files.writeString(folder.resolve("events.ttl"), ONTOLOGY).toFile().deleteOnExit();
        String streams = workload.streams().stream()
                .map(name -> STREAM.formatted(name, workload.slack()))
                .collect(joining());
        return new Script(workload + ".cql", streams + TABLE + query(workload), folder);
    }

    public static String query(Workload workload) {
        return switch (workload) {
            case Q1 -> "SELECT ts, vehicle, speed FROM events WHERE speed > 30";
            case Q2, DISORDER, KEYS ->
                "SELECT window_end, vehicle, COUNT(*), AVG(speed) FROM events [TUMBLE 1 MINUTE] GROUP BY vehicle";
            case Q3, SLIDES, BRIEF -> """
                    SELECT window_end, line, COUNT(*), AVG(speed), MAX(speed)
                    FROM events [RANGE %d MILLISECONDS SLIDE %d MILLISECONDS] GROUP BY line""".formatted(workload.range(), workload.slide());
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
            case MEAN -> "SELECT vehicle, AVG(speed) FROM events [RANGE 5 MINUTES] GROUP BY vehicle";
            case MAXIMUM -> "SELECT vehicle, MAX(speed) FROM events [RANGE 5 MINUTES] GROUP BY vehicle";
            case LAST_ROWS ->
                "SELECT vehicle, AVG(speed) FROM events [PARTITION BY vehicle ROWS %d] GROUP BY vehicle"
                        .formatted(Workload.ROWS_BY_KEY);
            case LATEST -> "SELECT line, AVG(speed) FROM events [LATEST BY vehicle] GROUP BY line";
            case BAND -> """
                    SELECT b.ts AS later, b.vehicle, a.ts AS earlier FROM fast AS a JOIN slow AS b
                      ON a.vehicle = b.vehicle AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '4' SECOND""";
            case FILTERS ->
                VehicleSpeedFilter.all().stream()
                        .map(filter -> """
                                SELECT window_end, '%s', COUNT(*), AVG(speed) FROM events [TUMBLE 1 MINUTE]
                                WHERE line = '%s' AND speed > %s;
                                """.formatted(filter.name(), filter.line(), filter.above()))
                        .collect(joining());
        };
    }
}
