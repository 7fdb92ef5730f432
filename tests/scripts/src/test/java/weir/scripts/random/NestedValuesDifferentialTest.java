package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Bytes;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** Holds the functions of arrays, rows, maps, bytes and JSON, and UNNEST and ARRAY_AGG, against DuckDB. */
class NestedValuesDifferentialTest {
    private static final String ROW = "ROW(a BIGINT, b STRING, c BIGINT[])";
    private static final String COLUMNS =
            "id BIGINT, n BIGINT, s STRING, h STRING, j STRING, xs BIGINT[], ys BIGINT[], xss BIGINT[][],"
                    + " m MAP<STRING, BIGINT>, r " + ROW + ", rs " + ROW + "[]";

    @Test
    void nestedValuesAgreeWithDuckDb(@TempDir Path folder) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            SeededTrials.run(80, (seed, report) -> {
                var choices = new SeededChoices(seed);
                Path file = folder.resolve("t.jsonl");
                Files.write(
                        file,
                        IntStream.range(0, 8)
                                .mapToObj(id -> record(id, choices))
                                .toList());
                statement.execute("CREATE OR REPLACE TABLE t (%s); COPY t FROM '%s' (FORMAT json)"
                        .formatted(COLUMNS.replace('<', '(').replace('>', ')'), file));
                RandomNestedExpression select = select(choices);
                report.append(Files.readString(file))
                        .append(select.cql())
                        .append('\n')
                        .append(select.duck());
                String script =
                        "CREATE STREAM t (%s) ORDER BY id WITH (path = 't.jsonl'); %s".formatted(COLUMNS, select.cql());
                Outcome outcome = StockWorkbench.STOCK.run(
                        StockWorkbench.script(script, folder), Map.of("batch_size", choices.of("1", "3", "4096")));
                assertThat(outcome.rows().stream().map(NestedValuesDifferentialTest::plain))
                        .containsExactlyInAnyOrderElementsOf(rowsOf(statement, select.duck()));
            });
        }
    }

    private static RandomNestedExpression select(SeededChoices choices) {
        RandomNestedExpression value = any(choices);
        RandomNestedExpression other = any(choices);
        RandomNestedExpression array = RandomNestedExpression.of(choices.of('a', 'a', 'A'), choices, 2);
        String cql;
        String duck;
        switch (choices.from(0, 6)) {
            case 0 -> {
                cql = "SELECT id, %1$s, x, o FROM t, UNNEST(%3$s) WITH ORDINALITY AS u (x, o)";
                duck = cql;
            }
            case 1 -> {
                cql = "SELECT id, x, o FROM t LEFT JOIN UNNEST(%3$s) WITH ORDINALITY AS u (x, o) ON o <> n";
                duck =
                        "SELECT t.id, x, o FROM t LEFT JOIN (SELECT id, x, o FROM t, UNNEST(%3$s) WITH ORDINALITY AS u (x, o)) AS e"
                                + " ON e.id = t.id AND o <> n";
            }
            case 2 -> {
                cql = "SELECT %1$s, ARRAY_AGG(%2$s) FROM t GROUP BY 1";
                duck = "SELECT %1$s, ARRAY_AGG(%2$s ORDER BY id) FROM t GROUP BY 1";
            }
            case 3 -> {
                String order = choices.of("n", "n DESC NULLS LAST", "s NULLS FIRST, n", "s DESC NULLS FIRST");
                cql =
                        "SELECT id %% 2, ARRAY_AGG(%1$s ORDER BY #), STRING_AGG(h, '/' ORDER BY #), ARRAY_AGG(DISTINCT n ORDER BY n) FROM t GROUP BY 1";
                duck = cql.replace("#", order + ", id");
                cql = cql.replace("#", order);
            }
            default -> {
                cql = "SELECT id, %1$s, %2$s, %3$s FROM t";
                duck = cql;
            }
        }
        return new RandomNestedExpression(
                cql.formatted(value.cql(), other.cql(), array.cql()),
                duck.formatted(value.duck(), other.duck(), array.duck()));
    }

    private static RandomNestedExpression any(SeededChoices choices) {
        char type = RandomNestedExpression.TYPES.charAt(choices.from(0, RandomNestedExpression.TYPES.length() - 1));
        return RandomNestedExpression.of(choices.oneIn(3) ? choices.of('i', 't', 'a') : type, choices, 3);
    }

    private static String record(int id, SeededChoices choices) {
        Supplier<String> number = orNull(choices, () -> Integer.toString(choices.from(-1, 4)));
        Supplier<String> text = orNull(choices, () -> choices.of("\"a\"", "\"b\"", "\"é,\\\"x\"", "\"c,d,\""));
        Supplier<String> numbers = list(choices, number);
        Supplier<String> row = orNull(
                choices, () -> "{\"a\":%s,\"b\":%s,\"c\":%s}".formatted(number.get(), text.get(), numbers.get()));
        Supplier<String> map = orNull(
                choices,
                () -> choices.of("{}", "{\"b\":%s}", "{\"a\":%s,\"c\":%s}").formatted(number.get(), number.get()));
        String json = "{\"a\":%s,\"b\":%s}"
                .formatted(
                        choices.of(number, text, numbers).get(),
                        choices.of(list(choices, row), row).get());
        return "{\"id\":%d,\"n\":%s,\"s\":%s,\"h\":%s,\"j\":\"%s\",\"xs\":%s,\"ys\":%s,\"xss\":%s,\"m\":%s,\"r\":%s,\"rs\":%s}"
                .formatted(
                        id,
                        number.get(),
                        text.get(),
                        choices.of("null", "\"00\"", "\"7fFE\"", "\"80ff01c3\""),
                        json.replace("\\", "\\\\").replace("\"", "\\\""),
                        numbers.get(),
                        numbers.get(),
                        list(choices, numbers).get(),
                        map.get(),
                        row.get(),
                        list(choices, row).get());
    }

    private static Supplier<String> orNull(SeededChoices choices, Supplier<String> value) {
        return () -> choices.oneIn(6) ? "null" : value.get();
    }

    private static Supplier<String> list(SeededChoices choices, Supplier<String> element) {
        return orNull(
                choices,
                () -> Stream.generate(element).limit(choices.from(0, 4)).collect(Collectors.joining(",", "[", "]")));
    }

    private static List<String> rowsOf(Statement statement, String sql) throws SQLException {
        var rows = new ArrayList<String>();
        try (ResultSet results = statement.executeQuery(sql)) {
            while (results.next()) {
                var row = new ArrayList<Object>();
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    row.add(results.getObject(column));
                }
                rows.add(plain(row));
            }
        }
        return rows;
    }

    /** A value of either side as one text. */
    private static String plain(Object value) {
        try {
            if (value instanceof Array array) {
                return plain(Arrays.asList((Object[]) array.getArray()));
            }
            if (value instanceof Struct struct) {
                return plain(Arrays.asList(struct.getAttributes()));
            }
            if (value instanceof Blob blob) {
                return new Bytes(blob.length() == 0 ? new byte[0] : blob.getBytes(1, (int) blob.length())).toString();
            }
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
        if (value instanceof List<?> list) {
            return list.stream()
                    .map(NestedValuesDifferentialTest::plain)
                    .toList()
                    .toString();
        }
        return value instanceof Map<?, ?> map ? new TreeMap<>(map).toString() : String.valueOf(value);
    }
}
