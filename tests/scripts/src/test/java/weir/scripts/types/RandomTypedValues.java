package weir.scripts.types;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Bytes;
import weir.api.data.Field;
import weir.api.data.Type;

/** Seeded types and boxed values, with an order of their own that owes nothing to the columns. */
record RandomTypedValues(Random random) {
    private static final List<String> TEXTS =
            List.of("", "a", "a\0", "ab", " b ", "\"q\",\n\\", "þ", "ÿ", "€", "😀", "null", "=1", "[1]");

    /** Seven successive seeds give each kind that is not basic, and DECIMAL in both of its forms. */
    Type type(long seed) {
        return type((int) (seed % 7), 2);
    }

    /** Some different values that are not NULL, in ascending order. */
    List<Object> ascending(Type type, int most) {
        var values = new TreeSet<Object>(RandomTypedValues::compare);
        IntStream.range(0, most).forEach(unused -> values.add(value(type)));
        return List.copyOf(values);
    }

    private Type type(int choice, int depth) {
        return switch (choice) {
            case 0 -> decimal(1 + random.nextInt(18));
            case 1 -> decimal(19 + random.nextInt(20));
            case 2 -> Type.INTERVAL;
            case 3 -> Type.BYTES;
            case 4 -> Type.array(part(depth));
            case 5 -> Type.row(List.of(new Field("a", part(depth)), new Field("b \"c\"", part(depth))));
            default -> Type.map(part(depth), part(depth));
        };
    }

    private Type part(int depth) {
        return random.nextBoolean()
                ? Type.values()[random.nextInt(5)]
                : type(random.nextInt(depth == 0 ? 4 : 7), depth - 1);
    }

    private Type decimal(int precision) {
        return Type.decimal(precision, random.nextInt(precision + 1));
    }

    private Object value(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case BIGINT, INTERVAL -> random.nextLong() >> random.nextInt(64);
            case TIMESTAMP -> random.nextLong(-1L << 40, 1L << 42);
            case DOUBLE ->
                List.of(0.0, -1.5, 1e300, Double.NaN, Double.NEGATIVE_INFINITY, random.nextGaussian())
                        .get(random.nextInt(6));
            case STRING -> TEXTS.get(random.nextInt(TEXTS.size()));
            case BYTES -> {
                var bytes = new byte[random.nextInt(5)];
                for (int index = 0; index < bytes.length; index++) {
                    bytes[index] = (byte) (random.nextBoolean() ? random.nextInt(-3, 2) : random.nextInt());
                }
                yield new Bytes(bytes);
            }
            case DECIMAL -> {
                var decimal = (Type.Decimal) type;
                BigInteger size = new BigInteger(random.nextInt(128), random)
                        .min(BigInteger.TEN
                                .pow(decimal.precision())
                                .subtract(BigInteger.valueOf(random.nextInt(1, 4))));
                yield new BigDecimal(random.nextBoolean() ? size : size.negate(), decimal.scale());
            }
            case ARRAY ->
                Stream.generate(() -> valueOrNull(((Type.ArrayOf) type).element()))
                        .limit(random.nextInt(4))
                        .toList();
            case ROW ->
                ((Type.RowOf) type)
                        .schema().types().stream().map(this::valueOrNull).toList();
            case MAP -> {
                var map = new LinkedHashMap<Object, Object>();
                ascending(((Type.MapOf) type).key(), random.nextInt(3))
                        .forEach(key -> map.put(key, valueOrNull(((Type.MapOf) type).value())));
                yield map;
            }
        };
    }

    private Object valueOrNull(Type type) {
        return random.nextInt(5) == 0 ? null : value(type);
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object left, Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null);
        }
        if (left instanceof Comparable<?> plain) {
            return ((Comparable<Object>) plain).compareTo(right);
        }
        return Arrays.compare(parts(left), parts(right), RandomTypedValues::compare);
    }

    private static Object[] parts(Object nested) {
        var parts = new ArrayList<Object>();
        if (nested instanceof Map<?, ?> map) {
            map.forEach((key, value) -> parts.add(Arrays.asList(key, value)));
        } else {
            parts.addAll((List<?>) nested);
        }
        return parts.toArray();
    }
}
