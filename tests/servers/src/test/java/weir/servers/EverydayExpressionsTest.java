package weir.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import weir.api.data.Type;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.kit.Workbench;

/** Holds everyday expressions against a real PostgreSQL. Just those may differ that the manual lists as differences. */
class EverydayExpressionsTest extends DatabaseTestBase {
    private static final String ZONE = "Europe/Berlin";
    private static final String NO_ANSWER = "no answer";
    private static final Workbench BENCH = Workbench.ofClassPath();

    /** Gives a value as its kind and its text, and a time or an interval in milliseconds. */
    private static final String ANSWER = """
            CREATE FUNCTION answer(expression text) RETURNS text LANGUAGE plpgsql SET timezone = '%s' AS $$
            DECLARE kind text; value text;
            BEGIN
              EXECUTE 'SELECT pg_typeof(v)::text, v::text FROM (SELECT ' || expression || ' AS v) AS one' INTO kind, value;
              RETURN CASE
                WHEN value IS NULL THEN 'NULL'
                WHEN kind ~ '^(date|timestamp)' THEN 'time ' || floor(extract(epoch FROM value::timestamptz) * 1000000) / 1000
                WHEN kind = 'interval' THEN 'interval ' || extract(epoch FROM value::interval) * 1000
                WHEN kind ~ 'int|numeric|double|real' THEN 'number ' || value
                WHEN kind = 'boolean' THEN 'boolean ' || value
                ELSE 'text ' || value END;
            EXCEPTION WHEN OTHERS THEN RETURN '%s';
            END $$""".formatted(ZONE, NO_ANSWER);

    /** @param reason why it has no value */
    private record Answer(String text, boolean isDouble, String reason) {
        boolean agreesWith(String other) {
            String[] own = text.split(" ", 2);
            String[] theirs = other.split(" ", 2);
            if (text.equals(other) || !own[0].equals(theirs[0]) || !text.matches("(number|time|interval) -?\\d.*")) {
                return text.equals(other);
            }
            var expected = new BigDecimal(theirs[1]);
            BigDecimal allowed = isDouble ? expected.abs().movePointLeft(14) : BigDecimal.ZERO;
            return new BigDecimal(own[1]).subtract(expected).abs().compareTo(allowed) <= 0;
        }
    }

    @Test
    void justThoseDifferThatTheManualLists() throws IOException, SQLException {
        Map<String, String> expected = ofPostgres(expressions());
        String manual = Files.readString(Path.of("../../docs/functions.md"));
        String differences = manual.substring(manual.indexOf("## Coming from")).replace("\\|", "|");
        Predicate<String> isStated = expression -> differences.contains("`" + expression + "`");
        Map<Boolean, List<String>> byDoubt = expected.keySet().stream()
                .collect(Collectors.partitioningBy(isStated.or(each -> NO_ANSWER.equals(expected.get(each)))));
        var answers = new LinkedHashMap<String, Answer>();
        ask(byDoubt.get(false), answers);
        byDoubt.get(true).forEach(expression -> ask(List.of(expression), answers));

        assertThat(answers).hasSizeGreaterThan(400);
        assertThat(answers.entrySet().stream()
                        .filter(each ->
                                each.getValue().agreesWith(expected.get(each.getKey())) == isStated.test(each.getKey()))
                        .map(each -> each.getKey() + " gives " + each.getValue().text + each.getValue().reason
                                + ", and in PostgreSQL " + expected.get(each.getKey()) + "\n"))
                .as("those that differ and are not listed, or are listed and agree")
                .isEmpty();
    }

    private static List<String> expressions() throws IOException {
        try (InputStream list = EverydayExpressionsTest.class.getResourceAsStream("everyday-expressions.txt")) {
            return new String(list.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("--"))
                    .toList();
        }
    }

    private static Map<String, String> ofPostgres(List<String> expressions) throws SQLException {
        database.execute(ANSWER);
        try (Connection connection = database.connect();
                PreparedStatement query = connection.prepareStatement("SELECT e, answer(e) FROM unnest(?) AS e")) {
            query.setArray(1, connection.createArrayOf("text", expressions.toArray()));
            var answers = new LinkedHashMap<String, String>();
            for (ResultSet rows = query.executeQuery(); rows.next(); ) {
                answers.put(rows.getString(1), rows.getString(2));
            }
            return answers;
        }
    }

    /** All in one select, which is halved if it fails. */
    private void ask(List<String> expressions, Map<String, Answer> answers) {
        try {
            var script = new Script("test.cql", "SELECT " + String.join(",\n", expressions), folder);
            Outcome outcome = BENCH.run(script, Map.of("time_zone", ZONE));
            for (int column = 0; column < expressions.size(); column++) {
                Type type = outcome.schema().types().get(column);
                Object value = outcome.rows().get(0).get(column);
                answers.put(
                        expressions.get(column),
                        new Answer(value == null ? "NULL" : kindOf(type) + " " + value, type == Type.DOUBLE, ""));
            }
        } catch (ScriptException | RunException failure) {
            if (expressions.size() == 1) {
                answers.put(expressions.get(0), new Answer(NO_ANSWER, false, " (" + failure.getMessage() + ")"));
            } else {
                ask(expressions.subList(0, expressions.size() / 2), answers);
                ask(expressions.subList(expressions.size() / 2, expressions.size()), answers);
            }
        }
    }

    private static String kindOf(Type type) {
        return switch (type.kind()) {
            case BIGINT, DOUBLE, DECIMAL -> "number";
            case TIMESTAMP -> "time";
            case INTERVAL -> "interval";
            case BOOLEAN -> "boolean";
            default -> "text";
        };
    }
}
