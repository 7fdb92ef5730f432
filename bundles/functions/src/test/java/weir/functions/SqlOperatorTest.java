package weir.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.STRING;
import static weir.api.data.Type.TIMESTAMP;
import static weir.functions.FunctionCallHarness.call;
import static weir.functions.FunctionCallHarness.cast;
import static weir.functions.FunctionCallHarness.column;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.ScalarFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;

class SqlOperatorTest {
    private final FunctionCallHarness calls = new FunctionCallHarness("Europe/Berlin");

    @Test
    void wholeArithmeticIsExactOrFails() {
        Map<String, BinaryOperator<BigInteger>> oracles = Map.of(
                "+",
                BigInteger::add,
                "-",
                BigInteger::subtract,
                "*",
                BigInteger::multiply,
                "%",
                (left, right) -> right.signum() == 0 ? null : left.remainder(right));
        oracles.forEach((symbol, oracle) -> {
            for (Object left : EdgeCaseValues.of(BIGINT)) {
                for (Object right : EdgeCaseValues.of(BIGINT)) {
                    BigInteger exact = oracle.apply(BigInteger.valueOf((Long) left), BigInteger.valueOf((Long) right));
                    if (exact != null && exact.bitLength() > 63) {
                        calls.fails(call(symbol, left, right), "overflows a BIGINT");
                    } else {
                        assertThat(calls.value(symbol, left, right))
                                .isEqualTo(exact == null ? null : exact.longValue());
                    }
                }
            }
        });
        calls.fails(call("negate", Long.MIN_VALUE), "overflows a BIGINT");
        assertThat(calls.value("negate", 5)).isEqualTo(-5L);
    }

    @Test
    void anOverflowQuotesTheExpressionAndTheValues() {
        assertThatThrownBy(() ->
                        calls.run(call("*", column(0, BIGINT), 2), Column.of(BIGINT, List.of(1L, Long.MAX_VALUE))))
                .hasMessage(
                        "cannot compute (c0 * 2) where c0 is 9223372036854775807: the result overflows a BIGINT; cast to DOUBLE first");
    }

    @Test
    void realArithmeticFailsOnlyWhereFiniteNumbersOverflow() {
        calls.fails(call("+", 1e308, 1e308), "overflows a DOUBLE");
        calls.fails(call("-", -1e308, 1e308), "overflows a DOUBLE");
        calls.fails(call("*", 1e200, 1e200), "overflows a DOUBLE");
        calls.fails(call("/", 1e200, 1e-200), "overflows a DOUBLE");
        assertThat(calls.value("+", Double.POSITIVE_INFINITY, 1.0)).isEqualTo(Double.POSITIVE_INFINITY);
        assertThat(calls.value("*", Double.POSITIVE_INFINITY, 0.0)).isEqualTo(Double.NaN);
        assertThat(calls.value("/", 7.0, 2.0)).isEqualTo(3.5);
        assertThat(calls.value("%", -7.5, 2.0)).isEqualTo(-1.5);
        for (Object dividend : EdgeCaseValues.of(DOUBLE)) {
            assertThat(calls.value("/", dividend, -0.0)).isNull();
            assertThat(calls.value("%", dividend, 0.0)).isNull();
        }
    }

    @Test
    void comparisonsFollowTheExactOrder() {
        Map<String, IntPredicate> oracles = Map.of(
                "=",
                order -> order == 0,
                "<>",
                order -> order != 0,
                "<",
                order -> order < 0,
                "<=",
                order -> order <= 0,
                ">",
                order -> order > 0,
                ">=",
                order -> order >= 0,
                "is_distinct",
                order -> order != 0);
        oracles.forEach((symbol, oracle) -> {
            for (Signature signature :
                    FunctionCallHarness.named(ScalarFunction.class, symbol).signatures()) {
                List<Type> types = signature.parameters();
                for (Object left : EdgeCaseValues.of(types.get(0))) {
                    for (Object right : EdgeCaseValues.of(types.get(1))) {
                        var comparison = call(
                                symbol,
                                new Expression.Literal(left, types.get(0)),
                                new Expression.Literal(right, types.get(1)));
                        assertThat(calls.value(comparison))
                                .as("%s", comparison)
                                .isEqualTo(oracle.test(order(left, right)));
                    }
                }
            }
        });
    }

    private static int order(Object left, Object right) {
        return left instanceof Number
                ? exact(left).compareTo(exact(right))
                : left.toString().compareTo(right.toString());
    }

    private static BigDecimal exact(Object number) {
        return switch (number.toString()) {
            case "NaN" -> new BigDecimal("1e500");
            case "Infinity" -> new BigDecimal("1e400");
            case "-Infinity" -> new BigDecimal("-1e400");
            default -> number instanceof Double real ? new BigDecimal(real) : new BigDecimal((Long) number);
        };
    }

    @Test
    void andIsTheLeastAndOrTheGreatestOfFalseNullAndTrue() {
        List<Object> terms = List.of(false, BOOLEAN, true);
        List<Object> values = Arrays.asList(false, null, true);
        for (int digits = 0; digits < 27; digits++) {
            int[] ranks = {digits % 3, digits / 3 % 3, digits / 9};
            Object[] arguments = Arrays.stream(ranks).mapToObj(terms::get).toArray();
            assertThat(calls.value("and", arguments))
                    .isEqualTo(values.get(Arrays.stream(ranks).min().orElseThrow()));
            assertThat(calls.value("or", arguments))
                    .isEqualTo(values.get(Arrays.stream(ranks).max().orElseThrow()));
            assertThat(calls.value("not", arguments[0])).isEqualTo(values.get(2 - ranks[0]));
        }
    }

    @Test
    void nullFollowsSql() {
        assertThat(calls.value("=", BIGINT, BIGINT)).isNull();
        assertThat(calls.value("is_null", STRING)).isEqualTo(true);
        assertThat(calls.value("is_null", "")).isEqualTo(false);
        assertThat(calls.value("is_distinct", BIGINT, BIGINT)).isEqualTo(false);
        assertThat(calls.value("is_distinct", BIGINT, 0)).isEqualTo(true);
        assertThat(calls.value("in", 1, 2, BIGINT)).isNull();
        assertThat(calls.value("in", 1, BIGINT, 1)).isEqualTo(true);
        assertThat(calls.value("in", "a", "b", "c")).isEqualTo(false);
        assertThat(calls.value("in", -0.0, 0.0)).isEqualTo(true);
        assertThat(calls.value("if", BOOLEAN, 1, 2)).isEqualTo(2L);
        assertThat(calls.value("coalesce", STRING, "b", "c")).isEqualTo("b");
        assertThat(calls.value("nullif", 1, 1)).isNull();
        assertThat(calls.value("nullif", 1, BIGINT)).isEqualTo(1L);
        assertThat(calls.value("greatest", BIGINT, 1, 3, BIGINT, 2)).isEqualTo(3L);
        assertThat(calls.value("least", Double.NaN, DOUBLE, 4.0)).isEqualTo(4.0);
    }

    @Test
    void aLongListIsLookedUp() {
        Object[] arguments = Stream.concat(
                        Stream.of(column(0, BIGINT)), IntStream.range(0, 1000).mapToObj(index -> index * 3))
                .toArray();
        List<Long> values = LongStream.range(-10, 3010).boxed().toList();

        assertThat(calls.run(call("in", arguments), Column.of(BIGINT, values)))
                .isEqualTo(values.stream()
                        .map(value -> value >= 0 && value < 3000 && value % 3 == 0)
                        .toList());
    }

    @Test
    void anArgumentThatARowDoesNotNeedCannotFailIt() {
        Column texts = Column.of(STRING, List.of("x", "4", "x", "0"));
        Expression bad = call("=", column(0, STRING), "x");
        Expression number = cast(column(0, STRING), BIGINT);

        assertThat(calls.run(call("if", bad, -1, number), texts)).containsExactly(-1L, 4L, -1L, 0L);
        assertThat(calls.run(call("coalesce", call("if", bad, -1, BIGINT), number), texts))
                .containsExactly(-1L, 4L, -1L, 0L);
        assertThat(calls.run(call("or", bad, call(">", number, 1)), texts)).containsExactly(true, true, true, false);
        assertThat(calls.run(call("and", call("not", bad), call(">", number, 1)), texts))
                .containsExactly(false, true, false, false);
        assertThatThrownBy(() -> calls.run(call("if", bad, number, -1), texts)).hasMessageContaining("'x'");
    }

    @Test
    void nestedChoicesRetryOnceEach() {
        Expression nested = cast(column(0, STRING), BIGINT);
        for (int depth = 0; depth < 20; depth++) {
            nested = call("if", call("=", column(0, STRING), "skip"), 0, nested);
        }
        Expression whole = nested;

        assertThatThrownBy(() -> calls.run(whole, Column.of(STRING, List.of("skip", "x"))))
                .hasMessageContaining("'x'");
        assertThat(calls.evaluations.get("cast")).isLessThanOrEqualTo(21);
    }

    @Test
    void castsRoundToEvenAndCheckTheirRange() {
        assertThat(Stream.of(0.5, 1.5, 2.5, -2.5, 2.6, -0x1p63).map(real -> calls.value(cast(real, BIGINT))))
                .containsExactly(0L, 2L, 2L, -2L, 3L, Long.MIN_VALUE);
        calls.fails(cast(0x1p63, BIGINT), "no BIGINT");
        calls.fails(cast(Double.NaN, BIGINT), "no BIGINT");
        calls.fails(cast(Long.MAX_VALUE, TIMESTAMP), "too far");
        assertThat(calls.value(cast(true, DOUBLE))).isEqualTo(1.0);
        assertThat(calls.value(cast(-3, BOOLEAN))).isEqualTo(true);
    }

    @Test
    void textIsReadStrictly() {
        assertThat(calls.value(cast(" +12 ", BIGINT))).isEqualTo(12L);
        assertThat(calls.value(cast("-.5e1", DOUBLE))).isEqualTo(-5.0);
        assertThat(calls.value(cast("Off", BOOLEAN))).isEqualTo(false);
        for (String text : List.of("", "1.5", "١٢", "9223372036854775808", "1 2")) {
            calls.fails(cast(text, BIGINT), "'" + text + "'");
        }
        for (String text : List.of("", "1d", "0x1p3", "1e999", "1,5", ".")) {
            calls.fails(cast(text, DOUBLE), "'" + text + "'");
        }
        calls.fails(cast("maybe", BOOLEAN), "'maybe'");
        calls.fails(cast("2023-02-29", TIMESTAMP), "'2023-02-29'");
    }

    @Test
    void textFromAValueReadsBackAsThatValue() {
        assertThat(Stream.of(1.0, 0.25, 1e7, 1e15, -1.5e-7).map(real -> calls.value(cast(real, STRING))))
                .containsExactly("1", "0.25", "10000000", "1e+15", "-1.5e-07");
        assertThat(calls.value(cast(Instant.EPOCH, STRING))).isEqualTo("1970-01-01T01:00:00+01:00");
        var random = new Random(1);
        for (int round = 0; round < 500; round++) {
            double real = Double.longBitsToDouble(random.nextLong());
            assertThat(calls.value(cast(cast(real, STRING), DOUBLE))).isEqualTo(real);
        }
    }
}
