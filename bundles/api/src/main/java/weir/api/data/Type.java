package weir.api.data;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The type of a column. There is one instance of each type, so {@code ==} compares them. */
public sealed class Type {
    private static final Map<String, Type> INSTANCES = new ConcurrentHashMap<>();

    public static final Type BOOLEAN = simple(Kind.BOOLEAN);
    public static final Type BIGINT = simple(Kind.BIGINT);
    public static final Type DOUBLE = simple(Kind.DOUBLE);
    public static final Type STRING = simple(Kind.STRING);
    /** An instant, in milliseconds since 1970-01-01T00:00Z. */
    public static final Type TIMESTAMP = simple(Kind.TIMESTAMP);
    /** The difference of two instants, in milliseconds. */
    public static final Type INTERVAL = simple(Kind.INTERVAL);

    public static final Type BYTES = simple(Kind.BYTES);

    /** A type without its parameters, to switch on. Each names the class of its columns, and of its boxed values. */
    public enum Kind {
        /** {@link BooleanColumn}, Boolean. */
        BOOLEAN,
        /** {@link LongColumn}, Long. */
        BIGINT,
        /** {@link DoubleColumn}, Double. */
        DOUBLE,
        /** {@link StringColumn}, String. */
        STRING,
        /** {@link LongColumn}, Long. */
        TIMESTAMP,
        /** {@link LongColumn}, Long. */
        INTERVAL,
        /** {@link BytesColumn}, {@link Bytes}. */
        BYTES,
        /** {@link LongColumn} up to 18 digits and {@link WideDecimalColumn} beyond, BigDecimal of the type's scale. */
        DECIMAL,
        /** {@link ArrayColumn}, a List that may hold null. */
        ARRAY,
        /** {@link RowColumn}, a List of the fields' values. */
        ROW,
        /** {@link ArrayColumn} of entries, a Map in the order of the entries. */
        MAP
    }

    private final Kind kind;
    private final String name;
    private final boolean heldInLongs;

    private Type(Kind kind, String name, boolean heldInLongs) {
        this.kind = kind;
        this.name = name;
        this.heldInLongs = heldInLongs;
    }

    /** @throws IllegalArgumentException unless there are 1 to 38 digits, and the scale is from 0 to their number */
    public static Decimal decimal(int precision, int scale) {
        if (precision < 1 || precision > Decimal.MAX_PRECISION || scale < 0 || scale > precision) {
            throw new IllegalArgumentException("there is no DECIMAL(" + precision + ", " + scale + ")");
        }
        return (Decimal) intern(new Decimal(precision, scale));
    }

    public static ArrayOf array(Type element) {
        return (ArrayOf) intern(new ArrayOf(element));
    }

    /** @throws IllegalArgumentException if there is no field, or two have one name */
    public static RowOf row(List<Field> fields) {
        if (fields.isEmpty() || fields.stream().map(Field::name).distinct().count() < fields.size()) {
            throw new IllegalArgumentException("a ROW needs fields, each with a name of its own");
        }
        return (RowOf) intern(new RowOf(new Schema(fields)));
    }

    public static MapOf map(Type key, Type value) {
        return (MapOf) intern(new MapOf(key, value));
    }

    /** The five basic types, which every plug-in knows: BOOLEAN, BIGINT, DOUBLE, STRING and TIMESTAMP. */
    public static Type[] values() {
        return new Type[] {BOOLEAN, BIGINT, DOUBLE, STRING, TIMESTAMP};
    }

    /** The type that has this {@link #name()}. */
    public static Type valueOf(String name) {
        Type known = INSTANCES.get(name);
        return known != null ? known : TypeNameParser.parse(name);
    }

    public final Kind kind() {
        return kind;
    }

    /** The type as CQL spells it, such as {@code ARRAY<DECIMAL(10, 2)>}. It is what stored state holds. */
    public final String name() {
        return name;
    }

    /** The position of a basic type in {@link #values()}, and a larger number for any other. */
    @SuppressWarnings("EnumOrdinal") // A switch that was compiled when Type was an enum calls this.
    public final int ordinal() {
        return kind.ordinal();
    }

    /** Whether it is one of {@link #values()}. */
    public final boolean isBasic() {
        return kind.compareTo(Kind.TIMESTAMP) <= 0;
    }

    /** Whether it is BIGINT or DOUBLE, whose columns hold the numbers themselves. A DECIMAL's do not. */
    public final boolean isNumeric() {
        return this == BIGINT || this == DOUBLE;
    }

    /** Whether it is BIGINT, DOUBLE or DECIMAL, and so can be cast to a DOUBLE. */
    public final boolean isNumber() {
        return isNumeric() || kind == Kind.DECIMAL;
    }

    /** Whether it is an ARRAY, a ROW or a MAP. */
    public final boolean isNested() {
        return kind == Kind.ARRAY || kind == Kind.ROW || kind == Kind.MAP;
    }

    /** Whether its columns are {@link LongColumn}s. */
    public final boolean isHeldInLongs() {
        return heldInLongs;
    }

    @Override
    public final String toString() {
        return name;
    }

    private static Type simple(Kind kind) {
        return intern(
                new Type(kind, kind.name(), kind == Kind.BIGINT || kind == Kind.TIMESTAMP || kind == Kind.INTERVAL));
    }

    private static Type intern(Type type) {
        Type known = INSTANCES.putIfAbsent(type.name, type);
        return known == null ? type : known;
    }

    /** An exact number. Its columns hold it unscaled: 12.30 in a DECIMAL(5, 2) is 1230. */
    public static final class Decimal extends Type {
        public static final int MAX_PRECISION = 38;
        /** The most digits that a long always holds. */
        public static final int LONG_PRECISION = 18;

        private final int precision;
        private final int scale;

        private Decimal(int precision, int scale) {
            super(Kind.DECIMAL, "DECIMAL(" + precision + ", " + scale + ")", precision <= LONG_PRECISION);
            this.precision = precision;
            this.scale = scale;
        }

        public int precision() {
            return precision;
        }

        public int scale() {
            return scale;
        }

        /**
         * The same number at this scale.
         *
         * @throws ArithmeticException if it would lose a digit, before the point or after it
         */
        public BigDecimal exactly(BigDecimal number) {
            if (number.signum() == 0) {
                return BigDecimal.valueOf(0, scale);
            }
            // Checked first, since rescaling 1e999999999 would take all memory.
            long wholeDigits = (long) number.precision() - number.scale();
            if (wholeDigits > precision - scale || wholeDigits <= -scale) {
                throw new ArithmeticException(number + " does not fit " + this);
            }
            return number.setScale(scale, RoundingMode.UNNECESSARY);
        }
    }

    /** {@code ARRAY<element>}. */
    public static final class ArrayOf extends Type {
        private final Type element;

        private ArrayOf(Type element) {
            super(Kind.ARRAY, "ARRAY<" + element + ">", false);
            this.element = element;
        }

        public Type element() {
            return element;
        }
    }

    /** {@code ROW<name type, ...>}. */
    public static final class RowOf extends Type {
        private final Schema schema;

        private RowOf(Schema schema) {
            super(
                    Kind.ROW,
                    schema.fields().stream()
                            .map(field -> TypeNameParser.quoted(field.name()) + " " + field.type())
                            .collect(Collectors.joining(", ", "ROW<", ">")),
                    false);
            this.schema = schema;
        }

        public Schema schema() {
            return schema;
        }
    }

    /** {@code MAP<key, value>}. The keys of a map differ from each other, and none is NULL. */
    public static final class MapOf extends Type {
        private final Type key;
        private final Type value;
        private final RowOf entry;

        private MapOf(Type key, Type value) {
            super(Kind.MAP, "MAP<" + key + ", " + value + ">", false);
            this.key = key;
            this.value = value;
            this.entry = row(List.of(new Field("key", key), new Field("value", value)));
        }

        public Type key() {
            return key;
        }

        public Type value() {
            return value;
        }

        /** {@code ROW<key K, value V>}, the type of the elements of its columns. */
        public RowOf entry() {
            return entry;
        }
    }
}
