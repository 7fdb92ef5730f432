package weir.scripts.random;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** Holds frames and grouping sets against DuckDB, on rows with NULLs and ties that come out of order. Some runs are shaken or divided as well. */
class FramesDifferentialTest {
    private static final int SLACK = 6;

    @TempDir
    Path folder;

    /** @param sql the same for DuckDB */
    private record Question(String cql, String sql) {}

    @Test
    void framesAgreeWithDuckDb() throws SQLException {
        compare(120, FramesDifferentialTest::ofFrames);
    }

    @Test
    void groupingSetsAgreeWithDuckDb() throws SQLException {
        compare(30, FramesDifferentialTest::ofGroupingSets);
    }

    private static Question ofFrames(SeededChoices choices) {
        int form = choices.from(0, 8);
        // In the order of time, a frame goes on from one tumbling window to the next, and stays within a hopping one.
        boolean byTime = form <= 1 || form == 5 || form == 8;
        String calls = IntStream.range(0, choices.from(1, 3))
                .mapToObj(index -> RandomFrames.call(choices, byTime, form == 3 || form == 4 ? "window_start" : "")
                        + " AS x" + index)
                .collect(joining(", "));
        String qualify = choices.oneIn(5) ? " QUALIFY x0 IS NOT NULL" : "";
        String select = "SELECT n, " + calls + " FROM ";
        int size = choices.from(3, 12);
        String windows =
                "(SELECT s.*, window_start FROM s JOIN range(-60, 100, %d) AS w(window_start) ON ts >= window_start AND ts < window_start + %d)";
        String grouped =
                "(SELECT window_start AS ts, k, MIN(g) AS g, SUM(v) AS v, MIN(n) AS n FROM %s GROUP BY window_start, k)";
        return switch (form) {
            case 0, 1, 2 ->
                new Question(
                        select + choices.of("s", "s", "t") + qualify + choices.of("", "", " EMIT CHANGES"),
                        select + "s" + qualify);
            case 3 ->
                new Question(
                        select + "s [TUMBLE 6]" + qualify + choices.of("", " EMIT CHANGES"),
                        select + windows.formatted(6, 6) + qualify);
            case 4 ->
                new Question(
                        select.replaceAll("PARTITION BY window_start ?|, window_start", "")
                                + "s [RANGE %d SLIDE 5]".formatted(size)
                                + qualify,
                        select + windows.formatted(5, size) + qualify);
            case 5 ->
                new Question(
                        select + grouped.formatted("s [TUMBLE 3]") + qualify,
                        select + grouped.formatted(windows.formatted(3, 3)) + qualify);
            case 6 ->
                new Question(
                        select + "s [RANGE " + size + "]" + qualify + " EMIT CHANGES",
                        select + "(SELECT * FROM s WHERE ts > (SELECT MAX(ts) FROM s) - " + size + ")" + qualify);
            case 7 -> new Question(select + "late" + qualify + " EMIT CHANGES", select + "s" + qualify);
            default -> {
                String outer = "SELECT window_start, COUNT(x0), MAX(x0) FROM %s GROUP BY window_start";
                String rows = "(" + select.replace("SELECT n", "SELECT ts") + "s" + qualify + ")";
                String from = choices.of("s", "late");
                yield new Question(
                        outer.formatted(rows.replace("FROM s", "FROM " + from) + " [TUMBLE 5]")
                                + (from.equals("late") || choices.oneIn(2) ? " EMIT CHANGES" : ""),
                        outer.formatted("(SELECT *, ts - ts % 5 AS window_start FROM " + rows + ")"));
            }
        };
    }

    private static Question ofGroupingSets(SeededChoices choices) {
        String third = choices.of("v", "v > 2");
        String select = "SELECT %sg, k, " + third + ", GROUPING(k), GROUPING(g, " + third
                + ", k), COUNT(*), SUM(v), COUNT(DISTINCT v), MAX(n)"
                + " FROM %s GROUP BY %s" + RandomFrames.groupingSets(choices, "g", "k", third)
                + choices.of("", "", " HAVING COUNT(*) > 1", " HAVING GROUPING(g) = 1 OR k IS NULL");
        String changes = choices.of("", " EMIT CHANGES");
        return switch (choices.from(0, 2)) {
            case 0 ->
                new Question(select.formatted("", choices.of("s", "t"), "") + changes, select.formatted("", "s", ""));
            case 1 ->
                new Question(
                        select.formatted(
                                        "window_start, ",
                                        choices.of("s", changes.isEmpty() ? "s" : "late") + " [RANGE 10 SLIDE 5]",
                                        "")
                                + changes,
                        select.formatted(
                                "ws, ", "s JOIN range(-60, 100, 5) AS w(ws) ON ts >= ws AND ts < ws + 10", "ws, "));
            default ->
                new Question(
                        select.formatted("", "s [RANGE 9]", "") + " EMIT CHANGES",
                        select.formatted("", "(SELECT * FROM s WHERE ts > (SELECT MAX(ts) FROM s) - 9)", ""));
        };
    }

    private void compare(int trials, Function<SeededChoices, Question> questions) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("SET threads = 1");
            SeededTrials.run(trials, (seed, report) -> {
                var choices = new SeededChoices(seed);
                List<List<Object>> rows = rows(choices);
                Question question = questions.apply(choices);
                Script script = declare(rows, question.cql);
                String sql =
                        "WITH s(ts, k, g, v, n) AS (SELECT a, b::VARCHAR, c::VARCHAR, d::BIGINT, e FROM (VALUES %s) AS given(a, b, c, d, e)) %s"
                                .formatted(
                                        rows.stream()
                                                .map(FramesDifferentialTest::values)
                                                .collect(joining(", ")),
                                        question.sql);
                report.append(script.text()).append('\n').append(sql);
                Outcome outcome = StockWorkbench.STOCK.run(script, Map.of());
                assertThat(net(outcome))
                        .containsExactlyInAnyOrderElementsOf(DuckDbDifferentialTest.rowsOf(statement, sql));
                if (choices.oneIn(4)) {
                    Outcome shaken = new Kit(StockWorkbench.STOCK).shaken(script, Map.of(), choices.of(1, 3, 50), seed);
                    assertThat(shaken.rows()).as("shaken").isEqualTo(outcome.rows());
                    assertThat(shaken.times()).as("shaken").isEqualTo(outcome.times());
                } else if (choices.oneIn(6) && !question.cql.contains("FROM late")) {
                    assertThat(net(StockWorkbench.STOCK.runDivided(script, Map.of(), 3, seed)))
                            .as("divided")
                            .containsExactlyInAnyOrderElementsOf(net(outcome));
                }
            });
        }
    }

    /** Each is at most the slack behind the latest. */
    private static List<List<Object>> rows(SeededChoices choices) {
        var rows = new ArrayList<List<Object>>();
        long latest = SLACK;
        for (long n = choices.from(1, 30); n > 0; n--) {
            latest += choices.of(0, 0, 1, 1, 3);
            String key = choices.of("x", "x", "y", "z", null);
            rows.add(Arrays.asList(
                    latest - choices.of(0, 0, 0, choices.from(0, SLACK)),
                    key,
                    choices.of("p", "p", "q", null),
                    choices.oneIn(4) ? null : Long.valueOf(choices.from(0, 5)),
                    n));
        }
        return rows;
    }

    private Script declare(List<List<Object>> rows, String query) {
        StockWorkbench.write(
                folder.resolve("s.csv"),
                rows.stream()
                        .map(row -> row.stream()
                                .map(cell -> Objects.toString(cell, ""))
                                .collect(joining(",", "", "\n")))
                        .collect(joining("", "ts,k,g,v,n\n", "")));
        String declaration = query.contains("FROM late")
                ? "STREAM late %s ORDER BY ts SLACK 1 LATE " + SLACK
                : query.contains("FROM t") ? "TABLE t %s" : "STREAM s %s ORDER BY ts SLACK " + SLACK;
        return StockWorkbench.script(
                "CREATE " + declaration.formatted("(ts BIGINT, k STRING, g STRING, v BIGINT, n BIGINT)")
                        + " WITH (path = 's.csv');\n" + query,
                folder);
    }

    private static String values(List<Object> row) {
        return row.stream()
                .map(value -> value instanceof String text ? "'" + text + "'" : String.valueOf(value))
                .collect(joining(", ", "(", ")"));
    }

    /** The rows that stand at the end. */
    private static List<List<String>> net(Outcome outcome) {
        boolean changes = outcome.schema().names().get(0).equals("op");
        var standing = new ArrayList<List<String>>();
        for (List<Object> row : outcome.rows()) {
            List<String> values = DuckDbDifferentialTest.rounded(row.subList(changes ? 1 : 0, row.size()));
            if (changes && row.get(0).equals("retract")) {
                assertThat(standing.remove(values))
                        .as("%s had been inserted", values)
                        .isTrue();
            } else {
                standing.add(values);
            }
        }
        return standing;
    }
}
