package weir.api.function;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** The conversions that the binder makes unasked, and the types in which different values meet. */
public final class TypeCoercion {
    /** The cost of a conversion that needs a CAST. No sum of other costs reaches it. */
    public static final int IMPOSSIBLE = 1 << 20;

    private static final int TYPING = 1;
    private static final int WIDENING = 2;
    private static final int NARROWING = 3;
    private static final int PARSING = 8;

    private static final int DIGITS_OF_BIGINT = 19;
    private static final int FEWEST_PLACES_KEPT = 6;
    private static final int MOST_PLACES_KEPT = 18;

    private TypeCoercion() {}

    /** Widening costs more than typing a constant, so that NULL beside a BIGINT does not make both DOUBLEs. */
    public static int cost(Expression value, Type wanted) {
        if (value.type() == wanted) {
            return 0;
        }
        if (value instanceof Expression.Literal literal && literal.value() == null) {
            // Beside CAST(NULL AS BIGINT), it is the '7' that changes its type.
            return literal.type().isNumber() && (wanted == Type.STRING || wanted == Type.TIMESTAMP)
                    ? 2 * PARSING
                    : TYPING;
        }
        if (value instanceof Expression.Literal literal && literal.value() instanceof String text) {
            return wanted == Type.TIMESTAMP ? TYPING : spells(text.strip(), wanted) ? PARSING : IMPOSSIBLE;
        }
        if (isWrittenOut(value, wanted)) {
            List<Expression> parts = value.arguments();
            return IntStream.range(0, parts.size())
                    .map(part -> cost(parts.get(part), partOf(wanted, part)))
                    .reduce(TYPING, Math::max);
        }
        return cost(wanted instanceof Type.Decimal && isExact(value) ? asDecimal(value) : value.type(), wanted);
    }

    /** The type that all the values convert to unasked, with the fewest conversions. */
    public static Optional<Type> commonType(List<Expression> values) {
        ToLongFunction<Type> total =
                type -> values.stream().mapToLong(value -> cost(value, type)).sum();
        Stream<Type> candidates = values.stream().allMatch(value -> value.type().isBasic())
                ? values.stream().map(Expression::type).distinct()
                : Stream.of(widest(values));
        return candidates.filter(type -> total.applyAsLong(type) < IMPOSSIBLE).min(Comparator.comparingLong(total));
    }

    /** Whether it is a BIGINT or a DECIMAL. */
    public static boolean isExact(Expression value) {
        return value.type() == Type.BIGINT || value.type() instanceof Type.Decimal;
    }

    /** The least DECIMAL that holds an {@linkplain #isExact exact} value. */
    public static Type.Decimal asDecimal(Expression value) {
        return value instanceof Expression.Literal literal && literal.value() instanceof Long whole
                ? typeOf(BigDecimal.valueOf(whole))
                : asDecimal(value.type());
    }

    /** The DECIMAL with the digits of a number, which has at most 38, and no negative scale. */
    public static Type.Decimal typeOf(BigDecimal number) {
        return Type.decimal(Math.max(number.precision(), number.scale()), number.scale());
    }

    /** Whether an {@linkplain #isExact exact} constant is a value of a type, with no digit lost. */
    public static boolean holds(Type.Decimal type, Expression.Literal constant) {
        BigDecimal number = new BigDecimal(Objects.toString(constant.value(), "0")).stripTrailingZeros();
        return number.signum() == 0
                || (number.scale() <= type.scale() && number.precision() - number.scale() <= wholeDigits(type));
    }

    public static int wholeDigits(Type.Decimal type) {
        return type.precision() - type.scale();
    }

    /**
     * The DECIMAL with so many digits before and after the point. Beyond 38 it gives up places, but it keeps 6, and up to
     * 18 of those that an operand has.
     */
    public static Type.Decimal decimalWith(int wholeDigits, int scale, int scaleOfOperands) {
        int least = Math.max(FEWEST_PLACES_KEPT, Math.min(scaleOfOperands, MOST_PLACES_KEPT));
        int kept = Math.min(scale, Math.max(Type.Decimal.MAX_PRECISION - wholeDigits, least));
        return Type.decimal(Math.max(1, Math.min(wholeDigits + kept, Type.Decimal.MAX_PRECISION)), kept);
    }

    /** Whether every value of one type is a value of the other, or has a nearest DOUBLE, so that the cast cannot fail. */
    public static boolean widens(Type from, Type to) {
        return cost(from, to) <= WIDENING;
    }

    private static int cost(Type from, Type to) {
        if (from == to) {
            return 0;
        }
        if (to == Type.DOUBLE && from.isNumber()) {
            return WIDENING;
        }
        if (to instanceof Type.Decimal wanted && from.isNumber() && from != Type.DOUBLE) {
            Type.Decimal given = asDecimal(from);
            return wanted.scale() >= given.scale() && wholeDigits(wanted) >= wholeDigits(given) ? WIDENING : NARROWING;
        }
        return !areAlike(from, to)
                ? IMPOSSIBLE
                : IntStream.range(0, partsOf(from).size())
                        .map(part -> cost(partsOf(from).get(part), partsOf(to).get(part)))
                        .reduce(WIDENING, Math::max);
    }

    /** Whether both are nested, of one kind, and with as many {@linkplain #partsOf parts}. */
    public static boolean areAlike(Type one, Type other) {
        return one.isNested()
                && one.kind() == other.kind()
                && partsOf(one).size() == partsOf(other).size();
    }

    /** The types of a ROW's fields, of a MAP's keys and values, or of an ARRAY's elements. */
    public static List<Type> partsOf(Type nested) {
        return nested instanceof Type.ArrayOf array
                ? List.of(array.element())
                : (nested instanceof Type.MapOf map ? map.entry() : (Type.RowOf) nested)
                        .schema()
                        .types();
    }

    /** Whether a value is {@code ARRAY[...]} or {@code ROW(...)} and is alike with a type, so that its parts convert one by one. */
    public static boolean isWrittenOut(Expression value, Type wanted) {
        return value instanceof Expression.Call call
                && (call.function().equals("array") || call.function().equals("row"))
                && areAlike(value.type(), wanted);
    }

    /** The type of an array's elements, or of one field of a row. */
    public static Type partOf(Type nested, int part) {
        return partsOf(nested).get(nested instanceof Type.ArrayOf ? 0 : part);
    }

    /** Where types have nothing in common, that of a column goes first, and that of {@code ARRAY[]} or {@code ROW(NULL)} last. */
    private static int vagueness(Expression value) {
        if (!isWrittenOut(value, value.type())) {
            return value.type() == Type.STRING && value instanceof Expression.Literal ? 2 : 0;
        }
        return value.arguments().stream()
                .mapToInt(part -> Math.max(1, vagueness(part)))
                .max()
                .orElse(2);
    }

    /** Of values of which one is not basic. A quoted text and a bare NULL have no say. */
    private static Type widest(List<Expression> values) {
        return values.stream()
                .filter(value -> !(value instanceof Expression.Literal && value.type() == Type.STRING))
                .sorted(Comparator.comparingInt(TypeCoercion::vagueness))
                .map(value -> isExact(value) ? asDecimal(value) : value.type())
                .reduce(TypeCoercion::wider)
                .orElseThrow();
    }

    /** The first if the two have nothing in common. */
    private static Type wider(Type one, Type other) {
        if (one != other && one.isNumber() && other.isNumber()) {
            if (one == Type.DOUBLE || other == Type.DOUBLE) {
                return Type.DOUBLE;
            }
            int scale = Math.max(asDecimal(one).scale(), asDecimal(other).scale());
            return decimalWith(Math.max(wholeDigits(asDecimal(one)), wholeDigits(asDecimal(other))), scale, scale);
        }
        if (one == other || !areAlike(one, other)) {
            return one;
        }
        IntFunction<Type> part =
                index -> wider(partsOf(one).get(index), partsOf(other).get(index));
        if (one instanceof Type.RowOf row) {
            return Type.row(IntStream.range(0, row.schema().size())
                    .mapToObj(index -> new Field(row.schema().names().get(index), part.apply(index)))
                    .toList());
        }
        return one instanceof Type.MapOf ? Type.map(part.apply(0), part.apply(1)) : Type.array(part.apply(0));
    }

    private static Type.Decimal asDecimal(Type exact) {
        return exact instanceof Type.Decimal decimal ? decimal : Type.decimal(DIGITS_OF_BIGINT, 0);
    }

    /** Whether a quoted text may stand for a value of a type, as {@code '5'} does in PostgreSQL. */
    private static boolean spells(String text, Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> text.matches("(?i)true|false|t|f");
            case BIGINT -> text.matches("[-+]?\\d{1,18}");
            case DOUBLE -> text.matches("[-+]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30}|Infinity)|NaN");
            case INTERVAL -> text.matches("[-+]?\\d[\\d.]*+ ?[\\p{Alpha}:].*|-?P.+");
            default -> false;
        };
    }
}
