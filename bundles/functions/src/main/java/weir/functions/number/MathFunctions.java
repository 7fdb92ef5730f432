package weir.functions.number;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.DOUBLE;

import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.Signature;
import weir.functions.decimal.DecimalArithmetic;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.OverflowErrors;
import weir.functions.kernel.StockScalarFunction;

/** Signs, powers, logarithms and trigonometry. */
public final class MathFunctions {
    private static final Signature UNARY = Signature.of(DOUBLE, DOUBLE);
    private static final Signature BINARY = Signature.of(DOUBLE, DOUBLE, DOUBLE);
    private static final List<Signature> ANY_NUMBER = List.of(Signature.of(BIGINT, BIGINT), UNARY);

    private MathFunctions() {}

    public static List<StockScalarFunction> definitions() {
        var any = new Domain("a number", number -> true);
        var finite = new Domain("finite", Double::isFinite);
        var positive = new Domain("above 0", number -> number > 0);
        var withinOne = new Domain("from -1 to 1", number -> Math.abs(number) <= 1);
        StockScalarFunction power = StockScalarFunction.byRow(
                "power", "The first number raised to the second.", List.of(BINARY), MathFunctions::power);
        return List.of(
                StockScalarFunction.of(
                                "abs",
                                "The number without its sign.",
                                ANY_NUMBER,
                                site -> site.type(0) instanceof Type.Decimal
                                        ? site.byColumn((operands, size) ->
                                                DecimalArithmetic.negate(operands.get(0), size, true))
                                        : site.byRow(MathFunctions::abs))
                        .orFor(DecimalArithmetic::signaturesOfSign),
                StockScalarFunction.byRow(
                        "sign",
                        "-1, 0 or 1, as the number is negative, zero or positive.",
                        ANY_NUMBER,
                        MathFunctions::sign),
                StockScalarFunction.byRow(
                        "is_nan",
                        "Whether a number is NaN.",
                        List.of(Signature.of(BOOLEAN, DOUBLE)),
                        (row, results) -> results.addBoolean(Double.isNaN(row.getDouble(0)))),
                StockScalarFunction.byRow(
                        "is_finite",
                        "Whether a number is neither infinite nor NaN.",
                        List.of(Signature.of(BOOLEAN, DOUBLE)),
                        (row, results) -> results.addBoolean(Double.isFinite(row.getDouble(0)))),
                StockScalarFunction.byRow(
                        "pi",
                        "The ratio of a circle's circumference to its diameter.",
                        List.of(Signature.of(DOUBLE)),
                        (row, results) -> results.addDouble(Math.PI)),
                power,
                power.alias("pow"),
                unary("sqrt", "The square root.", new Domain("at least 0", number -> number >= 0), Math::sqrt),
                unary("cbrt", "The cube root.", any, Math::cbrt),
                unary("exp", "Euler's number raised to a power.", any, Math::exp),
                unary("ln", "The natural logarithm.", positive, Math::log),
                unary("log10", "The logarithm to base 10.", positive, Math::log10),
                unary("log2", "The logarithm to base 2.", positive, number -> logarithm(2, number)),
                StockScalarFunction.byRow(
                        "log",
                        "The logarithm to base 10, or to a base that is given first.",
                        List.of(UNARY, BINARY),
                        (row, results) -> results.addDouble(log(row, positive))),
                unary("sin", "The sine of an angle in radians.", finite, Math::sin),
                unary("cos", "The cosine of an angle in radians.", finite, Math::cos),
                unary("tan", "The tangent of an angle in radians.", finite, Math::tan),
                unary(
                        "cot",
                        "The cotangent of an angle in radians.",
                        new Domain("finite and not 0", angle -> Double.isFinite(angle) && angle != 0),
                        angle -> 1 / Math.tan(angle)),
                unary("sinh", "The hyperbolic sine.", any, Math::sinh),
                unary("cosh", "The hyperbolic cosine.", any, Math::cosh),
                unary("tanh", "The hyperbolic tangent.", any, Math::tanh),
                unary("asin", "The inverse sine, in radians.", withinOne, Math::asin),
                unary("acos", "The inverse cosine, in radians.", withinOne, Math::acos),
                unary("atan", "The inverse tangent, in radians.", any, Math::atan),
                StockScalarFunction.byRow(
                        "atan2",
                        "The angle of the point with a given y and x, in radians.",
                        List.of(BINARY),
                        (row, results) -> results.addDouble(Math.atan2(row.getDouble(0), row.getDouble(1)))),
                unary("degrees", "An angle in radians, as degrees.", any, Math::toDegrees),
                unary("radians", "An angle in degrees, as radians.", any, Math::toRadians));
    }

    private static StockScalarFunction unary(String name, String help, Domain domain, DoubleUnaryOperator function) {
        return StockScalarFunction.byRow(name, help, List.of(UNARY), (row, results) -> {
            double result = function.applyAsDouble(domain.read(row, 0));
            if (Double.isInfinite(result) && Double.isFinite(row.getDouble(0))) {
                throw row.failure(OverflowErrors.OF_DOUBLE);
            }
            results.addDouble(result);
        });
    }

    private static void abs(ArgumentCursor row, ColumnBuilder results) {
        if (row.type(0) == DOUBLE) {
            results.addDouble(Math.abs(row.getDouble(0)));
        } else if (row.getLong(0) == Long.MIN_VALUE) {
            throw row.failure(OverflowErrors.OF_BIGINT);
        } else {
            results.addLong(Math.abs(row.getLong(0)));
        }
    }

    private static void sign(ArgumentCursor row, ColumnBuilder results) {
        if (row.type(0) == DOUBLE) {
            results.addDouble(Math.signum(row.getDouble(0)) + 0.0);
        } else {
            results.addLong(Long.signum(row.getLong(0)));
        }
    }

    private static void power(ArgumentCursor row, ColumnBuilder results) {
        double base = row.getDouble(0);
        double exponent = row.getDouble(1);
        if (base == 0 && exponent < 0) {
            throw row.failure("zero has no negative power; pass over it with NULLIF");
        }
        if (base < 0 && Double.isFinite(exponent) && exponent != Math.rint(exponent)) {
            throw row.failure("a negative number has no fractional power; pass over it with CASE");
        }
        boolean staysOne = base == 1 || (base == -1 && Double.isInfinite(exponent));
        double result = staysOne ? 1 : Math.pow(base, exponent);
        if (Double.isInfinite(result) && Double.isFinite(base) && Double.isFinite(exponent)) {
            throw row.failure(OverflowErrors.OF_DOUBLE);
        }
        results.addDouble(result);
    }

    private static double log(ArgumentCursor row, Domain positive) {
        if (!row.has(1)) {
            return Math.log10(positive.read(row, 0));
        }
        if (row.getDouble(0) == 1) {
            throw row.failure("there is no logarithm to base 1; the base comes first");
        }
        return logarithm(positive.read(row, 0), positive.read(row, 1));
    }

    /** Exact for a whole power of the base, which a quotient of logarithms alone is not. */
    private static double logarithm(double base, double number) {
        double quotient = Math.log(number) / Math.log(base);
        double whole = Math.rint(quotient);
        return Math.abs(quotient - whole) < 1e-9 && Math.pow(base, whole) == number ? whole + 0.0 : quotient;
    }

    /** The numbers for which a function has a value, besides NaN. */
    private record Domain(String description, DoublePredicate members) {
        double read(ArgumentCursor row, int argument) {
            double number = row.getDouble(argument);
            if (!members.test(number) && !Double.isNaN(number)) {
                throw row.failure(
                        "the argument must be " + description + "; pass over other values with CASE or WHERE");
            }
            return number;
        }
    }
}
