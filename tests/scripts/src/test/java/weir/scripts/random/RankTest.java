package weir.scripts.random;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** The first few rows of each partition are those that sorting all of it gives. */
class RankTest {
    private static final String STREAM =
            "CREATE STREAM s (ts BIGINT, id BIGINT, k BIGINT, x DOUBLE, name STRING) ORDER BY ts SLACK 0 WITH (path = 's.csv');\n";

    @TempDir
    Path folder;

    private record RankedRow(long ts, long id, long k, Double x, String name) {}

    private record SortTerm(String sql, Comparator<RankedRow> order) {
        static SortTerm random(SeededChoices choices) {
            return choices.of(
                    of("x", row -> row.x == null ? null : (Double) (row.x + 0.0), choices),
                    of("-x", row -> row.x == null ? null : (Double) (-row.x + 0.0), choices),
                    of("x > 0", row -> row.x == null ? null : row.x > 0, choices),
                    of("name", RankedRow::name, choices),
                    of("ts", RankedRow::ts, choices));
        }

        private static <T extends Comparable<T>> SortTerm of(
                String sql, Function<RankedRow, T> value, SeededChoices choices) {
            boolean descending = choices.oneIn(2);
            boolean nullsFirst = choices.oneIn(2);
            Comparator<T> order = descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
            return new SortTerm(
                    sql + (descending ? " DESC" : " ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST"),
                    Comparator.comparing(
                            value, nullsFirst ? Comparator.nullsFirst(order) : Comparator.nullsLast(order)));
        }
    }

    private record TopRows(String function, SortTerm first, SortTerm second, int last) {
        static TopRows random(SeededChoices choices) {
            return new TopRows(
                    choices.of("ROW_NUMBER", "RANK", "DENSE_RANK"),
                    SortTerm.random(choices),
                    SortTerm.random(choices),
                    choices.from(1, 6));
        }

        String sql(String window) {
            return "SELECT id, n FROM (SELECT id, %s() OVER (PARTITION BY k ORDER BY %s, %s) AS n FROM s %s) WHERE n <= %d"
                    .formatted(function, first.sql, second.sql, window, last);
        }

        List<List<Object>> of(List<RankedRow> rows) {
            Comparator<RankedRow> order = first.order.thenComparing(second.order);
            var result = new ArrayList<List<Object>>();
            for (List<RankedRow> partition : rows.stream()
                    .collect(groupingBy(RankedRow::k, LinkedHashMap::new, toList()))
                    .values()) {
                partition.sort(order);
                long number = 0;
                for (int place = 0; place < partition.size(); place++) {
                    boolean ties = place > 0 && order.compare(partition.get(place - 1), partition.get(place)) == 0;
                    number = switch (function) {
                        case "RANK" -> ties ? number : place + 1;
                        case "DENSE_RANK" -> ties ? number : number + 1;
                        default -> place + 1;
                    };
                    if (number <= last) {
                        result.add(List.of(partition.get(place).id, number));
                    }
                }
            }
            return result;
        }
    }

    @Test
    void inAWindowThatIsTooLargeToSortAtOnce() {
        SeededTrials.run(8, (seed, report) -> {
            var choices = new SeededChoices(seed);
            List<RankedRow> rows = write(10_000, choices);
            TopRows top = TopRows.random(choices);
            report.append(top.sql("[TUMBLE 100000]"));

            Outcome outcome = StockWorkbench.STOCK.run(
                    StockWorkbench.script(STREAM + report, folder), Map.of("batch_size", "700"));

            assertThat(outcome.rows()).isEqualTo(top.of(rows));
        });
    }

    @Test
    void atEachInstant() {
        SeededTrials.run(30, (seed, report) -> {
            var choices = new SeededChoices(seed);
            List<RankedRow> rows = write(250, choices);
            TopRows top = TopRows.random(choices);
            int range = choices.from(1, 50);
            report.append(top.sql("[RANGE " + range + "]"));
            var expected = new ArrayList<String>();
            Set<List<Object>> before = Set.of();
            for (long now = 0; now <= rows.get(rows.size() - 1).ts; now++) {
                long time = now;
                var standing = new HashSet<>(top.of(rows.stream()
                        .filter(row -> row.ts <= time && row.ts > time - range)
                        .toList()));
                for (List<Object> row : standing) {
                    if (!before.contains(row)) {
                        expected.add(time + " " + row);
                    }
                }
                before = standing;
            }

            Outcome outcome = new Kit(StockWorkbench.STOCK)
                    .shaken(StockWorkbench.script(STREAM + report, folder), Map.of(), choices.of(3, 64), seed);

            assertThat(IntStream.range(0, outcome.rows().size())
                            .mapToObj(row -> outcome.times().get(row) + " "
                                    + outcome.rows().get(row))
                            .sorted())
                    .isEqualTo(expected.stream().sorted().toList());
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n < 3              | 1 2
            3 > n              | 1 2
            2 >= n             | 1 2
            n = 3              | 3
            n BETWEEN 2 AND 3  | 2 3
            n >= 3             | 3 4
            2 < n              | 3 4
            n <> 2             | 1 3 4
            n <= 1 OR id = 4   | 1 4
            n <= 2.5           | 1 2
            id <= 2 AND n > 1  | 2
            n < 0              | ''
            """)
    void aConditionOnTheNumberKeepsWhatItSays(String condition, String numbers) {
        StockWorkbench.write(folder.resolve("s.csv"), "ts,id,k,x,name\n0,4,,,\n0,3,,,\n0,2,,,\n0,1,,,\n");

        Outcome outcome = StockWorkbench.run(
                STREAM + "SELECT n FROM (SELECT id, RANK() OVER (ORDER BY id) AS n FROM s [TUMBLE 9]) WHERE "
                        + condition,
                folder);

        assertThat(outcome.rows().stream().map(row -> row.get(0).toString()).collect(joining(" ")))
                .isEqualTo(numbers);
    }

    private List<RankedRow> write(int count, SeededChoices choices) {
        int keys = choices.of(1, 3, 40);
        var rows = new ArrayList<RankedRow>();
        var csv = new StringBuilder("ts,id,k,x,name\n");
        for (long id = 0, time = 0; id < count; id++, time += choices.oneIn(3) ? 1 : 0) {
            var row = new RankedRow(
                    time,
                    id,
                    choices.from(1, keys),
                    choices.oneIn(30) ? choices.of(null, -0.0, 0.0) : (Double) (choices.from(-50, 50) / 4.0),
                    choices.oneIn(30) ? null : "a long name " + choices.from(0, 120));
            rows.add(row);
            csv.append(row.ts + "," + id + "," + row.k + ",")
                    .append(Objects.toString(row.x, "") + "," + Objects.toString(row.name, "") + "\n");
        }
        StockWorkbench.write(folder.resolve("s.csv"), csv.toString());
        return rows;
    }
}
