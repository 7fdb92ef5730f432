package weir.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static weir.functions.FunctionCallHarness.call;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.data.Column;
import weir.api.data.Type;

class NumberFunctionsTest {
    private final FunctionCallHarness calls = new FunctionCallHarness("UTC");

    @Test
    void roundingAgreesWithDecimalArithmetic() {
        var random = new Random(1);
        List<BigDecimal> decimals = Stream.generate(() -> BigDecimal.valueOf(
                        random.nextLong() % (long) Math.pow(10, 1 + random.nextInt(15)) / 5 * 5, random.nextInt(9)))
                .limit(5_000)
                .toList();
        Column numbers = Column.of(
                Type.DOUBLE, decimals.stream().map(BigDecimal::doubleValue).toList());
        Map.of(
                        "round",
                        RoundingMode.HALF_UP,
                        "trunc",
                        RoundingMode.DOWN,
                        "floor",
                        RoundingMode.FLOOR,
                        "ceil",
                        RoundingMode.CEILING)
                .forEach((name, mode) -> IntStream.rangeClosed(-2, 13)
                        .forEach(places -> assertThat(calls.run(
                                        call(name, FunctionCallHarness.column(0, Type.DOUBLE), places), numbers))
                                .isEqualTo(decimals.stream()
                                        .map(decimal ->
                                                decimal.setScale(places, mode).doubleValue())
                                        .toList())));
    }

    @Test
    void roundingCopesWithExtremes() {
        assertThat(calls.value("round", 0.49999999999999994)).isEqualTo(0.0);
        assertThat(calls.value("round", 1e308, 5)).isEqualTo(1e308);
        assertThat(calls.value("round", 1.5, Long.MAX_VALUE)).isEqualTo(1.5);
        assertThat(calls.value("round", 1.5, Long.MIN_VALUE)).isEqualTo(0.0);
        assertThat(calls.value("round", -1250, -2)).isEqualTo(-1300L);
        calls.fails(call("round", Long.MAX_VALUE, -1), "overflows");
        calls.fails(call("round", Double.MAX_VALUE, -308), "overflows");
    }

    @ParameterizedTest
    @CsvSource({
        "abs, -2.5, 2.5",
        "sign, -2.5, -1",
        "sqrt, 6.25, 2.5",
        "exp, 1, 2.718281828459045",
        "ln, 2, 0.6931471805599453",
        "log, 1000, 3",
        "log10, 0.01, -2",
        "log2, 8, 3",
        "sin, 0.5235987755982988, 0.5",
        "cos, 1.0471975511965976, 0.5",
        "tan, 0.7853981633974483, 1",
        "asin, 0.5, 0.5235987755982988",
        "acos, 0.5, 1.0471975511965976",
        "atan, 1, 0.7853981633974483",
        "degrees, 3.141592653589793, 180",
        "radians, 90, 1.5707963267948966"
    })
    void aFunctionHasItsKnownValueAndKeepsNaN(String name, double argument, double expected) {
        assertThat((Double) calls.value(name, argument)).isCloseTo(expected, within(1e-15));
        assertThat(calls.value("is_nan", call(name, Double.NaN))).isEqualTo(true);
    }

    @Test
    void functionsOfTwoNumbersTakeThemInPostgresOrder() {
        assertThat(calls.value("log", 5.0, 125.0)).isEqualTo(3.0);
        assertThat(calls.value("power", -2.0, 3.0)).isEqualTo(-8.0);
        assertThat(calls.value("atan2", 0.0, -1.0)).isEqualTo(calls.value("pi"));
        assertThat(calls.value("mod", -7, 3)).isEqualTo(-1L);
    }

    @Test
    void aNumberWithoutAResultIsAnError() {
        calls.fails(call("sqrt", -1.0), "at least 0");
        calls.fails(call("ln", 0.0), "above 0");
        calls.fails(call("log", 1.0, 5.0), "base 1");
        calls.fails(call("acos", 1.01), "from -1 to 1");
        calls.fails(call("sin", Double.POSITIVE_INFINITY), "finite");
        calls.fails(call("exp", 710.0), "overflows");
        calls.fails(call("power", 10.0, 309.0), "overflows");
        calls.fails(call("power", 0.0, -1.0), "negative power");
        calls.fails(call("power", -8.0, 0.5), "fractional power");
        calls.fails(call("abs", Long.MIN_VALUE), "overflows");
    }
}
