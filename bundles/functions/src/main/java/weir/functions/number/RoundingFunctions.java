package weir.functions.number;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.decimal.DecimalRounding;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.OverflowErrors;
import weir.functions.kernel.StockScalarFunction;

/** Rounding to decimal places. A DOUBLE counts as the decimal that it prints as, so 2.675 rounds to 2.68. */
public enum RoundingFunctions {
    ROUND(RoundingMode.HALF_UP, "The nearest number with so many decimal places, halves away from zero."),
    TRUNC(RoundingMode.DOWN, "The number cut off after so many decimal places."),
    FLOOR(RoundingMode.FLOOR, "The number rounded down to so many decimal places."),
    CEIL(RoundingMode.CEILING, "The number rounded up to so many decimal places.");

    private static final double[] POWERS_OF_TEN = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};

    /** Every double has all its digits within this many places of the point. */
    private static final int MOST_PLACES = 400;

    private final RoundingMode mode;
    private final String help;

    RoundingFunctions(RoundingMode mode, String help) {
        this.mode = mode;
        this.help = help;
    }

    public static List<StockScalarFunction> definitions() {
        return List.of(
                ROUND.definition(),
                TRUNC.definition(),
                TRUNC.definition().alias("truncate"),
                FLOOR.definition(),
                CEIL.definition(),
                CEIL.definition().alias("ceiling"));
    }

    private StockScalarFunction definition() {
        List<Signature> signatures = List.of(
                Signature.of(BIGINT, BIGINT), Signature.of(DOUBLE, DOUBLE),
                Signature.of(BIGINT, BIGINT, BIGINT), Signature.of(DOUBLE, DOUBLE, BIGINT));
        return StockScalarFunction.of(name().toLowerCase(Locale.ROOT), help, signatures, this::compile)
                .orFor(RoundingFunctions::signaturesOfDecimal);
    }

    /** Where the places vary from row to row, the scale stays. */
    private static List<Signature> signaturesOfDecimal(List<Expression> given) {
        if (given.isEmpty() || !(given.get(0).type() instanceof Type.Decimal type)) {
            return List.of();
        }
        Type atPlaces =
                given.size() > 1 && ConstantArguments.valueOf(given.get(1)).orElse(null) instanceof Long places
                        ? DecimalRounding.typeAt(type, places)
                        : Type.decimal(Math.min(type.precision() + 1, Type.Decimal.MAX_PRECISION), type.scale());
        return List.of(Signature.of(DecimalRounding.typeAt(type, 0), type), Signature.of(atPlaces, type, BIGINT));
    }

    private Evaluator compile(FunctionCallSite site) {
        if (!(site.call().type() instanceof Type.Decimal type)) {
            return site.byRow(this::apply);
        }
        Object constant = site.arguments().size() == 1 ? 0L : site.constant(1).orElse(null);
        return constant instanceof Long places
                ? site.byColumn((operands, size) -> DecimalRounding.round(site, operands, size, places, mode))
                : site.byRow((row, results) ->
                        DecimalRounding.add(row.getExact(0).setScale(placesOf(row), mode), type, row, results));
    }

    private static int placesOf(ArgumentCursor row) {
        return row.has(1) ? (int) Math.max(-MOST_PLACES, Math.min(row.getLong(1), MOST_PLACES)) : 0;
    }

    private void apply(ArgumentCursor row, ColumnBuilder results) {
        int places = placesOf(row);
        if (row.type(0) == BIGINT) {
            try {
                long number = row.getLong(0);
                results.addLong(
                        places >= 0
                                ? number
                                : BigDecimal.valueOf(number)
                                        .setScale(places, mode)
                                        .longValueExact());
            } catch (ArithmeticException tooLarge) {
                throw row.failure(OverflowErrors.OF_BIGINT);
            }
            return;
        }
        double number = row.getDouble(0);
        double rounded = Double.isFinite(number) ? toPlaces(number, places) + 0.0 : number;
        if (Double.isInfinite(rounded) && Double.isFinite(number)) {
            throw row.failure(OverflowErrors.OF_DOUBLE);
        }
        results.addDouble(rounded);
    }

    private double toPlaces(double number, int places) {
        if (places == 0) {
            return toWhole(number);
        }
        if (places > 0 && places < POWERS_OF_TEN.length) {
            double scale = POWERS_OF_TEN[places];
            double scaled = number * scale;
            // Scaling errs by an ulp or two, which matters only next to a point where the result jumps.
            double doubt = 4 * Math.ulp(scaled);
            double whole = toWhole(scaled - doubt);
            if (whole == toWhole(scaled + doubt)) {
                return whole / scale;
            }
        }
        return BigDecimal.valueOf(number).setScale(places, mode).doubleValue();
    }

    private double toWhole(double number) {
        double size = Math.abs(number);
        return switch (this) {
            case ROUND -> Math.copySign(Math.floor(size) + (size - Math.floor(size) >= 0.5 ? 1 : 0), number);
            case TRUNC -> Math.copySign(Math.floor(size), number);
            case FLOOR -> Math.floor(number);
            case CEIL -> Math.ceil(number);
        };
    }
}
