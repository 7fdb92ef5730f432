package weir.scripts.uncertainty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import weir.kit.Kit;
import weir.scripts.StockWorkbench;
import weir.scripts.random.SeededTrials;

/** Holds queries on generated Gaussians and mixtures against a Monte Carlo simulation. */
class UncertaintyMonteCarloTest {
    /** How many of the simulation's own standard errors a result may be off. */
    private static final double ERRORS = 4.5;

    /** What the manual allows a probability whose distribution is approximate. */
    private static final double APPROXIMATION = 0.01;

    private static final String SETUP = """
            CREATE STREAM r (id BIGINT, p DOUBLE, x DOUBLE, sx DOUBLE, y DOUBLE, w DOUBLE) ORDER BY id WITH (path = 'r.csv');
            CREATE UNCERTAINTY ON r WITH (existence = 'p', x = 'GAUSSIAN(x, sx)',
              y = 'MIXTURE(GAUSSIAN(y, 0.5), w, GAUSSIAN(y + 4, 3), 1 - w)');
            """;

    @TempDir
    Path folder;

    private record SimulatedRow(double p, double x, double sx, double y, double w) {}

    /** A filter and a value, as CQL and as what they mean for x and y. */
    private record SimulatedQuery(
            String where, BiPredicate<Double, Double> passes, String value, DoubleBinaryOperator meaning) {
        @Override
        public String toString() {
            return value + " where " + where;
        }
    }

    static List<SimulatedQuery> queries() {
        return List.of(
                new SimulatedQuery("TRUE", (x, y) -> true, "y", (x, y) -> y),
                new SimulatedQuery("x > 3", (x, y) -> x > 3, "x", (x, y) -> x),
                new SimulatedQuery(
                        "x BETWEEN 2 AND 5 OR y > 7",
                        (x, y) -> (x >= 2 && x <= 5) || y > 7,
                        "CASE WHEN y > 4 THEN x / 2 ELSE -y END",
                        (x, y) -> y > 4 ? x / 2 : -y),
                new SimulatedQuery(
                        "2 * y < 2 * x + 3", (x, y) -> y < x + 1.5, "ABS(x - y)", (x, y) -> Math.abs(x - y)));
    }

    @ParameterizedTest
    @MethodSource("queries")
    void oneRowsValueIsConditionedByItsFilter(SimulatedQuery query) {
        SeededTrials.run(2, (seed, report) -> {
            var random = new SplittableRandom(seed);
            int draws = 100_000;
            double[] sample = simulate(generate(random, 1), query, "AVG", draws, random);
            double limit = quantile(sample, 0.3);
            List<Double> answer = run(
                    "SELECT EXPECTED(%1$s), VARIANCE_OF(%1$s), PROBABILITY(%1$s < %2$s), EXISTENCE() FROM r WHERE %3$s"
                            .formatted(query.value, limit, query.where));
            assertMoments(answer, sample);
            assertShare(answer.get(2), countBelow(sample, limit), sample.length, 0);
            assertShare(answer.get(3), sample.length, draws, 0);
        });
    }

    @Test
    void aValueThatOnlyLeansOnItsFilterHasTheRightMoments() {
        var random = new SplittableRandom(1);
        var query = new SimulatedQuery("x > y", (x, y) -> x > y, "x", (x, y) -> x);
        double[] sample = simulate(generate(random, 1), query, "AVG", 200_000, random);
        assertMoments(run("SELECT EXPECTED(x), VARIANCE_OF(x) FROM r WHERE x > y"), sample);
    }

    @ParameterizedTest
    @MethodSource("queries")
    void aggregatesOfFewRowsAndOfManyHaveTheSimulatedDistribution(SimulatedQuery query) {
        SeededTrials.run(2, (seed, report) -> {
            var random = new SplittableRandom(seed);
            boolean many = seed % 2 == 1;
            List<SimulatedRow> rows = generate(random, many ? 250 : 3);
            int draws = many ? 5000 : 100_000;
            for (String function : List.of("COUNT", "SUM", "AVG")) {
                double[] sample = simulate(rows, query, function, draws, random);
                String aggregate = function + "(" + query.value + ")";
                report.append(aggregate).append('\n');
                double low = quantile(sample, 0.1);
                double high = quantile(sample, 0.6);
                List<Double> answer = run(
                        "SELECT EXPECTED(%1$s), VARIANCE_OF(%1$s), PROBABILITY(%1$s < %2$s), PROBABILITY(%1$s < %3$s) FROM r WHERE %4$s"
                                .formatted(aggregate, low, high, query.where));
                double allowed = function.equals("COUNT") ? 0 : APPROXIMATION;
                assertMoments(answer, sample);
                assertShare(answer.get(2), countBelow(sample, low), draws, allowed);
                assertShare(answer.get(3), countBelow(sample, high), draws, allowed);
            }
        });
    }

    @Test
    void theMostLikelyValueOfAMixtureIsWhereItsDensityIsHighest() {
        SeededTrials.run(12, (seed, report) -> {
            var random = new SplittableRandom(seed);
            SimulatedRow row = generate(random, 1).get(0);
            boolean cut = seed % 3 > 0;
            double from = row.y + (cut ? random.nextDouble(-2, 4) : -2);
            DoubleUnaryOperator density = y -> row.w * bell(y - row.y, 0.5) + (1 - row.w) * bell(y - row.y - 4, 3);
            double peak = IntStream.range(0, 10_000)
                    .mapToObj(step -> from + step / 1000.0)
                    .max(Comparator.comparingDouble(density::applyAsDouble))
                    .orElseThrow();
            assertThat(run("SELECT MOST_LIKELY(y) FROM r" + (cut ? " WHERE y > " + from : ""))
                            .get(0))
                    .isCloseTo(peak, within(0.001));
        });
    }

    @Test
    void theMostLikelySumOfManyRowsIsNearItsMean() {
        generate(new SplittableRandom(3), 300);
        List<Double> answer = run("SELECT MOST_LIKELY(SUM(x)), EXPECTED(SUM(x)), SQRT(VARIANCE_OF(SUM(x))) FROM r");
        assertThat(answer.get(0)).isCloseTo(answer.get(1), within(answer.get(2) / 5));
    }

    @Test
    void theSumOfThousandsOfRareRowsKeepsItsPeaks() {
        List<SimulatedRow> rows = IntStream.range(0, 3000)
                .mapToObj(id -> new SimulatedRow(0.001, 100 + id * 1e-6, 5, 0, 1))
                .toList();
        write(rows);
        int draws = 20_000;
        var query = new SimulatedQuery("TRUE", (x, y) -> true, "x", (x, y) -> x);
        double[] sample = simulate(rows, query, "SUM", draws, new SplittableRandom(5));
        assertShare(
                run("SELECT PROBABILITY(SUM(x) < 320) FROM r").get(0), countBelow(sample, 320), draws, APPROXIMATION);
    }

    @Test
    void anApproximateSumIsTheSameUnderTheKit() {
        generate(new SplittableRandom(4), 12);
        String query = "SELECT PROBABILITY(AVG(x) > 4.5), EXPECTED(SUM(y)) FROM r [RANGE 8 SLIDE 4] WHERE x > 3";
        assertThat(new Kit(StockWorkbench.STOCK)
                        .check(StockWorkbench.script(SETUP + query, folder), Map.of())
                        .rows())
                .hasSize(4);
    }

    private List<SimulatedRow> generate(SplittableRandom random, int size) {
        var rows = new ArrayList<SimulatedRow>();
        for (int id = 0; id < size; id++) {
            rows.add(new SimulatedRow(
                    random.nextDouble(0.3, 1),
                    random.nextDouble(2, 6),
                    random.nextDouble(1, 2),
                    random.nextDouble(2, 5),
                    random.nextDouble(0.1, 0.9)));
        }
        write(rows);
        return rows;
    }

    private void write(List<SimulatedRow> rows) {
        var csv = new StringBuilder("id,p,x,sx,y,w\n");
        for (int id = 0; id < rows.size(); id++) {
            SimulatedRow row = rows.get(id);
            csv.append("%d,%s,%s,%s,%s,%s\n".formatted(id, row.p, row.x, row.sx, row.y, row.w));
        }
        StockWorkbench.write(folder.resolve("r.csv"), csv.toString());
    }

    private List<Double> run(String query) {
        return StockWorkbench.run(SETUP + query, folder).rows().get(0).stream()
                .map(Double.class::cast)
                .toList();
    }

    /** An aggregate's values in the drawn worlds in which it has one, in order. */
    private static double[] simulate(
            List<SimulatedRow> rows, SimulatedQuery query, String function, int draws, SplittableRandom random) {
        DoubleStream.Builder sample = DoubleStream.builder();
        for (int draw = 0; draw < draws; draw++) {
            int count = 0;
            double sum = 0;
            for (SimulatedRow row : rows) {
                if (random.nextDouble() < row.p) {
                    double x = random.nextGaussian(row.x, row.sx);
                    double y = random.nextDouble() < row.w
                            ? random.nextGaussian(row.y, 0.5)
                            : random.nextGaussian(row.y + 4, 3);
                    if (query.passes.test(x, y)) {
                        count++;
                        sum += query.meaning.applyAsDouble(x, y);
                    }
                }
            }
            sample.add(function.equals("COUNT") ? count : function.equals("SUM") ? sum : sum / count);
        }
        return sample.build().filter(Double::isFinite).sorted().toArray();
    }

    private static double bell(double distance, double deviation) {
        return Math.exp(-distance * distance / (2 * deviation * deviation)) / deviation;
    }

    /** A little past a sampled value, which may be one that many worlds have. */
    private static double quantile(double[] sample, double share) {
        return sample[(int) (share * sample.length)] + 0.01;
    }

    private static long countBelow(double[] sample, double limit) {
        return Arrays.stream(sample).filter(value -> value < limit).count();
    }

    private static void assertMoments(List<Double> answer, double[] sample) {
        assertMean(answer.get(0), sample);
        double mean = meanOf(sample);
        assertMean(
                answer.get(1),
                Arrays.stream(sample)
                        .map(value -> (value - mean) * (value - mean))
                        .toArray());
    }

    private static void assertMean(double answer, double[] sample) {
        double mean = meanOf(sample);
        double squares = Arrays.stream(sample)
                .map(value -> (value - mean) * (value - mean))
                .sum();
        assertThat(answer).isCloseTo(mean, within(ERRORS * Math.sqrt(squares) / sample.length));
    }

    private static double meanOf(double[] sample) {
        return Arrays.stream(sample).average().orElseThrow();
    }

    private static void assertShare(double answer, long hits, int draws, double allowed) {
        double share = (double) hits / draws;
        assertThat(answer).isCloseTo(share, within(allowed + ERRORS * Math.sqrt(share * (1 - share) / draws)));
    }
}
