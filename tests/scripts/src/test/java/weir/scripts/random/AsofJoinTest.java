package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** The oracle tries all pairs. */
class AsofJoinTest {
    private static final String COLUMNS = "(ts BIGINT, id BIGINT, k BIGINT, v BIGINT)";

    @TempDir
    Path folder;

    private record Row(long ts, long id, Long k, Long v) {}

    @Test
    void eachRowMeetsTheNearestOfItsKey() {
        SeededTrials.run(150, (seed, report) -> {
            var choices = new SeededChoices(seed);
            boolean byTime = !choices.oneIn(3);
            boolean keyed = !choices.oneIn(4);
            boolean outer = choices.oneIn(2);
            String operator = choices.of(">=", ">=", ">", "<=", "<");
            int shift = choices.of(0, 0, 3, -2);
            List<Row> left = write(choices, "l");
            List<Row> right = write(choices, "r");
            String column = byTime ? "ts" : "v";
            report.append(declare(choices, "l")
                    + declare(choices, "r")
                    + "SELECT l.id, r.id FROM l ASOF %s JOIN r ON %s l.%s %s r.%s + %d"
                            .formatted(
                                    outer ? "LEFT" : "",
                                    keyed ? "r.k = l.k AND" : "",
                                    column,
                                    operator,
                                    column,
                                    shift));
            var expected = new ArrayList<List<Object>>();
            Function<Row, Long> value = row -> byTime ? (Long) row.ts : row.v;
            for (Row own : left) {
                Comparator<Row> order = Comparator.comparing(value).thenComparing(Row::id);
                Row match = right.stream()
                        .filter(other -> (!keyed || (own.k != null && own.k.equals(other.k)))
                                && value.apply(own) != null
                                && value.apply(other) != null)
                        .filter(other -> holds(operator, value.apply(own) - value.apply(other) - shift))
                        .max(operator.startsWith(">") ? order : order.reversed())
                        .orElse(null);
                if (outer || match != null) {
                    expected.add(Arrays.asList(own.id, match == null ? null : match.id));
                }
            }
            Script script = StockWorkbench.script(report.toString(), folder);
            Outcome outcome = StockWorkbench.STOCK.run(script, Map.of());
            assertThat(outcome.rows()).isEqualTo(expected);
            assertThat(new Kit(StockWorkbench.STOCK)
                            .shaken(script, Map.of(), choices.of(1, 4), seed)
                            .rows())
                    .isEqualTo(expected);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            l ASOF JOIN r ON l.k = r.k                                | just one inequality
            l ASOF JOIN r ON l.ts >= r.ts AND r.v > 1                 | compares one side with the other
            l ASOF FULL JOIN r ON l.ts >= r.ts                        | ASOF JOIN or ASOF LEFT JOIN
            l ASOF JOIN r USING (ts)                                  | with ON
            l [TUMBLE 5] ASOF JOIN r ON l.ts >= r.ts                  | put that after the join
            l ASOF JOIN r ON l.ts <= r.ts                             | latest earlier row
            l ASOF JOIN r ON l.v >= r.v                               | latest earlier row
            """)
    void whatHasNoAnswerOnLiveStreamsIsRefused(String from, String message) {
        String streams = "CREATE STREAM l %1$s %2$s CREATE STREAM r %1$s %2$s"
                .formatted(COLUMNS, "ORDER BY ts SLACK 0 WITH (transport = 'push');");
        assertThatThrownBy(() -> StockWorkbench.run(streams + "SELECT l.id FROM " + from, folder))
                .hasMessageContaining(message);
    }

    private static boolean holds(String operator, long difference) {
        return difference == 0 ? operator.endsWith("=") : difference > 0 == operator.startsWith(">");
    }

    private static String declare(SeededChoices choices, String name) {
        return (choices.oneIn(4) ? "CREATE TABLE %1$s %2$s" : "CREATE STREAM %1$s %2$s ORDER BY ts SLACK 3")
                        .formatted(name, COLUMNS)
                + " WITH (path = '" + name + ".csv');";
    }

    private List<Row> write(SeededChoices choices, String name) {
        var rows = new ArrayList<Row>();
        var csv = new StringBuilder("ts,id,k,v\n");
        for (long id = 0, time = 0, count = choices.from(0, 25); id < count; id++, time += choices.from(0, 3)) {
            var row = new Row(
                    time,
                    id,
                    choices.oneIn(8) ? null : (Long) (long) choices.from(1, 3),
                    choices.oneIn(8) ? null : (Long) (long) choices.from(0, 12));
            rows.add(row);
            csv.append(time + "," + id + "," + Objects.toString(row.k, "") + "," + Objects.toString(row.v, "") + "\n");
        }
        StockWorkbench.write(folder.resolve(name + ".csv"), csv.toString());
        return rows;
    }
}
