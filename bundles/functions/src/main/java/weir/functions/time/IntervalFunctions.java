package weir.functions.time;

import static weir.api.data.Type.BIGINT;
import static weir.api.data.Type.DOUBLE;
import static weir.api.data.Type.INTERVAL;
import static weir.api.data.Type.STRING;
import static weir.api.data.Type.TIMESTAMP;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.ConstantArguments;
import weir.functions.kernel.FunctionCallSite;
import weir.functions.kernel.OverflowErrors;

/** Arithmetic on INTERVALs, which count elapsed milliseconds, and their parts. */
public final class IntervalFunctions {
    private static final Set<TimestampField> PARTS = Set.of(
            TimestampField.EPOCH,
            TimestampField.DAY,
            TimestampField.HOUR,
            TimestampField.MINUTE,
            TimestampField.SECOND,
            TimestampField.MILLISECOND);

    private IntervalFunctions() {}

    /** Those that an arithmetic operator has for times. */
    public static List<Signature> signatures(String operator, List<Expression> given) {
        List<Type> types = given.stream().map(Expression::type).toList();
        if (!types.contains(INTERVAL)) {
            return operator.equals("-") && types.contains(TIMESTAMP)
                    ? List.of(Signature.of(INTERVAL, TIMESTAMP, TIMESTAMP))
                    : List.of();
        }
        Signature lengths = Signature.of(INTERVAL, INTERVAL, INTERVAL);
        Signature shift = Signature.of(TIMESTAMP, TIMESTAMP, INTERVAL);
        return switch (operator) {
            case "+" -> List.of(lengths, shift, Signature.of(TIMESTAMP, INTERVAL, TIMESTAMP));
            case "-" -> List.of(lengths, shift);
            case "*" -> List.of(Signature.of(INTERVAL, INTERVAL, DOUBLE), Signature.of(INTERVAL, DOUBLE, INTERVAL));
            case "/" -> List.of(Signature.of(INTERVAL, INTERVAL, DOUBLE), Signature.of(DOUBLE, INTERVAL, INTERVAL));
            default -> List.of(lengths);
        };
    }

    public static void multiply(ArgumentCursor row, ColumnBuilder results) {
        int length = row.type(0) == INTERVAL ? 0 : 1;
        addLength((double) row.getLong(length) * row.getDouble(1 - length), row, results);
    }

    public static void divide(ArgumentCursor row, ColumnBuilder results) {
        double divisor = row.type(1) == INTERVAL ? (double) row.getLong(1) : row.getDouble(1);
        if (divisor == 0) {
            results.addNull();
        } else if (row.type(1) == INTERVAL) {
            results.addDouble((double) row.getLong(0) / divisor + 0.0);
        } else {
            addLength((double) row.getLong(0) / divisor, row, results);
        }
    }

    /** Those of EXTRACT. Only the seconds of EPOCH have a fraction. */
    static List<Signature> signaturesOfExtract(List<Expression> given) {
        if (given.size() != 2 || given.get(1).type() != INTERVAL) {
            return List.of();
        }
        boolean whole =
                partIn(given.get(0)).filter(TimestampField.EPOCH::equals).isEmpty();
        return List.of(Signature.of(whole ? BIGINT : DOUBLE, STRING, INTERVAL));
    }

    static Optional<String> objection(Expression part) {
        return partIn(part).filter(PARTS::contains).isPresent()
                ? Optional.empty()
                : Optional.of("the parts of an INTERVAL are epoch, day, hour, minute, second and millisecond");
    }

    static Evaluator extract(FunctionCallSite site) {
        TimestampField part = TimestampField.named(site.text(0)).orElseThrow();
        return site.byRow((row, results) -> {
            long millis = row.getLong(1);
            switch (part) {
                case EPOCH -> results.addDouble((double) millis / 1000);
                case DAY -> results.addLong(millis / ZonedCalendarArithmetic.DAY_MILLIS);
                case HOUR -> results.addLong(millis / 3_600_000 % 24);
                case MINUTE -> results.addLong(millis / 60_000 % 60);
                case SECOND -> results.addLong(millis / 1000 % 60);
                default -> results.addLong(millis % 60_000);
            }
        });
    }

    /** DATE_BIN: the start of the stretch of a length that holds a time, where one starts at the origin. */
    static void bin(ArgumentCursor row, ColumnBuilder results) {
        long length = row.getLong(0);
        if (length <= 0) {
            throw row.failure("the length must be above zero");
        }
        long elapsed =
                Math.floorMod(Math.floorMod(row.getLong(1), length) - Math.floorMod(row.getLong(2), length), length);
        results.addLong(TimestampRangeLimits.checked(row.getLong(1) - elapsed, row));
    }

    private static Optional<TimestampField> partIn(Expression part) {
        return ConstantArguments.valueOf(part).flatMap(word -> TimestampField.named(word.toString()));
    }

    private static void addLength(double millis, ArgumentCursor row, ColumnBuilder results) {
        if (Double.isNaN(millis) || Math.abs(millis) >= 0x1p63) {
            throw row.failure(OverflowErrors.of(INTERVAL));
        }
        results.addLong((long) Math.rint(millis));
    }
}
