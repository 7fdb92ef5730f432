package weir.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import weir.formats.row.DetectedFileColumns;
import weir.formats.text.TextBuffer;
import weir.formats.text.Utf8StringDecoder;

/** Finds the paths that have plain values in the first records of a file. Arrays within a record are passed over. */
public final class JsonPathSniffer {
    private static final int MOST_BYTES = 16 << 20;
    private static final int MOST_PATHS = 1000;
    private static final int DEEPEST = 8;
    private static final Pattern START = Pattern.compile("\\uFEFF?\\s*(\\[\\s*)?\\{\\s*\"");
    private static final Pattern LINES = Pattern.compile("\\{.*}\\h*\\R\\s*\\{");

    /** The records at one place. */
    private static final class FoundRecords {
        final Set<String> paths = new LinkedHashSet<>();
        int count;
    }

    private final JsonFactory factory = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    private final FoundRecords outermost = new FoundRecords();
    private final Map<String, FoundRecords> inArrays = new LinkedHashMap<>();

    private JsonPathSniffer() {}

    public static boolean begins(TextBuffer text) {
        return START.matcher(new String(text.bytes(), 0, text.limit(), StandardCharsets.UTF_8))
                .lookingAt();
    }

    public static DetectedFileColumns of(TextBuffer text) throws IOException {
        String top = topOf(text);
        boolean inLines = LINES.matcher(top).lookingAt();
        var outline = new JsonPathSniffer();
        for (String part : inLines ? top.lines().toList() : List.of(top)) {
            outline.read(part);
        }
        var array = outline.inArrays.entrySet().stream()
                .filter(any -> outline.outermost.count == 1)
                .max(Comparator.comparingInt(each -> each.getValue().count))
                .orElse(null);
        return new DetectedFileColumns(
                inLines ? "jsonl" : "json",
                List.copyOf((array == null ? outline.outermost : array.getValue()).paths),
                true,
                null,
                array == null ? null : array.getKey());
    }

    private static String topOf(TextBuffer text) throws IOException {
        var top = new ByteArrayOutputStream();
        text.settle();
        while (!text.isExhausted() && top.size() < MOST_BYTES) {
            top.write(text.bytes(), text.position(), text.limit() - text.position());
            text.reset(new TextBuffer.BufferPosition(text.limit(), text.line(), false));
            text.refill();
        }
        return Utf8StringDecoder.lenient(top.toByteArray(), 0, top.size()).strip();
    }

    private void read(String json) throws IOException {
        try (JsonParser parser = factory.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    outermost.count++;
                    readObject(parser, List.of(), outermost);
                }
            }
        } catch (JsonProcessingException endOrDamage) {
            // What came before it counts. Damage is reported when the records are read.
        }
    }

    private void readObject(JsonParser parser, List<String> way, FoundRecords found) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            List<String> keys =
                    Stream.concat(way.stream(), Stream.of(parser.currentName())).toList();
            JsonToken value = parser.nextToken();
            if (value == JsonToken.START_OBJECT && keys.size() < DEEPEST) {
                readObject(parser, keys, found);
            } else if (value == JsonToken.START_ARRAY && found.equals(outermost) && outermost.count == 1) {
                readArray(parser, String.join(".", keys));
            } else if (value.isScalarValue() && value != JsonToken.VALUE_NULL && found.paths.size() < MOST_PATHS) {
                found.paths.add(String.join(".", keys));
            } else {
                parser.skipChildren();
            }
        }
    }

    private void readArray(JsonParser parser, String path) throws IOException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (parser.currentToken() == JsonToken.START_OBJECT) {
                FoundRecords found = inArrays.computeIfAbsent(path, first -> new FoundRecords());
                found.count++;
                readObject(parser, List.of(), found);
            } else {
                parser.skipChildren();
            }
        }
    }
}
