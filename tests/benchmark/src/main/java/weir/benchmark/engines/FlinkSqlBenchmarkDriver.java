package weir.benchmark.engines;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.jspecify.annotations.Nullable;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.Workload;

/**
 * Flink SQL with a parallelism of 1 and object reuse, fed ready-made internal rows. One job takes every pass, each at a
 * later time than the last, so neither the job's start nor the compiling of its generated code is timed.
 */
public final class FlinkSqlBenchmarkDriver implements BenchmarkEngineDriver {
    /** Longer than any window, and a multiple of every slide. */
    private static final long GAP = 2 * GeneratedVehicleEvents.MINUTE;

    public static final Map<String, String> SETTINGS = Map.of(
            "parallelism.default", "1",
            "pipeline.object-reuse", "true",
            "execution.buffer-timeout.interval", "5 ms",
            "restart-strategy.type", "none",
            "taskmanager.memory.managed.size", "512 mb",
            "rest.bind-address", "localhost",
            "jobmanager.bind-host", "localhost",
            "taskmanager.bind-host", "localhost");

    private @Nullable JobClient job;
    private long origin;

    private static String query(Workload workload) {
        String minutes = "TABLE(TUMBLE(TABLE %s, DESCRIPTOR(ts), INTERVAL '1' MINUTE))";
        return switch (workload.form()) {
            case Q1 -> "SELECT ts, vehicle, speed FROM events WHERE speed > 30";
            case Q2 -> """
                    SELECT window_end, vehicle, COUNT(*), AVG(speed) FROM %s
                    GROUP BY window_start, window_end, vehicle""".formatted(minutes.formatted("events"));
            case Q3 ->
                """
                    SELECT window_end, line, COUNT(*), AVG(speed), MAX(speed)
                    FROM TABLE(HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '%d' SECOND, INTERVAL '%d' SECOND(3)))
                    GROUP BY window_start, window_end, line""".formatted(
                                workload.slide() / GeneratedVehicleEvents.SECOND,
                                workload.range() / GeneratedVehicleEvents.SECOND);
            case Q4 -> """
                    WITH placed AS (SELECT ts, depot_of(vehicle) AS depot FROM events)
                    SELECT window_end, depot, COUNT(*) FROM %s
                    GROUP BY window_start, window_end, depot""".formatted(minutes.formatted("placed"));
            case Q5 -> """
                    SELECT CAST(b.ts AS TIMESTAMP(3)) AS later, b.vehicle, CAST(a.ts AS TIMESTAMP(3)) AS earlier
                    FROM (SELECT * FROM %1$s) AS a JOIN (SELECT * FROM %1$s) AS b
                      ON a.card = b.card AND a.window_start = b.window_start AND a.window_end = b.window_end
                      AND a.ts < b.ts""".formatted(minutes.formatted("events"));
            default -> throw new IllegalArgumentException("Flink has neither labels nor metrics");
        };
    }

    private static JobClient submit(Workload workload, GeneratedVehicleEvents events) throws Exception {
        var environment = StreamExecutionEnvironment.createLocalEnvironment(Configuration.fromMap(SETTINGS));
        var tables = StreamTableEnvironment.create(environment);
        var type = (RowType) DataTypes.ROW(
                        DataTypes.FIELD("ts", DataTypes.TIMESTAMP(3)),
                        DataTypes.FIELD("vehicle", DataTypes.STRING().notNull()),
                        DataTypes.FIELD("line", DataTypes.STRING().notNull()),
                        DataTypes.FIELD("speed", DataTypes.DOUBLE().notNull()),
                        DataTypes.FIELD("card", DataTypes.BIGINT().notNull()))
                .getLogicalType();
        @SuppressWarnings("deprecation") // It pushes its rows in a loop, where a newer source is polled for each.
        DataStream<RowData> source =
                environment.addSource(new FlinkBenchmarkPass.PassSource(), InternalTypeInfo.of(type));
        tables.createTemporaryView(
                "events",
                source,
                Schema.newBuilder().watermark("ts", "SOURCE_WATERMARK()").build());
        tables.createTemporarySystemFunction("depot_of", new FlinkDepotLookup(events.fleet));
        Table result = tables.sqlQuery(query(workload));
        DataStream<RowData> rows = tables.toDataStream(
                result,
                DataTypeUtils.toInternalDataType(result.getResolvedSchema().toSourceRowDataType()));
        rows.sinkTo(new FlinkBenchmarkPass.PassSink());
        return environment.executeAsync();
    }

    @Override
    public QueryPass load(Workload workload, GeneratedVehicleEvents events) throws Exception {
        if (job == null) {
            job = submit(workload, events);
        }
        CompletableFuture<?> ended = job.getJobExecutionResult();
        var texts = new HashMap<String, StringData>();
        var rows = new GenericRowData[events.size];
        Arrays.setAll(
                rows,
                event -> GenericRowData.of(
                        TimestampData.fromEpochMillis(events.times[event]),
                        texts.computeIfAbsent(events.vehicles[event], StringData::fromString),
                        texts.computeIfAbsent(events.lines[event], StringData::fromString),
                        events.speeds[event],
                        events.cards[event]));
        return results -> {
            boolean windowed = workload != Workload.Q1;
            if (windowed) {
                var times = new TimestampData[(int) events.end];
                Arrays.setAll(times, time -> TimestampData.fromEpochMillis(origin + time));
                IntStream.range(0, rows.length)
                        .forEach(event -> rows[event].setField(0, times[(int) events.times[event]]));
            }
            var pass = new FlinkBenchmarkPass(
                    workload, events, rows, origin, windowed ? origin : 0, origin + events.end + GAP - 1, results);
            origin += events.end + GAP;
            return pass.run(ended);
        };
    }
}
