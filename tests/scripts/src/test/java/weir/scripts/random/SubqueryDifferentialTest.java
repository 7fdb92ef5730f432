package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** Holds selects with subqueries against DuckDB, which answers them for each window alone. */
class SubqueryDifferentialTest {
    private static final int TRIALS_PER_INPUT = 20;
    private static final int LAST_TIME = 5;

    @TempDir
    Path folder;

    private final Map<String, Integer> outcomes = new TreeMap<>();
    private long loadedInput = -1;

    /** What a and b are. */
    enum Input {
        TABLES("", 60),
        STREAMS("", 20),
        TUMBLING(" [TUMBLE 3]", 20),
        TUMBLING_EARLY(" [TUMBLE 3]", 20),
        ROWS_SO_FAR("", 20),
        MOVING(" [RANGE 3]", 20);

        final String window;
        final int trials;

        Input(String window, int trials) {
            this.window = window;
            this.trials = trials;
        }

        boolean emitsChanges() {
            return this == TUMBLING_EARLY || this == ROWS_SO_FAR || this == MOVING;
        }
    }

    @ParameterizedTest
    @EnumSource
    void subqueriesAgreeWithDuckDb(Input input) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            execute(duck, "SET threads = 1");
            SeededTrials.run(input.trials, (seed, report) -> trial(input, duck, seed, report));
        }
        if (System.getProperty("trials") != null) {
            System.out.println(input + ": " + outcomes);
        }
        assertThat(outcomes.get("agreed")).as("of %s", outcomes).isGreaterThan(input.trials * 2 / 3);
    }

    private void trial(Input input, Connection duck, long seed, StringBuilder report) throws Exception {
        if (loadedInput != seed / TRIALS_PER_INPUT) {
            loadedInput = seed / TRIALS_PER_INPUT;
            load(duck, new SeededChoices(~loadedInput));
        }
        var choices = new SeededChoices(seed);
        String select = new RandomNestedSelect(choices, !input.window.isEmpty()).select();
        String cql = declare("t", true)
                + declare("a", input == Input.TABLES)
                + declare("b", input == Input.TABLES)
                + (choices.oneIn(5) ? "SET optimiser = off;\n" : "")
                + over(select, name -> name + input.window)
                + (input.emitsChanges() ? " EMIT CHANGES" : "");
        report.append(SeededTrials.filesIn(folder)).append(cql);
        var expected = new ArrayList<String>();
        try {
            for (String times : timesOf(input)) {
                expected.addAll(rowsOf(
                        duck, over(select, name -> "(SELECT * FROM %s WHERE %s)".formatted(name, times))));
            }
        } catch (SQLException beyondDuckDb) {
            outcomes.merge("refused by DuckDB", 1, Integer::sum);
            return;
        }
        Script script = StockWorkbench.script(cql, folder);
        Outcome outcome;
        try {
            outcome = StockWorkbench.STOCK.run(script, Map.of());
        } catch (ScriptException refused) {
            assertThat(input).as(refused.getMessage()).isNotEqualTo(Input.TABLES);
            outcomes.merge(refused.problems().get(0).message(), 1, Integer::sum);
            return;
        }
        assertThat(net(outcome, input)).containsExactlyInAnyOrderElementsOf(expected);
        if (choices.oneIn(10)) {
            assertThat(new Kit(StockWorkbench.STOCK)
                            .shaken(script, Map.of(), choices.of(1, 3), seed)
                            .rows())
                    .as("shaken")
                    .isEqualTo(outcome.rows());
        }
        outcomes.merge("agreed", 1, Integer::sum);
    }

    private static List<String> timesOf(Input input) {
        return switch (input) {
            case TUMBLING, TUMBLING_EARLY -> List.of("ts < 3", "ts >= 3");
            case MOVING -> List.of("ts > " + (LAST_TIME - 3));
            default -> List.of("TRUE");
        };
    }

    private static String over(String select, UnaryOperator<String> stream) {
        return select.replace("{a}", stream.apply("a"))
                .replace("{b}", stream.apply("b"))
                .replace("{t}", "t");
    }

    private static String declare(String name, boolean isTable) {
        return "CREATE %s %s (ts BIGINT, k BIGINT, v BIGINT) %s WITH (path = '%2$s.csv');\n"
                .formatted(isTable ? "TABLE" : "STREAM", name, isTable ? "" : "ORDER BY ts SLACK " + LAST_TIME);
    }

    /** Each relation has a row at the last time, so that all the windows end together. */
    private void load(Connection duck, SeededChoices choices) throws SQLException {
        for (String name : List.of("a", "b", "t")) {
            var csv = new StringBuilder("ts,k,v\n");
            var values = new ArrayList<String>();
            for (int row = choices.from(1, 7); row > 0; row--) {
                String line =
                        (row == 1 ? LAST_TIME : choices.from(0, LAST_TIME)) + "," + cell(choices) + "," + cell(choices);
                csv.append(line.replace("NULL", "")).append('\n');
                values.add("(" + line + ")");
            }
            StockWorkbench.write(folder.resolve(name + ".csv"), csv.toString());
            execute(duck, "CREATE OR REPLACE TABLE " + name + " (ts BIGINT, k BIGINT, v BIGINT)");
            execute(duck, "INSERT INTO " + name + " VALUES " + String.join(", ", values));
        }
    }

    private static String cell(SeededChoices choices) {
        return choices.oneIn(6) ? "NULL" : String.valueOf(choices.from(0, 3));
    }

    private static List<String> net(Outcome outcome, Input input) {
        var rows = new ArrayList<String>();
        for (List<Object> row : outcome.rows()) {
            String text = row.subList(input.emitsChanges() ? 1 : 0, row.size()).toString();
            if (Objects.equals(row.get(0), "retract")) {
                assertThat(rows.remove(text)).as("%s was inserted", text).isTrue();
            } else {
                rows.add(text);
            }
        }
        return rows;
    }

    private static void execute(Connection duck, String sql) throws SQLException {
        try (Statement statement = duck.createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<String> rowsOf(Connection duck, String sql) throws SQLException {
        var rows = new ArrayList<String>();
        try (Statement statement = duck.createStatement();
                ResultSet results = statement.executeQuery(sql)) {
            while (results.next()) {
                var row = new ArrayList<Object>();
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    row.add(results.getObject(column));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
