package weir.functions.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a value in a JSON text in one pass, which also shows that all of the text is JSON. */
final class JsonText {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    /**
     * A value that was found.
     *
     * @param json as it is written in the text
     * @param plain a string without its quotes and escapes, null for JSON's null, and else the same
     */
    record Value(String json, @Nullable String plain) {
        boolean isScalar() {
            return json.charAt(0) != '[' && json.charAt(0) != '{';
        }
    }

    /** Reads from a value's first token to its last. */
    @FunctionalInterface
    interface ValueReader<T> {
        @Nullable
        T read(JsonParser parser) throws IOException;
    }

    private JsonText() {}

    /**
     * Null if there is none. Of members with one name, the last counts.
     *
     * @throws IllegalArgumentException if the text is no JSON
     */
    static @Nullable Value find(String text, JsonPath path) {
        return read(text, parser -> find(parser, text, path.steps(), 0));
    }

    /** @throws IllegalArgumentException if the text is no JSON */
    static <T> @Nullable T read(String text, ValueReader<T> reader) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            if (parser.nextToken() == null) {
                throw new IllegalArgumentException("it is empty");
            }
            T found = reader.read(parser);
            if (parser.nextToken() != null) {
                throw new IllegalArgumentException("more follows its first value");
            }
            return found;
        } catch (JsonProcessingException malformed) {
            throw new IllegalArgumentException(
                    malformed.getLocation() == null
                            ? "it is too long or nests too deeply"
                            : "it breaks off or goes wrong near character "
                                    + (malformed.getLocation().getCharOffset() + 1),
                    malformed);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private static @Nullable Value find(JsonParser parser, String text, List<Object> steps, int depth)
            throws IOException {
        if (depth == steps.size()) {
            return value(parser, text);
        }
        if (steps.get(depth) instanceof Long index && parser.currentToken() == JsonToken.START_ARRAY) {
            var fromEnd = new ArrayList<@Nullable Value>();
            Value found = null;
            for (long at = 0; parser.nextToken() != JsonToken.END_ARRAY; at++) {
                if (index < 0) {
                    fromEnd.add(find(parser, text, steps, depth + 1));
                } else if (at == index) {
                    found = find(parser, text, steps, depth + 1);
                } else {
                    parser.skipChildren();
                }
            }
            return index < 0 && -fromEnd.size() <= index ? fromEnd.get(fromEnd.size() + index.intValue()) : found;
        }
        if (steps.get(depth) instanceof String name && parser.currentToken() == JsonToken.START_OBJECT) {
            Value found = null;
            for (String member = parser.nextFieldName(); member != null; member = parser.nextFieldName()) {
                parser.nextToken();
                if (member.equals(name)) {
                    found = find(parser, text, steps, depth + 1);
                } else {
                    parser.skipChildren();
                }
            }
            return found;
        }
        parser.skipChildren();
        return null;
    }

    static Value value(JsonParser parser, String text) throws IOException {
        JsonToken first = parser.currentToken();
        if (first != JsonToken.VALUE_STRING && first.isScalarValue()) {
            return new Value(parser.getText(), first == JsonToken.VALUE_NULL ? null : parser.getText());
        }
        int start = (int) parser.currentTokenLocation().getCharOffset();
        String plain = first == JsonToken.VALUE_STRING ? parser.getText() : null;
        parser.skipChildren();
        String json = text.substring(start, (int) parser.currentLocation().getCharOffset());
        return new Value(json, plain == null ? json : plain);
    }

    /** The number of an array's elements, or null for any other value. The text must be JSON. */
    static @Nullable Long length(String json) {
        return json.startsWith("[")
                ? read(json, parser -> {
                    long count = 0;
                    for (; parser.nextToken() != JsonToken.END_ARRAY; count++) {
                        parser.skipChildren();
                    }
                    return count;
                })
                : null;
    }
}
