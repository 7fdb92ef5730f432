package weir.scripts.sketches;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.scripts.StockWorkbench;
import weir.scripts.random.SeededTrials;

/** Holds the results of hopping windows, which are merged from slices, against the rows that each window has. */
class HopWindowSketchBoundsTest {
    private static final String QUERY = """
            SELECT window_start, window_end, k,
              APPROX_COUNT_DISTINCT_LOWER(v, 32), APPROX_COUNT_DISTINCT_UPPER(v, 32),
              APPROX_QUANTILE(v, 0.75, 32), APPROX_QUANTILE_ERROR(v, 0.75, 32),
              APPROX_TOP_K(v, 3, 24), APPROX_TOP_K_COUNTS(v, 3, 24), APPROX_TOP_K_ERROR(v, 3, 24),
              RESERVOIR_SAMPLE(v, 32), RESERVOIR_SAMPLE_ERROR(v, 32)
            FROM s [RANGE 120 SLIDE %d] GROUP BY k""";

    @TempDir
    Path folder;

    private int groups;
    private int distinctMisses;
    private int quantileMisses;
    private int sampleMisses;

    @Test
    void boundsHoldAcrossSlicesAndTheBatchSizeChangesNothing() {
        SeededTrials.run(12, (seed, report) -> {
            List<SkewedTestRow> skewedRows = SkewedTestRow.write(folder, seed, 2000);
            Script script =
                    StockWorkbench.script(SkewedTestRow.STREAM + QUERY.formatted(seed % 2 == 0 ? 8 : 40), folder);
            List<List<Object>> rows = StockWorkbench.STOCK
                    .run(script, Map.of("batch_size", Long.toString(2 + seed % 3)))
                    .rows();

            assertThat(rows)
                    .isNotEmpty()
                    .isEqualTo(StockWorkbench.STOCK.run(script, Map.of()).rows());
            for (List<Object> row : rows) {
                check(
                        row,
                        skewedRows.stream()
                                .filter(skewedRow -> skewedRow.ts() >= (Long) row.get(0)
                                        && skewedRow.ts() < (Long) row.get(1)
                                        && skewedRow.k() == (Long) row.get(2))
                                .map(SkewedTestRow::v)
                                .sorted()
                                .toList());
            }
        });

        assertThat(List.of(distinctMisses, quantileMisses, sampleMisses)).allMatch(misses -> misses <= groups / 100);
    }

    private void check(List<Object> row, List<Long> values) {
        groups++;
        Map<Long, Long> exact = countsOf(values);
        distinctMisses += exact.size() < (Long) row.get(3) || exact.size() > (Long) row.get(4) ? 1 : 0;

        long quantile = Math.round((Double) row.get(5));
        double rankError = (Double) row.get(6);
        quantileMisses +=
                shareUpTo(values, quantile - 1) - rankError > 0.75 || shareUpTo(values, quantile) + rankError < 0.75
                        ? 1
                        : 0;

        List<Long> items = numbersIn(row.get(7));
        List<Long> counts = numbersIn(row.get(8));
        long error = (Long) row.get(9);
        long mostUnlisted = error + (items.size() == 3 ? counts.get(2) : 0);
        assertThat(error).isLessThanOrEqualTo(2L * values.size() / 24);
        exact.forEach((value, count) -> {
            int place = items.indexOf(value);
            assertThat(count)
                    .isBetween(place < 0 ? 0 : counts.get(place), place < 0 ? mostUnlisted : counts.get(place) + error);
        });

        List<Long> sample = numbersIn(row.get(10));
        long median = values.get(values.size() / 2);
        assertThat(sample).hasSize(Math.min(32, values.size()));
        assertThat(countsOf(sample).entrySet())
                .allMatch(drawn -> drawn.getValue() <= exact.getOrDefault(drawn.getKey(), 0L));
        sampleMisses += Math.abs(shareUpTo(sample, median) - shareUpTo(values, median)) > (Double) row.get(11) ? 1 : 0;
    }

    private static Map<Long, Long> countsOf(List<Long> values) {
        return values.stream().collect(groupingBy(value -> value, counting()));
    }

    private static double shareUpTo(List<Long> values, long greatest) {
        return (double) values.stream().filter(value -> value <= greatest).count() / values.size();
    }

    private static List<Long> numbersIn(Object list) {
        return Stream.of(((String) list).split(","))
                .filter(text -> !text.isEmpty())
                .map(Long::valueOf)
                .toList();
    }
}
