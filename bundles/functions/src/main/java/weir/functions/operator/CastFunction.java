package weir.functions.operator;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.BOOLEAN;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.STRING;
import static weir.api.data.Type.TIMESTAMP;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.StockScalarFunction;
import weir.functions.time.TimeParseAndFormatFunctions;
import weir.functions.time.TimestampRangeLimits;

/** CAST. Between a TIMESTAMP and a BIGINT, the number counts milliseconds since 1970. */
public final class CastFunction {
    private static final Pattern WHOLE = Pattern.compile("[-+]?\\d++");
    private static final Pattern REAL = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

    private CastFunction() {}

    public static StockScalarFunction definition() {
        var signatures = new ArrayList<Signature>();
        for (Type target : Type.values()) {
            sources(target).forEach(source -> signatures.add(Signature.of(target, source)));
        }
        return StockScalarFunction.of(
                "cast", "A value as another type.", List.copyOf(signatures), CastFunction::compile);
    }

    /** The test that lets CASE keep other text from a cast. */
    public static StockScalarFunction isDecimal() {
        return StockScalarFunction.byRow(
                "is_decimal",
                "Whether a text is a finite number that can be cast to DOUBLE.",
                List.of(Signature.of(BOOLEAN, STRING)),
                (row, results) -> {
                    String text = row.getString(0).strip();
                    results.addBoolean(REAL.matcher(text).matches() && Double.isFinite(Double.parseDouble(text)));
                });
    }

    private static List<Type> sources(Type target) {
        return switch (target.kind()) {
            case BOOLEAN -> List.of(BOOLEAN, BIGINT, STRING);
            case DOUBLE -> List.of(DOUBLE, BIGINT, BOOLEAN, STRING);
            case TIMESTAMP -> List.of(TIMESTAMP, BIGINT, STRING);
            case BIGINT, STRING -> List.of(Type.values());
            default -> throw new IllegalArgumentException(target + " is not supported here");
        };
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
            default -> throw new IllegalArgumentException(target + " is not supported here");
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
            case BIGINT, TIMESTAMP -> row.getLong(0);
            case DOUBLE -> round(row);
            case STRING -> readLong(row);
            default -> throw new IllegalArgumentException(row.type(0) + " is not supported here");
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

    private static boolean readBoolean(ArgumentCursor row) {
        return switch (row.getString(0).strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> true;
            case "false", "f", "no", "n", "off", "0" -> false;
            default -> throw row.failure("the text is none of true, false, t, f, yes, no, y, n, on, off, 1 and 0");
        };
    }
}
