package weir.engine.runtime.push;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.data.Bytes;
import weir.api.data.Type;

/** Checks the objects that a program pushes, and copies them into the boxed values of their types. */
final class PushedValues {
    private PushedValues() {}

    /** @throws IllegalArgumentException with the words that follow the name of the value, if it does not fit */
    static @Nullable Object boxed(Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        Object boxed = switch (type.kind()) {
            case BOOLEAN -> value instanceof Boolean ? value : null;
            case STRING -> value instanceof String ? value : null;
            case DOUBLE -> value instanceof Number number ? (Object) number.doubleValue() : null;
            case BIGINT -> value instanceof Integer number ? (Object) number.longValue() : asLong(value);
            case TIMESTAMP -> value instanceof Instant time ? (Object) time.toEpochMilli() : asLong(value);
            case INTERVAL -> value instanceof Duration length ? (Object) length.toMillis() : asLong(value);
            case BYTES ->
                value instanceof byte[] array ? new Bytes(array.clone()) : value instanceof Bytes ? value : null;
            case DECIMAL -> decimal((Type.Decimal) type, value);
            case ARRAY -> value instanceof List<?> list ? elements((Type.ArrayOf) type, list) : null;
            case ROW -> value instanceof List<?> list ? fields((Type.RowOf) type, list) : null;
            case MAP -> value instanceof Map<?, ?> map ? entries((Type.MapOf) type, map) : null;
        };
        if (boxed == null) {
            throw new IllegalArgumentException(
                    "is a " + type + ", not a " + value.getClass().getSimpleName());
        }
        return boxed;
    }

    private static @Nullable Object asLong(Object value) {
        return value instanceof Long ? value : null;
    }

    /** A Double counts as the digits that it prints. */
    private static @Nullable Object decimal(Type.Decimal type, Object value) {
        if (!(value instanceof Number)) {
            return null;
        }
        try {
            return type.exactly(value instanceof BigDecimal number ? number : new BigDecimal(value.toString()));
        } catch (ArithmeticException | NumberFormatException unfit) {
            throw new IllegalArgumentException("is a " + type + ", which cannot hold " + value, unfit);
        }
    }

    private static Object elements(Type.ArrayOf type, List<?> list) {
        var elements = new ArrayList<@Nullable Object>(list.size());
        list.forEach(element -> elements.add(part(type.element(), element)));
        return elements;
    }

    private static Object fields(Type.RowOf type, List<?> list) {
        if (list.size() != type.schema().size()) {
            throw new IllegalArgumentException("is a " + type + ", not a list of " + list.size());
        }
        var fields = new ArrayList<@Nullable Object>(list.size());
        type.schema().fields().forEach(field -> fields.add(part(field.type(), list.get(fields.size()))));
        return fields;
    }

    private static Object entries(Type.MapOf type, Map<?, ?> map) {
        var entries = new LinkedHashMap<Object, @Nullable Object>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (entry.getKey() == null) {
                throw new IllegalArgumentException("is a " + type + ", which has no null key");
            }
            entries.put(requireNonNull(part(type.key(), entry.getKey())), part(type.value(), entry.getValue()));
        }
        if (entries.size() < map.size()) {
            throw new IllegalArgumentException("is a " + type + ", in which two of its keys would be equal");
        }
        return entries;
    }

    private static @Nullable Object part(Type type, @Nullable Object value) {
        try {
            return boxed(type, value);
        } catch (IllegalArgumentException unfit) {
            throw new IllegalArgumentException("has a part that " + unfit.getMessage(), unfit);
        }
    }
}
