package weir.benchmark.process;

import static java.util.Objects.requireNonNull;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import weir.benchmark.report.MarkdownTable;
import weir.benchmark.workload.ScratchFolders;

/** Runs each query of TPC-H in a process of its own, and holds its rows against DuckDB's. Data and texts come from Trino's library. */
@Command(name = "tests/benchmark/run tpch", showDefaultValues = true, sortOptions = false)
public final class TpchBenchmark implements Callable<Integer> {
    private static final int QUERIES = 22;

    /** A quotient is a DOUBLE in both engines, whose last digits may differ. All else must be equal. */
    private static final double TOLERANCE = 1e-12;

    @Option(names = "--scale", description = "The scale factor; 1 is about a gigabyte.")
    double scale = 1;

    @Option(names = "--data", description = "A folder in which the tables are kept for the next run.")
    @Nullable
    Path data;

    @Parameters(description = "The numbers of the queries to run, if not all.")
    List<Integer> numbers = new ArrayList<>();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new TpchBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        Path scratch = Files.createTempDirectory("weir-benchmark-");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement duck = connection.createStatement()) {
            String tables = TpchTables.prepare(data == null ? scratch : Files.createDirectories(data), scale, duck);
            System.out.printf(
                    "TPC-H at scale %s, from CSV files. %s%n%n%s",
                    scale,
                    MarkdownTable.machine(),
                    MarkdownTable.header(
                            List.of("query", "seconds", "processor seconds", "peak GB", "rows", "as DuckDB's")));
            boolean allAgree = true;
            for (int number : numbers.isEmpty()
                    ? IntStream.rangeClosed(1, QUERIES).boxed().toList()
                    : numbers) {
                allAgree &= run(number, tables, scratch, duck);
            }
            return allAgree ? 0 : 1;
        } finally {
            ScratchFolders.delete(scratch);
        }
    }

    private static boolean run(int number, String tables, Path scratch, Statement duck)
            throws IOException, InterruptedException, SQLException {
        String query = textOf(number);
        Path script = Files.writeString(scratch.resolve("query.cql"), tables + query);
        var weir = new TimedCommand("Q" + number, TimedCommand.weir(), "run", script.toString());
        List<String> lines = weir.run();
        List<List<@Nullable Object>> expected = rowsOf(duck, query);
        Path printed = Files.write(scratch.resolve("result.csv"), lines);
        List<List<@Nullable Object>> actual = lines.isEmpty()
                ? List.of()
                : rowsOf(
                        duck,
                        "FROM read_csv('%s', header = false, all_varchar = true, delim = ',', quote = '\"')"
                                .formatted(printed));
        boolean inOrder = expected.size() == actual.size()
                && IntStream.range(0, actual.size()).allMatch(row -> agree(expected.get(row), actual.get(row)));
        boolean same = inOrder || agreeInAnyOrder(expected, actual);
        System.out.print(MarkdownTable.row(List.of(
                weir.title,
                MarkdownTable.figure(weir.seconds.get(0)),
                MarkdownTable.figure(weir.processorSeconds.get(0)),
                MarkdownTable.figure(weir.peakBytes.get(0) / 1e9),
                String.valueOf(actual.size()),
                inOrder ? "yes" : same ? "in another order" : "NO")));
        return same;
    }

    /** The library spells a number with a point in Trino's way, where the specification has it bare. */
    private static String textOf(int number) throws IOException {
        try (InputStream in = requireNonNull(TpchTable.class.getResourceAsStream("queries/q" + number + ".sql"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).replaceAll("(?i)decimal '([\\d.]+)'", "$1");
        }
    }

    private static List<List<@Nullable Object>> rowsOf(Statement duck, String query) throws SQLException {
        var rows = new ArrayList<List<@Nullable Object>>();
        try (ResultSet results = duck.executeQuery(query)) {
            while (results.next()) {
                var row = new ArrayList<@Nullable Object>();
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    row.add(results.getObject(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** Rows that tie in their ORDER BY may come in any order. */
    private static boolean agreeInAnyOrder(List<List<@Nullable Object>> expected, List<List<@Nullable Object>> actual) {
        var unmatched = new ArrayList<>(actual);
        for (List<@Nullable Object> row : expected) {
            if (!unmatched.stream()
                    .filter(other -> agree(row, other))
                    .findFirst()
                    .map(unmatched::remove)
                    .orElse(false)) {
                return false;
            }
        }
        return unmatched.isEmpty();
    }

    private static boolean agree(List<@Nullable Object> expected, List<@Nullable Object> printed) {
        return expected.size() == printed.size()
                && IntStream.range(0, expected.size())
                        .allMatch(column -> isSpelledBy(expected.get(column), (String) printed.get(column)));
    }

    private static boolean isSpelledBy(@Nullable Object value, @Nullable String text) {
        if (value == null || text == null) {
            return value == null && text == null;
        }
        if (value instanceof Double real) {
            return Math.abs(real - Double.parseDouble(text)) <= TOLERANCE * Math.abs(real);
        }
        if (value instanceof Number exact) {
            return new BigDecimal(exact.toString()).compareTo(new BigDecimal(text)) == 0;
        }
        return text.equals(value instanceof String ? value : value + "T00:00:00Z");
    }
}
