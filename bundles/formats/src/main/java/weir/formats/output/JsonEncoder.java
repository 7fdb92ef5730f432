package weir.formats.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.io.Encoder;

/** Writes an object for each row, on a line of its own. Times, intervals, bytes and the numbers that JSON lacks are strings. */
public final class JsonEncoder implements Encoder {
    /** The ASCII characters that a string cannot hold as they are. */
    private static final boolean[] ESCAPED = new boolean[128];

    static {
        Arrays.fill(ESCAPED, 0, ' ', true);
        ESCAPED['"'] = true;
        ESCAPED['\\'] = true;
    }

    private static final JsonFactory FACTORY = new JsonFactory().setRootValueSeparator(null);
    private static final byte[] NULL = "null".getBytes(StandardCharsets.US_ASCII);

    private final List<SerializedString> keys = new ArrayList<>();

    /** All that comes between a value and the one before it. */
    private final byte[][] prefixes;

    private final ValueFormatter formatter;
    private final boolean inArray;
    private final OutputStream out;
    private final Utf8OutputBuffer buffer = new Utf8OutputBuffer();
    private final ByteArrayOutputStream escapedText = new ByteArrayOutputStream();
    private @Nullable JsonGenerator escaper;
    private boolean started;

    /** @param inArray whether the objects make one JSON document */
    public JsonEncoder(ZoneId zone, Schema schema, OutputStream out, boolean inArray) {
        this.inArray = inArray;
        this.out = out;
        formatter = new ValueFormatter(zone, schema.size());
        Schema named = Schema.EMPTY;
        for (Field field : schema.fields()) {
            String key = named.unusedName(field.name());
            named = named.plus(Schema.of(new Field(key, field.type())));
            keys.add(new SerializedString(key));
        }
        prefixes = new byte[keys.size()][];
        Arrays.setAll(
                prefixes,
                index -> ((index == 0 ? "\"" : ",\"")
                                + new String(keys.get(index).asQuotedChars()) + "\":")
                        .getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void write(Batch rows) throws IOException {
        Column[] columns = rows.columns().toArray(Column[]::new);
        for (int row = 0; row < rows.size(); row++) {
            writeRow(columns, row);
            buffer.drainIfLong(out);
        }
    }

    @Override
    public void flush() throws IOException {
        buffer.drain(out);
        out.flush();
    }

    @Override
    public boolean hasSameColumnsAs(InputStream file) throws IOException {
        try (JsonParser first = FACTORY.createParser(file)) {
            if ((inArray && first.nextToken() != JsonToken.START_ARRAY)
                    || first.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            for (SerializedString key : keys) {
                if (!first.nextFieldName(key) || first.nextToken() == null) {
                    return false;
                }
                first.skipChildren();
            }
            return first.nextToken() == JsonToken.END_OBJECT;
        } catch (JsonProcessingException notJson) {
            return false;
        }
    }

    @Override
    public void finish() throws IOException {
        if (inArray) {
            buffer.append(started ? "\n]\n" : "[]\n");
        }
        flush();
    }

    private void writeRow(Column[] columns, int row) throws IOException {
        if (inArray) {
            buffer.append(started ? ',' : '[');
            buffer.append('\n');
        }
        started = true;
        buffer.append('{');
        for (int index = 0; index < prefixes.length; index++) {
            buffer.append(prefixes[index]);
            writeValue(columns[index], index, row);
        }
        buffer.append('}');
        if (!inArray) {
            buffer.append('\n');
        }
    }

    private void writeValue(Column column, int index, int row) throws IOException {
        if (column instanceof StringColumn texts) {
            writeText(texts.get(row));
        } else if (column.isNull(row)) {
            buffer.append(NULL);
        } else {
            boolean quoted = column instanceof DoubleColumn numbers
                    ? !Double.isFinite(numbers.get(row))
                    : column.type() == Type.TIMESTAMP || column.type() == Type.INTERVAL || column.type() == Type.BYTES;
            if (quoted) {
                buffer.append('"');
            }
            formatter.append(column, index, row, buffer);
            if (quoted) {
                buffer.append('"');
            }
        }
    }

    private void writeText(@Nullable String text) throws IOException {
        if (text == null) {
            buffer.append(NULL);
            return;
        }
        buffer.append('"');
        if (buffer.appendUnless(ESCAPED, text)) {
            buffer.append('"');
            return;
        }
        if (escaper == null) {
            escaper = FACTORY.createGenerator(escapedText);
        }
        escapedText.reset();
        escaper.writeString(text);
        escaper.flush();
        buffer.append(Arrays.copyOfRange(escapedText.toByteArray(), 1, escapedText.size()));
    }
}
