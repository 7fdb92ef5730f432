package weir.benchmark.engines;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import weir.benchmark.workload.BenchmarkEventsCsvFile;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.Workload;

/**
 * DuckDB on one thread, with the events already in a table. It is timed until its result is in another table, since
 * fetching rows through JDBC would cost more than most of the queries.
 */
final class DuckDbBenchmarkDriver implements BenchmarkEngineDriver {
    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

    DuckDbBenchmarkDriver() throws SQLException {
        execute("SET threads = 1; SET preserve_insertion_order = false; SET autoinstall_known_extensions = false");
    }

    private static String query(Workload workload, long end) {
        String slideEnd = "(ts // %1$d + 1) * %1$d".formatted(workload.slide());
        return switch (workload.form()) {
            case Q1 -> "SELECT ts, vehicle, speed FROM events WHERE speed > 30";
            case Q2 -> "SELECT %s, vehicle, count(*), avg(speed) FROM events GROUP BY ALL".formatted(slideEnd);
            case Q3 -> """
                    SELECT pane + shift, line, sum(n)::BIGINT, sum(total) / sum(n), max(top)
                    FROM (SELECT %s AS pane, line, count(*) AS n, sum(speed) AS total, max(speed) AS top
                          FROM events GROUP BY ALL), range(0, %d, %d) AS shifts(shift)
                    WHERE pane + shift <= %d GROUP BY ALL""".formatted(slideEnd, workload.range(), workload.slide(), end);
            case Q4 ->
                "SELECT %s, depot, count(*) FROM events JOIN fleet USING (vehicle) GROUP BY ALL".formatted(slideEnd);
            case Q5 -> """
                    SELECT b.ts AS later, b.vehicle, a.ts AS earlier FROM events AS a JOIN events AS b
                    ON a.card = b.card AND a.ts // 60000 = b.ts // 60000 AND a.ts < b.ts""";
            default -> throw new IllegalArgumentException("DuckDB has neither labels nor metrics");
        };
    }

    @Override
    public QueryPass load(Workload workload, GeneratedVehicleEvents events) throws IOException, SQLException {
        Path file = Files.createTempFile("weir-benchmark-", ".csv");
        try {
            BenchmarkEventsCsvFile.write(events, file);
            execute(
                    "CREATE OR REPLACE TABLE events AS SELECT * REPLACE (epoch_ms(ts) - %d AS ts) FROM read_csv('%s', %s)"
                            .formatted(
                                    BenchmarkEventsCsvFile.ORIGIN.toEpochMilli(),
                                    file,
                                    BenchmarkEventsCsvFile.DUCKDB_OPTIONS));
        } finally {
            Files.delete(file);
        }
        execute(events.fleet.stream()
                .map(vehicle -> "('%s', '%s')".formatted(vehicle.name(), vehicle.depot()))
                .collect(
                        joining(",", "CREATE OR REPLACE TABLE fleet AS FROM (VALUES ", ") AS listed(vehicle, depot)")));
        return results -> {
            long start = System.nanoTime();
            execute("CREATE TABLE result AS " + query(workload, events.end));
            long elapsed = System.nanoTime() - start;
            consume(workload.form(), results);
            execute("DROP TABLE result");
            return elapsed;
        };
    }

    private void consume(Workload form, ResultDigest results) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("FROM result")) {
            while (row.next()) {
                long time = row.getLong(1);
                String key = row.getString(2);
                switch (form) {
                    case Q1 -> results.add(time, key, Double.doubleToRawLongBits(row.getDouble(3)));
                    case Q2 -> results.add(time, key, row.getLong(3), row.getDouble(4));
                    case Q3 ->
                        results.add(
                                time,
                                key,
                                row.getLong(3) + Double.doubleToRawLongBits(row.getDouble(5)),
                                row.getDouble(4));
                    default -> results.add(time, key, row.getLong(3));
                }
            }
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
