package weir.formats.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.text.CellBytes;
import weir.formats.text.Utf8StringDecoder;
import weir.support.keys.SortableEncoding;

/** ARRAY, ROW and MAP values as JSON. A cell is read whole or not at all. */
final class NestedValueNotation implements ValueNotation {
    /** Bounds the heap of a cell, in which an empty object may stand for a ROW of many NULLs. */
    private static final int MOST_VALUES = 1_000_000;

    private final Type type;
    private final JsonFactory factory;
    private final Function<Type, ValueNotation> newNotation;
    private final Map<Type, ValueNotation> notations = new HashMap<>();
    private final CellBytes part = new CellBytes();
    private String complaint = "";
    private int values;

    /** What keeps valid JSON from being a value of the type. */
    private static final class Mismatch extends IOException {
        private static final long serialVersionUID = 1;

        Mismatch(String complaint) {
            super(complaint);
        }
    }

    /** @param newNotation for the values within that are neither nested nor texts */
    NestedValueNotation(Type type, int maxNesting, Function<Type, ValueNotation> newNotation) {
        this.type = type;
        this.newNotation = newNotation;
        factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(maxNesting)
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build())
                .build();
    }

    @Override
    public boolean read(CellBytes cell, ColumnBuilder into) {
        String json = Utf8StringDecoder.decode(cell.bytes(), cell.from(), cell.to());
        if (json == null) {
            complaint = Utf8StringDecoder.COMPLAINT;
            return false;
        }
        values = 0;
        try {
            into.addValue(document(json, type));
            return true;
        } catch (Mismatch mismatch) {
            complaint = String.valueOf(mismatch.getMessage());
        } catch (StreamConstraintsException excess) {
            complaint = "nests deeper than max_nesting, or has a number of too many digits";
        } catch (IOException invalid) {
            complaint = "is not valid JSON, which " + type + " is read from";
        }
        return false;
    }

    @Override
    public String complaint(CellBytes cell) {
        return complaint;
    }

    @Override
    public Optional<BulkColumnParser> bulkParser(NullMarkers markers) {
        return Optional.empty();
    }

    private @Nullable Object document(String json, Type wanted) throws IOException {
        try (JsonParser parser = factory.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new Mismatch("has no JSON for " + wanted);
            }
            Object value = value(parser, json, wanted);
            if (parser.nextToken() != null) {
                throw new Mismatch("has more after the end of its JSON");
            }
            return value;
        }
    }

    private @Nullable Object value(JsonParser parser, String json, Type wanted) throws IOException {
        count(1);
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return null;
        }
        if (wanted instanceof Type.ArrayOf array && token == JsonToken.START_ARRAY) {
            var elements = new ArrayList<@Nullable Object>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(value(parser, json, array.element()));
            }
            return elements;
        }
        if (wanted instanceof Type.RowOf row && token == JsonToken.START_OBJECT) {
            return fields(parser, json, row.schema());
        }
        if (wanted instanceof Type.MapOf map && token == JsonToken.START_OBJECT) {
            return entries(parser, json, map);
        }
        String text = token.isStructStart() ? skip(parser, json) : parser.getText();
        if (wanted.isNested()) {
            throw new Mismatch("has " + CellBytes.quoted(text) + " where " + wanted + " needs a JSON "
                    + (wanted.kind() == Type.Kind.ARRAY ? "array" : "object"));
        }
        return scalar(text, token.isNumeric(), wanted);
    }

    /** As with a record's paths, a key in another letter case counts unless there is an exact one. */
    private List<@Nullable Object> fields(JsonParser parser, String json, Schema schema) throws IOException {
        count(schema.size());
        var fields = new @Nullable Object[schema.size()];
        var keys = new @Nullable String[schema.size()];
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            Field field = schema.find(key).orElse(null);
            int place = field == null ? 0 : schema.indexOf(field.name());
            if (field == null
                    || (field.name().equals(keys[place]) && !field.name().equals(key))) {
                parser.skipChildren();
            } else if (keys[place] == null || (field.name().equals(key) && !key.equals(keys[place]))) {
                keys[place] = key;
                values--;
                fields[place] = value(parser, json, field.type());
            } else {
                throw twice(key);
            }
        }
        return Arrays.asList(fields);
    }

    private Map<Object, @Nullable Object> entries(JsonParser parser, String json, Type.MapOf map) throws IOException {
        var entries = new LinkedHashMap<Object, @Nullable Object>();
        for (String text = parser.nextFieldName(); text != null; text = parser.nextFieldName()) {
            Object key = map.key().isNested() ? document(text, map.key()) : scalar(text, false, map.key());
            if (key == null) {
                throw new Mismatch("has the key " + CellBytes.quoted(text) + ", but no key of a MAP is NULL");
            }
            if (key instanceof Double || map.key().isNested()) {
                key = withoutSignedZeros(map.key(), key);
            }
            if (entries.containsKey(key)) {
                throw twice(text);
            }
            parser.nextToken();
            entries.put(key, value(parser, json, map.value()));
        }
        return entries;
    }

    private static Object withoutSignedZeros(Type type, Object key) {
        return requireNonNull(SortableEncoding.decode(type, SortableEncoding.encode(Column.repeat(type, key, 1), 0)));
    }

    private @Nullable Object scalar(String text, boolean isNumber, Type wanted) throws Mismatch {
        if (wanted == Type.STRING) {
            if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
                throw new Mismatch("has an escape for only half of a character");
            }
            return text;
        }
        byte[] bytes = text.getBytes(UTF_8);
        part.clear(isNumber ? CellBytes.CellKind.NUMBER : CellBytes.CellKind.TEXT);
        part.append(bytes, 0, bytes.length);
        part.trim();
        ValueNotation notation = notations.computeIfAbsent(wanted, newNotation);
        var read = new ColumnBuilder(wanted, 1);
        if ((part.length() > 0 || notation.hasEmptyValue()) && notation.read(part, read)) {
            if (notation.otherReading().isPresent()) {
                throw new Mismatch("has " + part.quoted() + ", which a clock change repeats or skips; give its offset");
            }
            return read.build().value(0);
        }
        if (NonStringColumnReader.isNothing(part)) {
            return null;
        }
        throw new Mismatch("has " + part.quoted() + ", which " + notation.complaint(part));
    }

    /** Passes over an object or an array, and gives its text. */
    private static String skip(JsonParser parser, String json) throws IOException {
        int from = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren();
        return json.substring(from, (int) parser.currentLocation().getCharOffset());
    }

    private void count(int more) throws Mismatch {
        values += more;
        if (values > MOST_VALUES) {
            throw new Mismatch("holds more than a million values");
        }
    }

    private static Mismatch twice(String key) {
        return new Mismatch("has the key " + CellBytes.quoted(key) + " twice");
    }
}
