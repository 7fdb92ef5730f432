package weir.scripts.random;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

class QualityRulesTest {
    private static final String[] NUMBERS = {
        "0",
        "1",
        "-3",
        "7",
        "2.0",
        "0.1",
        "3.5",
        "'0.1'^^xsd:double",
        "'9007199254740993'^^xsd:long",
        "'1.5'^^xsd:decimal",
        "16777217"
    };
    private static final String[] WHOLES = {
        "", "0", "1", "-3", "7", "16777217", "9007199254740992", "9223372036854775807", "-9223372036854775808"
    };
    private static final String[] REALS = {
        "",
        "0",
        "-0.0",
        "0.1",
        "1",
        "3.5",
        "7",
        "16777216",
        "9007199254740992",
        "1e308",
        "4.9e-324",
        "NaN",
        "Infinity",
        "-Infinity"
    };
    private static final String BACKGROUND = """
            :one :id "s1" ; :number 7 ; :limit 0.5 ; :model :cheap .
            :two :id "s2" ; :number 1 ; :limit 3, 1e0 ; :model :cheap, :arctic .
            :cheap :limit 7 . :arctic :limit -3.5 .
            """;

    @Test
    void compiledRulesGiveWhatJenasEngineGives(@TempDir Path folder) {
        var compiled = new AtomicInteger();
        var concluded = new AtomicInteger();
        SeededTrials.run(400, (seed, report) -> {
            var choices = new SeededChoices(seed);
            StockWorkbench.write(
                    folder.resolve("s.csv"),
                    Stream.generate(() -> String.join(
                                    ",",
                                    "1",
                                    choices.of(WHOLES),
                                    choices.of(REALS),
                                    choices.of(REALS),
                                    choices.of("", "s1", "s2", "7"),
                                    choices.of("", "true", "false")))
                            .limit(40)
                            .collect(joining("\n", "one,n,x,y,id,flag\n", "\n")));
            String rules = IntStream.range(0, choices.from(1, 4))
                    .mapToObj(index -> rule(choices, index))
                    .collect(joining("\n"));
            StockWorkbench.write(folder.resolve("s.ttl"), """
                    @prefix dq: <urn:weir:dq#> . @prefix : <urn:example#> .
                    :known a dq:Range ; dq:column "x" ; dq:max 5 .
                    :score a dq:Rules ; dq:default 99 ; dq:rules \"""
                    %s
                    [passed: (?t :step ?v) -> (?t :score ?v)]
                    \""" .
                    %s""".formatted(rules, BACKGROUND));
            Script script = StockWorkbench.script("""
                    CREATE TABLE raw (one BIGINT, n BIGINT, x STRING, y STRING, id STRING, flag BOOLEAN) WITH (path = 's.csv');
                    CREATE VIEW s AS SELECT n, CAST(x AS DOUBLE) AS x, CAST(y AS DOUBLE) AS y, id, flag FROM raw;
                    CREATE QUALITY ON s WITH (ontology = 's.ttl');
                    SELECT *, QUALITY(score) FROM s
                    """, folder);
            report.append(rules);

            Outcome byJena = StockWorkbench.STOCK.run(script, Map.of("quality.rules", "jena"));

            assertThat(StockWorkbench.STOCK.run(script, Map.of()).rows()).containsExactlyElementsOf(byJena.rows());
            if (StockWorkbench.STOCK.explain(script, Map.of()).contains(", compiled")) {
                compiled.incrementAndGet();
                concluded.addAndGet((int) byJena.rows().stream()
                        .filter(row -> !Objects.equals(row.get(5), 99.0))
                        .count());
            }
        });
        assertThat(compiled).as("rule sets that were compiled").hasValueGreaterThan(200);
        assertThat(concluded).as("rows on which they fired").hasValueGreaterThan(2000);
    }

    private static String rule(SeededChoices choices, int index) {
        var conditions = new ArrayList<String>();
        var numbers = new ArrayList<String>();
        boolean readsSteps = false;
        for (int pattern = choices.from(1, 2); pattern > 0; pattern--) {
            String value = "?v" + pattern;
            numbers.add(value);
            String chosen = choices.of(
                    "(?t col:n %s)",
                    "(?t col:x %s)",
                    "(?t col:y %s)",
                    "(?t :known %s)",
                    index == 0 ? "(?t col:x %s)" : "(?t :step %s)",
                    "(?t col:id ?id) (?s :id ?id) (?s :limit %s)",
                    "(?t col:n ?n) (?s :number ?n) (?s :model ?m) (?m :limit %s)");
            readsSteps |= chosen.contains(":step");
            conditions.add(chosen.formatted(value));
        }
        if (choices.oneIn(3)) {
            conditions.add(choices.of(
                    "(?t col:flag 'true'^^xsd:boolean)",
                    "(?t col:id 's1')",
                    "(?t col:n " + choices.of(NUMBERS) + ")",
                    "(?t col:y " + choices.of(NUMBERS) + ")",
                    "(?t col:y ?v1)",
                    "noValue(?t col:flag)",
                    "noValue(?t :known)",
                    "(?t col:id ?text) regex(?text, 's(.)', ?digit) notEqual(?digit, '1')",
                    "(?t col:id ?text) lessThan(?text, 9)"));
        }
        Supplier<String> operand =
                () -> choices.oneIn(3) ? choices.of(NUMBERS) : numbers.get(choices.from(0, numbers.size() - 1));
        for (int call = choices.from(0, 3); call > 0; call--) {
            if (choices.oneIn(2)) {
                conditions.add("%s(%s, %s)"
                        .formatted(
                                choices.of("lessThan", "le", "greaterThan", "ge", "equal", "notEqual"),
                                operand.get(),
                                operand.get()));
            } else {
                conditions.add("%s(%s, %s, ?r%d)"
                        .formatted(
                                choices.of("sum", "difference", "product", "quotient", "min", "max"),
                                operand.get(),
                                operand.get(),
                                call));
                numbers.add("?r" + call);
            }
        }
        return "[r%d: %s -> (?t %s %s)]"
                .formatted(
                        index,
                        String.join(" ", conditions),
                        readsSteps || choices.oneIn(2) ? ":score" : ":step",
                        operand.get());
    }
}
