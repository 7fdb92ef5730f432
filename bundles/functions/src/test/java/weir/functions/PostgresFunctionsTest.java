package weir.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** Compares the functions with the answers that {@code postgres.sql} recorded from PostgreSQL 15. */
class PostgresFunctionsTest {
    private static final String ERROR = "!";
    private static final String CAST = "cast to ";

    private static final Map<Character, Type> TYPES =
            Map.of('B', Type.BOOLEAN, 'I', Type.BIGINT, 'D', Type.DOUBLE, 'S', Type.STRING, 'T', Type.TIMESTAMP);

    private final FunctionCallHarness calls = new FunctionCallHarness("Europe/Berlin");

    @TestFactory
    Stream<DynamicTest> aFunctionAnswersOrFailsAsPostgresDoes() throws IOException {
        try (InputStream recorded = PostgresFunctionsTest.class.getResourceAsStream("postgres.tsv")) {
            Map<String, List<List<String>>> byName = new String(recorded.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> List.of(line.split("\t")))
                    .collect(Collectors.groupingBy(fields -> fields.get(0)));
            assertThat(byName).hasSizeGreaterThan(80);
            return byName.entrySet().stream()
                    .map(function -> DynamicTest.dynamicTest(
                            function.getKey(),
                            () -> SoftAssertions.assertSoftly(softly ->
                                    function.getValue().forEach(fields -> softly.check(() -> check(fields))))));
        }
    }

    private void check(List<String> fields) {
        String name = fields.get(0);
        Object[] arguments =
                fields.stream().skip(2).map(PostgresFunctionsTest::literal).toArray();
        Expression.Call call = name.startsWith(CAST)
                ? FunctionCallHarness.cast(arguments[0], Type.valueOf(name.substring(CAST.length())))
                : FunctionCallHarness.call(name, arguments);
        if (fields.get(1).equals(ERROR)) {
            calls.fails(call, "cannot compute");
            return;
        }
        Expression.Literal expected = literal(fields.get(1));
        Object actual = calls.value(call);
        assertThat(call.type()).as("%s", call).isEqualTo(expected.type());
        if (expected.value() instanceof Double real && Double.isFinite(real)) {
            assertThat((Double) actual).as("%s", call).isCloseTo(real, within(2 * Math.ulp(real)));
        } else {
            assertThat(actual).as("%s", call).isEqualTo(expected.value());
        }
    }

    private static Expression.Literal literal(String field) {
        Type type = TYPES.get(field.charAt(0));
        if (field.length() == 1) {
            return new Expression.Literal(null, type);
        }
        String text = field.substring(2);
        Object value = switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case BIGINT, TIMESTAMP -> Long.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case STRING -> text.substring(1, text.length() - 1);
            default -> throw new IllegalArgumentException(type + " is not supported here");
        };
        return new Expression.Literal(value, type);
    }
}
