package weir.functions.operator;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.INTERVAL;
import static weir.api.data.Type.STRING;
import static weir.api.data.Type.TIMESTAMP;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.api.time.Intervals;
import weir.functions.bytes.BytesTextFunctions;
import weir.functions.decimal.DecimalRounding;
import weir.functions.decimal.DecimalToDouble;
import weir.functions.decimal.UnscaledValues;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.functions.time.TimeParseAndFormatFunctions;
import weir.functions.time.TimestampRangeLimits;

/** CAST and TRY_CAST. As a BIGINT, a TIMESTAMP counts milliseconds since 1970, and an INTERVAL milliseconds. */
public final class CastFunction {
    private static final Pattern WHOLE = Pattern.compile("[-+]?\\d++");
    private static final Pattern REAL = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

    private static final int LONGEST_DECIMAL = 1000;

    private CastFunction() {}

    public static List<StockScalarFunction> definitions() {
        var signatures = new ArrayList<Signature>();
        for (Type target : Type.values()) {
            Stream.of(Type.values())
                    .filter(source -> isPossible(source, target))
                    .forEach(source -> signatures.add(Signature.of(target, source)));
        }
        return List.of(
                StockScalarFunction.of(
                                "cast", "A value as another type.", List.copyOf(signatures), CastFunction::compile)
                        .orFor(CastFunction::signaturesFor),
                StockScalarFunction.of(
                                "try_cast",
                                "A value as another type, or NULL if it is none.",
                                List.copyOf(signatures),
                                CastFunction::compileOrNull)
                        .orFor(CastFunction::signaturesFor),
                isDecimal());
    }

    /** The test that lets CASE keep other text from a cast. */
    private static StockScalarFunction isDecimal() {
        return StockScalarFunction.byRow(
                "is_decimal",
                "Whether a text is a finite number that can be cast to DOUBLE.",
                List.of(Signature.of(BOOLEAN, STRING)),
                (row, results) -> {
                    String text = row.getString(0).strip();
                    results.addBoolean(REAL.matcher(text).matches() && Double.isFinite(Double.parseDouble(text)));
                });
    }

    /** The second argument shows the wanted type. */
    private static List<Signature> signaturesFor(List<Expression> given) {
        return given.size() == 2 && isPossible(given.get(0).type(), given.get(1).type())
                ? List.of(Signature.of(given.get(1).type(), given.get(0).type()))
                : List.of();
    }

    private static boolean isPossible(Type source, Type target) {
        return source == target
                || switch (target.kind()) {
                    case STRING -> true;
                    case BOOLEAN, TIMESTAMP, INTERVAL -> source == BIGINT || source == STRING;
                    case DOUBLE, DECIMAL -> source.isNumber() || source == BOOLEAN || source == STRING;
                    case BIGINT -> source.isBasic() || source == INTERVAL || source instanceof Type.Decimal;
                    case BYTES -> source == STRING;
                    case ARRAY, ROW, MAP ->
                        source == STRING
                                || (TypeCoercion.areAlike(source, target)
                                        && IntStream.range(
                                                        0,
                                                        TypeCoercion.partsOf(source)
                                                                .size())
                                                .allMatch(part -> isPossible(
                                                        TypeCoercion.partsOf(source)
                                                                .get(part),
                                                        TypeCoercion.partsOf(target)
                                                                .get(part))));
                };
    }

    /** A failure of the argument itself stays one. */
    private static Evaluator compileOrNull(FunctionCallSite site) {
        Evaluator cast = ofFirstColumn(site.type(0), site.call().type(), site);
        return rows -> {
            Batch values = rows.with(List.of(site.arguments().get(0).evaluate(rows)));
            try {
                return cast.evaluate(values);
            } catch (RunException ofSomeRow) {
                var results = new ColumnBuilder(site.call().type(), rows.size());
                for (int row = 0; row < rows.size(); row++) {
                    try {
                        results.add(cast.evaluate(values.slice(row, row + 1)), 0);
                    } catch (RunException noValue) {
                        results.addNull();
                    }
                }
                return results.build();
            }
        };
    }

    private static Evaluator ofFirstColumn(Type source, Type target, FunctionCallSite outer) {
        var call = new Expression.Call("cast", List.of(new Expression.Reference("the element", source)), target);
        return compile(new FunctionCallSite(call, List.of(rows -> rows.column(0)), outer.surroundings()));
    }

    private static Evaluator compile(FunctionCallSite site) {
        Type source = site.type(0);
        Type target = site.call().type();
        if (source == target) {
            return site.arguments().get(0);
        }
        if (source == BIGINT && target == DOUBLE) {
            return rows -> widen((LongColumn) site.arguments().get(0).evaluate(rows));
        }
        if (source == STRING && target.isNested()) {
            return JsonToNestedCast.compile(site, (from, to) -> ofFirstColumn(from, to, site));
        }
        if (source == Type.BYTES || target == Type.BYTES) {
            return site.byRow((row, results) -> results.addValue(
                    source == STRING ? BytesTextFunctions.fromText(row) : BytesTextFunctions.toText(row)));
        }
        if (target.isNested()) {
            return site.byFirstArgument(NestedCast.of(source, target, (from, to) -> ofFirstColumn(from, to, site)));
        }
        if (source instanceof Type.Decimal && target == DOUBLE) {
            return site.byFirstArgument(DecimalToDouble::of);
        }
        if (source == DOUBLE && target instanceof Type.Decimal decimal) {
            return site.byRow(DecimalRounding.ofDoubles(decimal));
        }
        if (source.isNumber() && source != DOUBLE && target.isNumber()) {
            return site.byColumn((operands, size) ->
                    DecimalRounding.round(site, operands, size, UnscaledValues.scaleOf(target), RoundingMode.HALF_UP));
        }
        return site.byRowGuessing(warnings -> switch (target.kind()) {
            case BOOLEAN ->
                (row, results) -> results.addBoolean(source == STRING ? readBoolean(row) : row.getLong(0) != 0);
            case BIGINT -> (row, results) -> results.addLong(toLong(row));
            case DOUBLE ->
                (row, results) -> results.addDouble(source == STRING ? readDouble(row) : (double) toLong(row));
            case STRING -> (row, results) -> results.addString(row.spell(0));
            case TIMESTAMP ->
                (row, results) -> results.addLong(
                        source == STRING
                                ? TimeParseAndFormatFunctions.readIso(row, site.zone(), warnings)
                                : TimestampRangeLimits.checked(row.getLong(0), row));
            case INTERVAL -> (row, results) -> results.addLong(source == STRING ? readInterval(row) : row.getLong(0));
            default ->
                (row, results) -> DecimalRounding.add(
                        source == STRING ? readDecimal(row) : BigDecimal.valueOf(toLong(row)),
                        (Type.Decimal) target,
                        row,
                        results);
        });
    }

    private static Column widen(LongColumn wholes) {
        var reals = new double[wholes.size()];
        for (int row = 0; row < reals.length; row++) {
            reals[row] = (double) wholes.get(row);
        }
        return new DoubleColumn(reals, wholes.nulls());
    }

    private static long toLong(ArgumentCursor row) {
        return switch (row.type(0).kind()) {
            case BOOLEAN -> row.getBoolean(0) ? 1 : 0;
            case DOUBLE -> round(row);
            case STRING -> readLong(row);
            default -> row.getLong(0);
        };
    }

    private static long round(ArgumentCursor row) {
        double rounded = Math.rint(row.getDouble(0));
        if (rounded >= -0x1p63 && rounded < 0x1p63) {
            return (long) rounded;
        }
        throw row.failure("no BIGINT holds this number; keep it as a DOUBLE");
    }

    private static long readLong(ArgumentCursor row) {
        String text = row.getString(0).strip();
        if (!WHOLE.matcher(text).matches()) {
            throw row.failure(
                    "the text is no whole number; cast a fraction to DOUBLE first, and pass over other text with CASE");
        }
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException tooLarge) {
            throw row.failure("no BIGINT holds this number; cast it to DOUBLE");
        }
    }

    private static double readDouble(ArgumentCursor row) {
        String text = row.getString(0).strip();
        if (REAL.matcher(text).matches()) {
            double number = Double.parseDouble(text);
            if (Double.isInfinite(number)) {
                throw row.failure("no DOUBLE holds this number; keep it as a STRING");
            }
            return number;
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default ->
                throw row.failure(
                        "the text is no number like 12.5 or 1e-3; pass over such text with CASE WHEN IS_DECIMAL(...)");
        };
    }

    private static BigDecimal readDecimal(ArgumentCursor row) {
        String text = row.getString(0).strip();
        // Parsing takes quadratic time, and an exponent must fit an int.
        if (text.length() > LONGEST_DECIMAL || !REAL.matcher(text).matches() || text.matches(".*[eE].{10,}")) {
            throw row.failure("the text is no number like 12.5; TRY_CAST gives NULL for such text");
        }
        return new BigDecimal(text);
    }

    private static long readInterval(ArgumentCursor row) {
        return Intervals.parse(row.getString(0))
                .orElseThrow(
                        () -> row.failure(
                                "the text is no fixed length like '01:30:00' or '2 days 5 minutes'; TRY_CAST gives NULL for such text"));
    }

    private static boolean readBoolean(ArgumentCursor row) {
        return switch (row.getString(0).strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> true;
            case "false", "f", "no", "n", "off", "0" -> false;
            default -> throw row.failure("the text is none of true, false, t, f, yes, no, y, n, on, off, 1 and 0");
        };
    }
}
