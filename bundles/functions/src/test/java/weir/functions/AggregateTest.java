package weir.functions;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

class AggregateTest {
    private static final MathContext PRECISION = new MathContext(80);
    private static final int GROUPS = 4;
    private static final double FRACTION = 0.9;

    private static final String SEPARATOR = "; ";

    /** A row, with the second argument of the aggregates that take two columns. */
    private record AggregatedRow(long time, Object value, Object partner) {
        AggregatedRow(long time, Object value) {
            this(time, value, null);
        }
    }

    private record TestedAggregate(String name, Signature signature) {
        static TestedAggregate of(String name, Type type) {
            return FunctionCallHarness.named(AggregateFunction.class, name).signatures().stream()
                    .filter(signature -> signature.parameters().contains(type))
                    .map(signature -> new TestedAggregate(name, signature))
                    .findFirst()
                    .orElseThrow();
        }

        Type type() {
            return signature.parameters().isEmpty()
                    ? BIGINT
                    : signature.parameters().get(0);
        }

        boolean takesPairs() {
            return name.matches(".*_by|covar.*|corr|regr.*");
        }

        Type secondType() {
            return signature.parameters().size() > 1 ? signature.parameters().get(1) : DOUBLE;
        }

        Object constant() {
            return secondType() == DOUBLE ? FRACTION : SEPARATOR;
        }

        Accumulator create() {
            List<Expression> arguments = List.of(
                    FunctionCallHarness.column(0, type()),
                    takesPairs() ? FunctionCallHarness.column(1, secondType()) : FunctionCallHarness.term(constant()));
            return FunctionCallHarness.named(AggregateFunction.class, name)
                    .accumulator(arguments.subList(0, signature.parameters().size()), signature.result());
        }

        void add(Accumulator accumulator, int[] groups, List<AggregatedRow> aggregatedRows, Random random) {
            List<Column> columns = List.of(
                    EdgeCaseValues.column(
                            type(),
                            aggregatedRows.stream().map(AggregatedRow::value).toList(),
                            random),
                    takesPairs()
                            ? EdgeCaseValues.column(
                                    secondType(),
                                    aggregatedRows.stream()
                                            .map(AggregatedRow::partner)
                                            .toList(),
                                    random)
                            : Column.repeat(secondType(), constant(), groups.length));
            accumulator.reserve(GROUPS);
            accumulator.add(
                    groups,
                    new Batch(
                            columns.subList(0, signature.parameters().size()),
                            aggregatedRows.stream()
                                    .mapToLong(AggregatedRow::time)
                                    .toArray()));
        }

        Object over(List<?> values) {
            return over(values, values);
        }

        Object over(List<?> values, List<?> partners) {
            Accumulator accumulator = create();
            add(
                    accumulator,
                    new int[values.size()],
                    IntStream.range(0, values.size())
                            .mapToObj(row -> new AggregatedRow(0, values.get(row), partners.get(row)))
                            .toList(),
                    new Random(1));
            return accumulator.results(new int[] {0}).value(0);
        }

        Accumulator restored(Accumulator accumulator) {
            var out = new StateWriter();
            accumulator.save(out);
            var in = new StateReader(out.toBytes(), 1);
            Accumulator copy = create();
            copy.restore(in);
            assertThat(in.isAtEnd()).isTrue();
            return copy;
        }
    }

    private static Stream<DynamicTest> forEverySignature(BiConsumer<TestedAggregate, Random> check) {
        return FunctionCallHarness.all(AggregateFunction.class).stream()
                .flatMap(function -> function.signatures().stream()
                        .map(signature ->
                                new TestedAggregate(function.describe().name(), signature)))
                .map(aggregate -> DynamicTest.dynamicTest(
                        aggregate.name() + aggregate.signature(),
                        () -> IntStream.range(0, 15).forEach(seed -> check.accept(aggregate, new Random(seed)))));
    }

    private static List<AggregatedRow> readings(TestedAggregate aggregate, int count, Random random) {
        // Few keys make for ties.
        Supplier<Object> partners = () -> aggregate.name().endsWith("_by")
                ? EdgeCaseValues.pick(aggregate.secondType(), random)
                : value(DOUBLE, random);
        return Stream.generate(() ->
                        new AggregatedRow(random.nextInt(5) - 2L, value(aggregate.type(), random), partners.get()))
                .limit(count)
                .toList();
    }

    private static Object value(Type type, Random random) {
        return switch (type.kind()) {
            case BIGINT -> random.nextInt(8) == 0 ? null : random.nextLong() >> 20;
            case DOUBLE -> random.nextInt(8) == 0 ? null : 1e9 + random.nextGaussian();
            default -> EdgeCaseValues.pick(type, random);
        };
    }

    @TestFactory
    Stream<DynamicTest> noSplitRestoreOrLookChangesADigit() {
        return forEverySignature((aggregate, random) -> {
            List<AggregatedRow> aggregatedRows = readings(aggregate, 60, random);
            int[] groups = random.ints(aggregatedRows.size(), 0, GROUPS - 1).toArray();
            int[] all = IntStream.range(0, GROUPS).toArray();
            Accumulator whole = aggregate.create();
            aggregate.add(whole, groups, aggregatedRows, random);
            Accumulator pieces = aggregate.restored(aggregate.create());
            for (int from = 0; from < groups.length; ) {
                int to = Math.min(groups.length, from + random.nextInt(9));
                aggregate.add(pieces, Arrays.copyOfRange(groups, from, to), aggregatedRows.subList(from, to), random);
                assertThat(pieces.results(all).type())
                        .isEqualTo(aggregate.signature().result());
                Accumulator copy = aggregate.restored(pieces);
                pieces = random.nextBoolean() ? copy : pieces;
                from = to;
            }
            assertThat(FunctionCallHarness.values(pieces.results(all)))
                    .isEqualTo(FunctionCallHarness.values(whole.results(all)));
        });
    }

    @TestFactory
    Stream<DynamicTest> anyHistoryOfAddsMergesAndClearsGivesWhatItsRowsDo() {
        return forEverySignature((aggregate, random) -> {
            Accumulator[] sides = {aggregate.create(), aggregate.create()};
            List<List<AggregatedRow>> held = Stream.<List<AggregatedRow>>generate(ArrayList::new)
                    .limit(2 * GROUPS)
                    .toList();
            Arrays.stream(sides).forEach(side -> side.reserve(GROUPS));
            for (int step = 0; step < 40; step++) {
                int target = random.nextInt(2 * GROUPS);
                int source = random.nextInt(2 * GROUPS);
                Accumulator side = sides[target / GROUPS];
                int action = random.nextInt(8);
                if (action == 0) {
                    side.clear(target % GROUPS);
                    held.get(target).clear();
                } else if (action < 4) {
                    side.merge(target % GROUPS, sides[source / GROUPS], source % GROUPS);
                    held.get(target).addAll(List.copyOf(held.get(source)));
                } else {
                    List<AggregatedRow> more = readings(aggregate, random.nextInt(4), random);
                    aggregate.add(
                            side,
                            more.stream()
                                    .mapToInt(aggregatedRow -> target % GROUPS)
                                    .toArray(),
                            more,
                            random);
                    held.get(target).addAll(more);
                }
                for (int slot : new int[] {target, source}) {
                    Object actual = sides[slot / GROUPS]
                            .results(new int[] {slot % GROUPS})
                            .value(0);
                    Object expected = expected(aggregate, held.get(slot));
                    if (expected instanceof BigDecimal exact) {
                        assertThat(Math.abs((Double) actual - exact.doubleValue()))
                                .isLessThanOrEqualTo(tolerance(aggregate, exact.doubleValue()));
                    } else {
                        assertThat(actual).isEqualTo(expected);
                    }
                }
            }
        });
    }

    /** Products of deviations may cancel, so their error follows the spread, which is 1, and not the result. */
    private static double tolerance(TestedAggregate aggregate, double exact) {
        if (aggregate.takesPairs()) {
            return 1e-13 * Math.max(Math.abs(exact), aggregate.name().equals("regr_intercept") ? 1e9 : 1);
        }
        return (aggregate.name().matches("stddev.*|var.*") ? 64 : 1) * Math.ulp(exact);
    }

    private static Object expectedOfPairs(TestedAggregate aggregate, List<AggregatedRow> aggregatedRows) {
        List<AggregatedRow> pairs = aggregatedRows.stream()
                .filter(pair -> pair.value() != null && pair.partner() != null)
                .sorted(Comparator.comparingLong(AggregatedRow::time))
                .toList();
        if (pairs.isEmpty()) {
            return null;
        }
        if (aggregate.name().endsWith("_by")) {
            List<Object> keys = pairs.stream()
                    .map(pair -> pair.partner().equals(-0.0) ? (Object) 0.0 : pair.partner())
                    .toList();
            List<Object> sorted = keys.stream().sorted().toList();
            return pairs.get(keys.indexOf(sorted.get(aggregate.name().equals("min_by") ? 0 : keys.size() - 1)))
                    .value();
        }
        List<BigDecimal> ys = pairs.stream()
                .map(pair -> new BigDecimal((Double) pair.value()))
                .toList();
        List<BigDecimal> xs = pairs.stream()
                .map(pair -> new BigDecimal((Double) pair.partner()))
                .toList();
        BigDecimal count = BigDecimal.valueOf(pairs.size());
        BigDecimal divisor = switch (aggregate.name()) {
            case "covar_pop" -> count.multiply(count);
            case "covar_samp" -> count.multiply(count.subtract(BigDecimal.ONE));
            case "corr" -> comoment(xs, xs).multiply(comoment(ys, ys)).sqrt(MathContext.DECIMAL128);
            default -> comoment(xs, xs);
        };
        if (divisor.signum() == 0) {
            return null;
        }
        BigDecimal quotient = comoment(xs, ys).divide(divisor, PRECISION);
        return aggregate.name().equals("regr_intercept")
                ? total(ys.stream())
                        .subtract(quotient.multiply(total(xs.stream())))
                        .divide(count, PRECISION)
                : quotient;
    }

    /** The textbook's n * sum(a * b) - sum(a) * sum(b), which is exact in decimals. */
    private static BigDecimal comoment(List<BigDecimal> first, List<BigDecimal> second) {
        return total(IntStream.range(0, first.size())
                        .mapToObj(index -> first.get(index).multiply(second.get(index))))
                .multiply(BigDecimal.valueOf(first.size()))
                .subtract(total(first.stream()).multiply(total(second.stream())));
    }

    private static BigDecimal total(Stream<BigDecimal> numbers) {
        return numbers.reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static Object expected(TestedAggregate aggregate, List<AggregatedRow> aggregatedRows) {
        if (aggregate.takesPairs()) {
            return expectedOfPairs(aggregate, aggregatedRows);
        }
        List<Object> all = aggregatedRows.stream()
                .sorted(Comparator.comparingLong(AggregatedRow::time))
                .map(AggregatedRow::value)
                .toList();
        if (aggregate.name().equals("array_agg")) {
            return all.isEmpty() ? null : all;
        }
        List<Object> values = all.stream().filter(Objects::nonNull).toList();
        if (aggregate.name().equals("count")) {
            return (long) (aggregate.signature().parameters().isEmpty() ? aggregatedRows : values).size();
        }
        if (values.isEmpty()) {
            return null;
        }
        List<Object> sorted = values.stream().sorted().toList();
        return switch (aggregate.name()) {
            case "string_agg", "listagg" ->
                values.stream()
                        .map(String.class::cast)
                        .collect(joining(aggregate.signature().parameters().size() > 1 ? SEPARATOR : ","));
            case "first", "first_value" -> values.get(0);
            case "last", "last_value" -> values.get(values.size() - 1);
            case "min", "bool_and", "every" -> sorted.get(0);
            case "max", "bool_or" -> sorted.get(values.size() - 1);
            default ->
                statistic(
                        aggregate,
                        sorted.stream()
                                .map(value -> new BigDecimal(((Number) value).doubleValue()))
                                .toList());
        };
    }

    private static Object statistic(TestedAggregate aggregate, List<BigDecimal> sorted) {
        BigDecimal sum = sorted.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        BigDecimal mean = sum.divide(BigDecimal.valueOf(sorted.size()), PRECISION);
        switch (aggregate.name()) {
            case "sum" -> {
                return aggregate.type() == BIGINT ? (Object) sum.longValueExact() : sum;
            }
            case "avg" -> {
                return mean;
            }
            case "median", "percentile" -> {
                BigDecimal position = BigDecimal.valueOf(aggregate.name().equals("median") ? 0.5 : FRACTION)
                        .multiply(BigDecimal.valueOf(sorted.size() - 1L));
                BigDecimal low = sorted.get(position.intValue());
                BigDecimal high = sorted.get(Math.min(position.intValue() + 1, sorted.size() - 1));
                return low.add(high.subtract(low).multiply(position.remainder(BigDecimal.ONE)));
            }
            default -> {
                int freedom = sorted.size() - (aggregate.name().endsWith("_pop") ? 0 : 1);
                if (freedom == 0) {
                    return null;
                }
                BigDecimal variance = sorted.stream()
                        .map(value -> value.subtract(mean).pow(2))
                        .reduce(BigDecimal.ZERO, BigDecimal::add)
                        .divide(BigDecimal.valueOf(freedom), PRECISION);
                return aggregate.name().startsWith("stddev") ? variance.sqrt(MathContext.DECIMAL64) : variance;
            }
        }
    }

    @Test
    void aWholeSumFailsOnlyIfItsFinalValueDoesNotFit() {
        long most = Long.MAX_VALUE;
        assertThat(TestedAggregate.of("sum", BIGINT).over(List.of(most, most, most, -most, -most, -5L)))
                .isEqualTo(most - 5);
        assertThat(TestedAggregate.of("avg", BIGINT).over(List.of(most, most, most)))
                .isEqualTo(0x1p63);
        assertThatThrownBy(() -> TestedAggregate.of("sum", BIGINT).over(List.of(Long.MIN_VALUE, -1L)))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("sum(c0), which is -9223372036854775809");
    }

    @Test
    void lapsAndRoundingErrorsSurviveAMerge() {
        Map.<Type, List<Object>>of(
                        BIGINT,
                        List.of(Long.MAX_VALUE, 3L, -Long.MAX_VALUE, 4L),
                        DOUBLE,
                        List.of(1e100, 3.0, -1e100, 4.0))
                .forEach((type, values) -> {
                    TestedAggregate sum = TestedAggregate.of("sum", type);
                    Accumulator accumulator = sum.create();
                    sum.add(
                            accumulator,
                            new int[] {0, 0, 1, 1},
                            values.stream()
                                    .map(value -> new AggregatedRow(0, value))
                                    .toList(),
                            new Random(1));
                    accumulator.merge(1, accumulator, 0);
                    assertThat(((Number) accumulator.results(new int[] {1}).value(0)).doubleValue())
                            .isEqualTo(7);
                });
    }

    @Test
    void aRealSumNeitherDriftsNorOverflowsOnTheWay() {
        TestedAggregate sum = TestedAggregate.of("sum", DOUBLE);
        assertThat(sum.over(Collections.nCopies(100_000, 0.1))).isEqualTo(10_000.0);
        assertThat(sum.over(List.of(1e308, 1e308, 1.5, -1e308, -1e308))).isEqualTo(1.5);
        assertThat(TestedAggregate.of("avg", DOUBLE).over(List.of(1e308, 1e308)))
                .isEqualTo(1e308);
        assertThatThrownBy(() -> sum.over(List.of(1e308, 1e308))).hasMessageContaining("overflows a DOUBLE");
        assertThatThrownBy(() -> TestedAggregate.of("variance", DOUBLE).over(List.of(1e308, -1e308)))
                .hasMessageContaining("overflows a DOUBLE");
    }

    @Test
    void smallValuesSurviveAmongLargeOnesThatCancel() {
        var random = new Random(1);
        for (int round = 0; round < 50; round++) {
            var values = new ArrayList<Double>();
            for (int triple = 0; triple < 100; triple++) {
                double large = random.nextGaussian() * 1e12;
                values.addAll(List.of(large, -large, random.nextDouble()));
            }
            Collections.shuffle(values, random);
            double exact = total(values.stream().map(BigDecimal::new)).doubleValue();
            assertThat((Double) TestedAggregate.of("sum", DOUBLE).over(values))
                    .isBetween(Math.nextDown(exact), Math.nextUp(exact));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "sum, 1 Infinity 2, Infinity",
        "sum, -Infinity 1e308 1e308, -Infinity",
        "sum, Infinity -Infinity, NaN",
        "avg, 1 NaN, NaN",
        "max, 1 NaN Infinity, NaN",
        "min, NaN -1 -2, -2",
        "min, NaN, NaN",
        "max, -Infinity, -Infinity",
        "stddev, 1 Infinity 2, NaN",
        "var_pop, Infinity, NaN",
        "median, 1 2 NaN, 2",
        "median, Infinity Infinity, Infinity",
        "median, -1e308 1e308, 0",
        "median, -Infinity 1, -Infinity"
    })
    void infinitiesAndNaNComeOutRight(String name, String values, Double expected) {
        assertThat(TestedAggregate.of(name, DOUBLE)
                        .over(Arrays.stream(values.split(" "))
                                .map(Double::valueOf)
                                .toList()))
                .isEqualTo(expected);
    }

    @Test
    void aLineThroughPairsIsExactOrNullOrFails() {
        List<Double> xs = List.of(1.0, 2.0, 3.0);
        List<Double> flat = List.of(0.1, 0.1, 0.1);
        List<Double> huge = List.of(1e308, 0.0, -1e308);
        assertThat(TestedAggregate.of("corr", DOUBLE).over(List.of(7.0, 5.0, 3.0), xs))
                .isEqualTo(-1.0);
        assertThat(TestedAggregate.of("corr", DOUBLE).over(flat, xs)).isNull();
        assertThat((Double) TestedAggregate.of("corr", DOUBLE).over(List.of(1e100, 2e100, 4e100)))
                .isBetween(1 - 1e-15, 1.0);
        assertThat(TestedAggregate.of("regr_slope", DOUBLE).over(flat, xs)).isEqualTo(0.0);
        assertThat(TestedAggregate.of("regr_slope", DOUBLE).over(xs, flat)).isNull();
        assertThat(TestedAggregate.of("covar_pop", DOUBLE).over(xs, List.of(1.0, Double.NaN, 2.0)))
                .isEqualTo(Double.NaN);
        assertThatThrownBy(() -> TestedAggregate.of("regr_slope", DOUBLE).over(xs, huge))
                .hasMessageContaining("overflows a DOUBLE");
    }

    @TestFactory
    Stream<DynamicTest> clearedGroupsGiveBackWhatTheirRowsTook() {
        return forEverySignature((aggregate, random) -> {
            Accumulator accumulator = aggregate.create();
            accumulator.reserve(GROUPS);
            long empty = accumulator.footprint();
            aggregate.add(accumulator, random.ints(30, 0, GROUPS).toArray(), readings(aggregate, 30, random), random);
            accumulator.merge(0, accumulator, 1);
            IntStream.range(0, GROUPS).forEach(accumulator::clear);
            assertThat(accumulator.footprint()).isPositive().isEqualTo(empty);
        });
    }

    @Test
    void aPercentileNeedsAConstantFraction() {
        AggregateFunction percentile = FunctionCallHarness.named(AggregateFunction.class, "percentile");
        Expression value = FunctionCallHarness.column(0, DOUBLE);
        for (Object fraction : List.of(95.0, -0.1, Double.NaN, DOUBLE, value)) {
            assertThat(percentile.objection(List.of(value, FunctionCallHarness.term(fraction))))
                    .isPresent();
        }
        assertThat(percentile.objection(List.of(value, FunctionCallHarness.cast(1, DOUBLE))))
                .isEmpty();
    }
}
