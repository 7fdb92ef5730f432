package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Type;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** Holds DECIMALs of every width against the JDK's BigDecimal. */
class ExactDecimalTest {
    private static final int ROWS = 24;

    @TempDir
    Path folder;

    /** An expression of a and b, and its exact value, or null for NULL. */
    private record Formula(String sql, BiFunction<BigDecimal, BigDecimal, Object> value) {}

    private record Input(Type.Decimal a, Type.Decimal b, List<BigDecimal> as, List<BigDecimal> bs) {}

    @Test
    void expressionsAreExactOrFail() {
        SeededTrials.run(25, (seed, report) -> {
            var random = new Random(seed);
            Input input = write(random, report);
            var fitting = new ArrayList<Formula>();
            List<Formula> formulas = formulas(random, input);
            List<Type> types = run(input, select(formulas) + " WHERE ts < 0", seed)
                    .schema()
                    .types();
            for (int index = 0; index < formulas.size(); index++) {
                Formula formula = formulas.get(index);
                Type type = types.get(index);
                if (expected(formula, input, type).stream().allMatch(value -> fits(value, type))) {
                    fitting.add(formula);
                } else {
                    assertThatThrownBy(() -> run(input, select(List.of(formula)), seed), formula.sql)
                            .hasMessageContaining("overflows");
                }
            }
            Outcome outcome = run(input, select(fitting), seed);
            for (int index = 0; index < fitting.size(); index++) {
                assertThat(column(outcome, index))
                        .as(fitting.get(index).sql)
                        .isEqualTo(expected(
                                fitting.get(index),
                                input,
                                outcome.schema().types().get(index)));
            }
            int whole = input.a.precision() - input.a.scale() + input.b.precision() - input.b.scale();
            if (whole + input.a.scale() + input.b.scale() <= Type.Decimal.MAX_PRECISION) {
                assertThat(types.subList(0, 2).stream().map(type -> ((Type.Decimal) type).scale()))
                        .containsExactly(Math.max(input.a.scale(), input.b.scale()), input.a.scale() + input.b.scale());
            }
        });
    }

    @Test
    void aggregatesAreExactAsRowsComeAndGo() {
        SeededTrials.run(12, (seed, report) -> {
            Input input = write(new Random(~seed), report);
            String window = seed % 2 == 0 ? "[ROWS 5]" : "[ROWS 5 SLIDE 1]";
            var expected = new ArrayList<List<Object>>();
            for (int end = 1; end <= ROWS; end++) {
                List<BigDecimal> held = input.as.subList(Math.max(0, end - 5), end);
                BigDecimal sum = held.stream().reduce(BigDecimal::add).orElseThrow();
                expected.add(List.of(
                        sum,
                        quotient(sum, BigDecimal.valueOf(held.size())),
                        Collections.min(held),
                        Collections.max(held),
                        held.stream().distinct().count()));
            }
            String sql = "SELECT RSTREAM SUM(a), AVG(a), MIN(a), MAX_BY(a, a), COUNT(DISTINCT a) FROM s " + window;
            if (expected.stream().allMatch(row -> ((BigDecimal) row.get(0)).precision() <= 38)) {
                assertThat(run(input, sql, seed).rows()).isEqualTo(expected);
            } else {
                assertThatThrownBy(() -> run(input, sql, seed)).hasMessageContaining("overflows");
            }
        });
    }

    @Test
    void keysOfAnyTwoScalesMeetWhereTheyAreEqual() {
        SeededTrials.run(8, (seed, report) -> {
            Input input = write(new Random(seed), report);
            long pairs = input.as.stream()
                    .flatMap(a -> input.bs.stream().filter(b -> a.compareTo(b) == 0))
                    .count();

            assertThat(run(input, "SELECT COUNT(*) FROM s AS l JOIN s AS r ON l.a = r.b", seed)
                            .rows())
                    .containsExactly(List.of(pairs));
        });
    }

    private static List<Formula> formulas(Random random, Input input) {
        int places = random.nextInt(-4, input.a.scale() + 2);
        Type.Decimal other = type(random);
        BigDecimal constant = input.bs.get(0);
        return List.of(
                new Formula("a + b", BigDecimal::add),
                new Formula("a * b", BigDecimal::multiply),
                new Formula("a - b", BigDecimal::subtract),
                new Formula("a * (ts + 1 - ts)", (a, b) -> a),
                new Formula("7 - a", (a, b) -> BigDecimal.valueOf(7).subtract(a)),
                new Formula("a % b", (a, b) -> b.signum() == 0 ? null : a.remainder(b)),
                new Formula("a / b", (a, b) -> b.signum() == 0 ? null : quotient(a, b)),
                new Formula("-a", (a, b) -> a.negate()),
                new Formula("ABS(a)", (a, b) -> a.abs()),
                new Formula("a < b", (a, b) -> a.compareTo(b) < 0),
                new Formula("a = b", (a, b) -> a.compareTo(b) == 0),
                new Formula("a >= " + constant.toPlainString(), (a, b) -> a.compareTo(constant) >= 0),
                new Formula(
                        "b IN (0, " + constant.toPlainString() + ")",
                        (a, b) -> b.signum() == 0 || b.compareTo(constant) == 0),
                new Formula("IF(a > 1, a, NULL)", (a, b) -> a.compareTo(BigDecimal.ONE) > 0 ? a : null),
                new Formula("ROUND(a, " + places + ")", (a, b) -> a.setScale(places, RoundingMode.HALF_UP)),
                new Formula("TRUNC(a, ts - ts + " + places + ")", (a, b) -> a.setScale(places, RoundingMode.DOWN)),
                new Formula("FLOOR(a, " + places + ")", (a, b) -> a.setScale(places, RoundingMode.FLOOR)),
                new Formula("CEIL(a)", (a, b) -> a.setScale(0, RoundingMode.CEILING)),
                new Formula("CAST(a AS " + other + ")", (a, b) -> a),
                new Formula("CAST(a::STRING AS " + other + ")", (a, b) -> a),
                new Formula("CAST(a::DOUBLE AS " + other + ")", (a, b) -> BigDecimal.valueOf(a.doubleValue())),
                new Formula("a::DOUBLE", (a, b) -> a.doubleValue()),
                new Formula(
                        "TRY_CAST(a AS BIGINT)",
                        (a, b) -> Optional.of(
                                        a.setScale(0, RoundingMode.HALF_UP).toBigInteger())
                                .filter(whole -> whole.bitLength() < Long.SIZE)
                                .map(BigInteger::longValue)
                                .orElse(null)));
    }

    private static List<Object> expected(Formula formula, Input input, Type type) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> formula.value.apply(input.as.get(row), input.bs.get(row)))
                .map(value -> value instanceof BigDecimal number
                        ? number.setScale(((Type.Decimal) type).scale(), RoundingMode.HALF_UP)
                        : value)
                .toList();
    }

    private static boolean fits(Object value, Type type) {
        return !(value instanceof BigDecimal number) || number.precision() <= ((Type.Decimal) type).precision();
    }

    private static double quotient(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(divisor, new MathContext(100)).doubleValue();
    }

    private static String select(List<Formula> formulas) {
        return formulas.stream().map(Formula::sql).collect(Collectors.joining(", ", "SELECT ", " FROM s"));
    }

    private static List<Object> column(Outcome outcome, int index) {
        return outcome.rows().stream().map(row -> row.get(index)).toList();
    }

    private Outcome run(Input input, String select, long seed) {
        String script = "CREATE STREAM s (ts BIGINT, a %s, b %s) ORDER BY ts WITH (path = 's.csv');%s"
                .formatted(input.a, input.b, select);
        return StockWorkbench.STOCK.run(
                StockWorkbench.script(script, folder), Map.of("batch_size", seed % 3 == 0 ? "1" : "100"));
    }

    private Input write(Random random, StringBuilder report) {
        Type.Decimal a = type(random);
        Type.Decimal b = type(random);
        var input = new Input(a, b, values(a, random), values(b, random));
        String csv = IntStream.range(0, ROWS)
                .mapToObj(row -> row + "," + input.as.get(row).toPlainString() + ","
                        + input.bs.get(row).toPlainString())
                .collect(Collectors.joining("\n", "ts,a,b\n", "\n"));
        StockWorkbench.write(folder.resolve("s.csv"), csv);
        report.append(input);
        return input;
    }

    private static Type.Decimal type(Random random) {
        int precision = new int[] {random.nextInt(1, 10), random.nextInt(1, 39), 18, 19, 38}[random.nextInt(5)];
        return Type.decimal(precision, random.nextInt(precision + 1));
    }

    /** Of any number of digits up to some, with many halves, nines and powers of two. */
    private static List<BigDecimal> values(Type.Decimal type, Random random) {
        int most = random.nextBoolean() ? type.precision() : random.nextInt(type.precision()) + 1;
        return Stream.generate(() -> {
                    BigInteger power = BigInteger.TEN.pow(random.nextInt(most));
                    BigInteger unscaled = switch (random.nextInt(6)) {
                        case 0 -> power.multiply(BigInteger.valueOf(5L * random.nextInt(2)));
                        case 1 -> power.multiply(BigInteger.TEN).subtract(BigInteger.ONE);
                        case 2 ->
                            BigInteger.ONE.shiftLeft(random.nextInt(31, 33) * random.nextInt(4) + random.nextInt(2));
                        case 3 -> BigInteger.TEN.pow(type.scale());
                        default -> new BigInteger(130, random).mod(power.multiply(BigInteger.TEN));
                    };
                    var size = new BigDecimal(unscaled.mod(BigInteger.TEN.pow(type.precision())), type.scale());
                    return random.nextBoolean() ? size : size.negate();
                })
                .limit(ROWS)
                .toList();
    }
}
