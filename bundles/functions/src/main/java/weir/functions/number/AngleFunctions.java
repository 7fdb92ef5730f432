package weir.functions.number;

import static weir.api.data.Type.DOUBLE;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import weir.api.data.ColumnBuilder;
import weir.api.function.Signature;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.RowAtATimeFunction;
import weir.functions.kernel.StockScalarFunction;

/** Trigonometry in degrees, which is exact at the angles where the answer is round, and the inverse hyperbolic functions. */
public enum AngleFunctions implements RowAtATimeFunction {
    SIND("The sine of an angle in degrees."),
    COSD("The cosine of an angle in degrees."),
    TAND("The tangent of an angle in degrees."),
    COTD("The cotangent of an angle in degrees."),
    ASIND("The inverse sine, in degrees."),
    ACOSD("The inverse cosine, in degrees."),
    ATAND("The inverse tangent, in degrees."),
    ATAN2D("The angle of the point with a given y and x, in degrees."),
    ASINH("The inverse hyperbolic sine."),
    ACOSH("The inverse hyperbolic cosine."),
    ATANH("The inverse hyperbolic tangent.");

    /** Beyond this, adding 1 to a square changes nothing, and the square may overflow. */
    private static final double LARGE = 0x1p28;

    private final String help;

    AngleFunctions(String help) {
        this.help = help;
    }

    public static List<StockScalarFunction> definitions() {
        var definitions = new ArrayList<StockScalarFunction>();
        for (AngleFunctions function : values()) {
            definitions.add(StockScalarFunction.byRow(
                    function.name().toLowerCase(Locale.ROOT),
                    function.help,
                    List.of(function == ATAN2D ? Signature.of(DOUBLE, DOUBLE, DOUBLE) : Signature.of(DOUBLE, DOUBLE)),
                    function));
        }
        return definitions;
    }

    @Override
    public void apply(ArgumentCursor row, ColumnBuilder results) {
        double x = row.getDouble(0);
        double result = switch (this) {
            case SIND -> sine(x);
            case COSD -> cosine(x);
            case TAND -> sine(x) / cosine(x) + 0.0;
            case COTD -> cosine(x) / sine(x) + 0.0;
            case ASIND -> Math.abs(x) == 0.5 ? 60 * x : Math.toDegrees(Math.asin(x));
            case ACOSD -> Math.abs(x) == 0.5 ? 90 - 60 * x : Math.toDegrees(Math.acos(x));
            case ATAND -> Math.toDegrees(Math.atan(x));
            case ATAN2D -> Math.toDegrees(Math.atan2(x, row.getDouble(1)));
            case ASINH -> Math.copySign(areaSine(Math.abs(x)), x);
            case ACOSH -> x < 1 ? Double.NaN : areaCosine(x);
            case ATANH -> (Math.log1p(x) - Math.log1p(-x)) / 2;
        };
        if (Double.isNaN(result) && !Double.isNaN(x) && this != ATAN2D) {
            throw row.failure("the function has no value there; pass over such arguments with CASE or WHERE");
        }
        results.addDouble(result);
    }

    private static double sine(double degrees) {
        double turned = Math.IEEEremainder(degrees, 360);
        double acute = Math.min(Math.abs(turned), 180 - Math.abs(turned));
        return Math.copySign(acute == 30 ? 0.5 : Math.sin(Math.toRadians(acute)), turned) + 0.0;
    }

    private static double cosine(double degrees) {
        return sine(90 - Math.abs(Math.IEEEremainder(degrees, 360)));
    }

    private static double areaSine(double x) {
        return x > LARGE ? Math.log(x) + Math.log(2) : Math.log1p(x + x * x / (1 + Math.sqrt(1 + x * x)));
    }

    private static double areaCosine(double x) {
        return x > LARGE ? Math.log(x) + Math.log(2) : Math.log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
    }
}
