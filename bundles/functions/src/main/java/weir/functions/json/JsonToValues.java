package weir.functions.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.data.Bytes;
import weir.api.data.Schema;
import weir.api.data.Type;

/** Takes a JSON text apart into the boxed value of a nested type whose other parts are STRING or BYTES. */
public final class JsonToValues {
    private JsonToValues() {}

    /**
     * A member that a ROW has no field for is passed over, and a field with no member is NULL.
     *
     * @throws IllegalArgumentException if the text is no JSON, or of another shape
     */
    public static @Nullable Object read(String text, Type type) {
        return JsonText.read(text, parser -> value(parser, text, type));
    }

    private static @Nullable Object value(JsonParser parser, String text, Type type) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return null;
        }
        if (!type.isNested()) {
            return plain(requireNonNull(JsonText.value(parser, text).plain()), type);
        }
        if (token != (type instanceof Type.ArrayOf ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
            throw new IllegalArgumentException("each ARRAY needs a JSON array, and each ROW or MAP an object");
        }
        if (type instanceof Type.ArrayOf array) {
            var elements = new ArrayList<@Nullable Object>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(value(parser, text, array.element()));
            }
            return elements;
        }
        return type instanceof Type.MapOf map
                ? entries(parser, text, map)
                : fields(parser, text, ((Type.RowOf) type).schema());
    }

    private static Map<Object, @Nullable Object> entries(JsonParser parser, String text, Type.MapOf map)
            throws IOException {
        var entries = new LinkedHashMap<Object, @Nullable Object>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            Object key = map.key().isNested() ? read(name, map.key()) : plain(name, map.key());
            if (key == null) {
                throw new IllegalArgumentException("no key of a MAP is NULL");
            }
            parser.nextToken();
            entries.put(key, value(parser, text, map.value()));
        }
        return entries;
    }

    /** A member in another letter case counts unless there is an exact one. */
    private static List<@Nullable Object> fields(JsonParser parser, String text, Schema schema) throws IOException {
        var values = new @Nullable Object[schema.size()];
        var exact = new BitSet();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            int index =
                    schema.find(name).map(field -> schema.indexOf(field.name())).orElse(-1);
            if (index < 0 || (exact.get(index) && !schema.has(name))) {
                parser.skipChildren();
            } else {
                exact.set(index, schema.has(name));
                values[index] = value(parser, text, schema.fields().get(index).type());
            }
        }
        return Arrays.asList(values);
    }

    private static Object plain(String text, Type type) {
        try {
            return type == Type.BYTES ? new Bytes(Base64.getDecoder().decode(text)) : text;
        } catch (IllegalArgumentException malformed) {
            throw new IllegalArgumentException("BYTES must be in base64", malformed);
        }
    }
}
