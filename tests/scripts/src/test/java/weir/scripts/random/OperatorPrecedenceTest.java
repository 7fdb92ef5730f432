package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.problem.ScriptException;
import weir.scripts.StockWorkbench;

/** Holds expressions without brackets against DuckDB, whose parser is PostgreSQL's. Where both take one, they must agree. */
class OperatorPrecedenceTest {
    @TempDir
    Path folder;

    private int compared;

    @Test
    void operatorsBindAsInPostgres() throws SQLException {
        compare(
                400,
                choices -> "SELECT (" + choices.of(condition(choices, 3), condition(choices, 2), text(choices, 3))
                        + ")::VARCHAR");
        assertThat(compared).isGreaterThan(150);
    }

    @Test
    void soDoSetOperatorsCommasAndJoins() throws SQLException {
        compare(20, choices -> {
            var sql = new StringBuilder("SELECT " + choices.from(1, 2) + " AS v");
            for (int more = 0; more < 4; more++) {
                sql.append(choices.of(" UNION ", " UNION ALL ", " EXCEPT ", " INTERSECT "))
                        .append("SELECT ")
                        .append(choices.from(1, 2));
            }
            return "SELECT COUNT(*) * 100 + COALESCE(SUM(v), 0) FROM (" + sql + ") AS sets";
        });
        compare(
                10,
                choices ->
                        ("WITH t AS (SELECT 1 AS v UNION ALL SELECT 2 UNION ALL SELECT 3) SELECT COUNT(*) * 100 + COUNT(a.v)"
                                        + " FROM t AS a%s t AS b %s JOIN t AS c ON b.v = c.v + 1")
                                .formatted(choices.of(",", " CROSS JOIN"), choices.of("LEFT", "RIGHT", "FULL")));
        assertThat(compared).isGreaterThanOrEqualTo(30);
    }

    private void compare(int trials, Function<SeededChoices, String> selects) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            SeededTrials.run(trials, (seed, report) -> {
                String select = selects.apply(new SeededChoices(seed));
                report.append(select);
                try (Statement statement = duck.createStatement();
                        ResultSet results = statement.executeQuery(select)) {
                    results.next();
                    assertThat(Objects.toString(
                                    StockWorkbench.run(select, folder)
                                            .rows()
                                            .get(0)
                                            .get(0),
                                    null))
                            .isEqualTo(results.getString(1));
                    compared++;
                } catch (SQLException | ScriptException refused) {
                    // Without its brackets, an expression may have the wrong types, or chain operators that do not
                    // associate.
                }
            });
        }
    }

    private static String condition(SeededChoices choices, int depth) {
        if (depth == 0) {
            return choices.of("TRUE", "FALSE", "TRUE", "FALSE", "NULL::BOOLEAN");
        }
        Supplier<String> truth = () -> condition(choices, choices.from(0, depth - 1));
        String comparison = choices.of(" = ", " <> ", " < ", " >= ");
        String not = choices.of("", " NOT");
        return switch (choices.from(0, 9)) {
            case 0 -> truth.get() + choices.of(" AND ", " OR ") + truth.get();
            case 1 -> "NOT " + truth.get();
            case 2, 3 -> truth.get() + comparison + truth.get();
            case 4 -> truth.get() + " IS" + not + choices.of(" NULL", " TRUE", " FALSE");
            case 5 -> truth.get() + " IS" + not + " DISTINCT FROM " + truth.get();
            case 6 -> truth.get() + not + " IN (" + truth.get() + ")";
            case 7 -> truth.get() + not + " BETWEEN " + condition(choices, 0) + " AND " + truth.get();
            case 8 -> number(choices, depth - 1) + comparison + number(choices, depth - 1);
            default -> text(choices, depth - 1) + not + " LIKE " + text(choices, depth - 1) + " || '%'";
        };
    }

    private static String number(SeededChoices choices, int depth) {
        return switch (depth == 0 ? 0 : choices.from(0, 4)) {
            case 0 -> Integer.toString(choices.from(1, 7));
            case 1 -> "- " + number(choices, depth - 1);
            case 2 -> number(choices, depth - 1) + "::BIGINT";
            default -> number(choices, depth - 1) + choices.of(" + ", " - ", " * ", " % ") + number(choices, depth - 1);
        };
    }

    private static String text(SeededChoices choices, int depth) {
        return depth == 0
                ? choices.of("'1'", "'2'")
                : text(choices, depth - 1) + " || " + choices.of(text(choices, 0), number(choices, depth - 1));
    }
}
