package weir.scripts.random;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.JoinType;
import weir.scripts.StockWorkbench;

/** Holds stepped windows against DuckDB, in which each is a relation of rows with their windows' bounds. */
class DuckDbDifferentialTest {
    private static final String MEASURES =
            "COUNT(*), COUNT(l.v), SUM(l.v), AVG(l.v), MIN(l.v), MAX(l.k), MEDIAN(l.v), STDDEV(l.v), VARIANCE(l.v),"
                    + " COUNT(DISTINCT l.v), SUM(DISTINCT l.v), AVG(l.v) FILTER (WHERE l.k <> 'y')";

    /** @param relation over {@code src}, whose rows are numbered by {@code n}; it adds ws, we, and an id for each window */
    private record SteppedQuery(String cql, String relation, boolean timed) {}

    private static SteppedQuery window(SeededChoices choices) {
        int slide = choices.from(1, 9);
        int size = choices.of(slide, 2 * slide, choices.from(1, 12));
        int offset = choices.from(0, slide - 1);
        String partition = choices.of("k", "g", "1");
        String opening = partition.equals("1") ? "[" : "[PARTITION BY " + partition + " ";
        String bounded =
                "SELECT *, MIN(ts) OVER (PARTITION BY id) AS ws, MAX(ts) OVER (PARTITION BY id) + %d AS we FROM (%s)";
        return switch (choices.from(0, 4)) {
            case 0, 1 ->
                new SteppedQuery(
                        "[RANGE %d ms SLIDE %d ms OFFSET %d ms]".formatted(size, slide, offset),
                        "SELECT src.*, ws, ws + %d AS we, ws AS id FROM src JOIN range(%d, 400, %d) AS w(ws) ON ts >= ws AND ts < ws + %1$d"
                                .formatted(size, offset - 60 * slide, slide),
                        true);
            case 2 ->
                new SteppedQuery(
                        "[TUMBLE %d ms CLOSED RIGHT]".formatted(slide),
                        "SELECT *, CAST(CEIL(ts / %d) AS BIGINT) * %1$d AS we, we - %1$d AS ws, we AS id FROM src"
                                .formatted(slide),
                        true);
            case 3 ->
                new SteppedQuery(
                        opening + "SESSION %d ms]".formatted(size),
                        bounded.formatted(size, """
                            SELECT *, MAX(opens) OVER (PARTITION BY %1$s ORDER BY n) AS id
                            FROM (SELECT *, CASE WHEN ts - LAG(ts) OVER (PARTITION BY %1$s ORDER BY n) < %2$d THEN NULL ELSE n END AS opens FROM src)
                            """.formatted(partition, size)),
                        false);
            default ->
                new SteppedQuery(
                        opening + "ROWS %d SLIDE %d]".formatted(size, slide),
                        bounded.formatted(1, """
                            WITH counted AS (SELECT *, %1$s AS part, ROW_NUMBER() OVER (PARTITION BY %1$s ORDER BY n) AS place FROM src)
                            SELECT held.*, latest.n AS id FROM counted AS held JOIN counted AS latest
                            ON held.part IS NOT DISTINCT FROM latest.part AND latest.place %% %3$d = 0 AND held.place BETWEEN latest.place - %2$d + 1 AND latest.place
                            """.formatted(partition, size, slide)),
                        false);
        };
    }

    @Test
    void steppedWindowsAgreeWithDuckDb(@TempDir Path folder) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            SeededTrials.run(300, (seed, report) -> {
                var choices = new SeededChoices(seed);
                var cql = new StringBuilder();
                ReferenceInterpreterInput referenceInput = ReferenceInterpreterInput.write(choices, folder, cql);
                SteppedQuery window = window(choices);
                String where = " WHERE "
                        + choices.of(RandomCondition.NONE, RandomCondition.random(choices, "l."))
                                .sql();
                String key = choices.of("l.k", "l.g", "l.v");
                String join = window.timed && choices.oneIn(2) ? " " + choices.of(JoinType.values()) + " JOIN " : null;
                String on = " AS r ON " + RandomCondition.joining(choices).sql();
                String measures = MEASURES + (join == null ? "" : ", COUNT(r.k), SUM(l.v * r.v)");
                cql.append("SELECT window_start, window_end, %s, %s FROM a %s AS l%s%s GROUP BY %1$s"
                        .formatted(
                                key, measures, window.cql, join == null ? "" : join + "b " + window.cql + on, where));
                String either = join == null ? "l.%s" : "COALESCE(l.%1$s, r.%1$s)";
                String sql = "SELECT %s, %s, %s, %s FROM %s AS l%s%s GROUP BY 1, 2, 3, %s"
                        .formatted(
                                either.formatted("ws"),
                                either.formatted("we"),
                                key,
                                measures,
                                over(window, referenceInput.a()),
                                join == null ? "" : join + over(window, referenceInput.b()) + on + " AND l.id = r.id",
                                where,
                                either.formatted("id"));
                report.append(SeededTrials.filesIn(folder))
                        .append(cql)
                        .append('\n')
                        .append(sql);

                assertThat(StockWorkbench.run(cql.toString(), folder).rows().stream()
                                .map(DuckDbDifferentialTest::rounded))
                        .containsExactlyInAnyOrderElementsOf(rowsOf(statement, sql));
            });
        }
    }

    private static String over(SteppedQuery window, List<ReferenceInterpreterRow> rows) {
        String values = IntStream.range(0, rows.size())
                .mapToObj(index -> Stream.of(
                                index,
                                rows.get(index).time(),
                                rows.get(index).get("k"),
                                rows.get(index).get("g"),
                                rows.get(index).get("v"))
                        .map(value -> value instanceof String text ? "'" + text + "'" : String.valueOf(value))
                        .collect(joining(", ", ", (", ")")))
                .collect(joining());
        return "(WITH src AS (SELECT * FROM (VALUES (-1, 0, '', '', 0)%s) AS given(n, ts, k, g, v) WHERE n >= 0) %s)"
                .formatted(values, window.relation);
    }

    static List<List<String>> rowsOf(Statement statement, String sql) throws SQLException {
        var rows = new ArrayList<List<String>>();
        try (ResultSet results = statement.executeQuery(sql)) {
            while (results.next()) {
                var row = new ArrayList<Object>();
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    row.add(results.getObject(column));
                }
                rows.add(rounded(row));
            }
        }
        return rows;
    }

    static List<String> rounded(List<Object> row) {
        return row.stream()
                .map(value -> value instanceof Number number
                        ? String.format(Locale.ROOT, "%.9f", number.doubleValue())
                        : String.valueOf(value))
                .toList();
    }
}
