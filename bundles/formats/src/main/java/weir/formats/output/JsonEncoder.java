package weir.formats.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Encoder;

/** Writes an object for each row, on a line of its own. Times, and the numbers that JSON lacks, are strings. */
public final class JsonEncoder implements Encoder {
    private final List<SerializedString> keys = new ArrayList<>();
    private final ValueFormatter formatter;
    private final boolean inArray;
    private final JsonGenerator json;
    private boolean started;

    /** @param inArray whether the objects make one JSON document */
    public JsonEncoder(ZoneId zone, Schema schema, OutputStream out, boolean inArray) {
        this.inArray = inArray;
        formatter = new ValueFormatter(zone, schema.size());
        Schema named = Schema.EMPTY;
        for (Field field : schema.fields()) {
            String key = named.unusedName(field.name());
            named = named.plus(Schema.of(new Field(key, field.type())));
            keys.add(new SerializedString(key));
        }
        try {
            json = new JsonFactory().setRootValueSeparator(null).createGenerator(out);
        } catch (IOException impossibleBeforeWriting) {
            throw new UncheckedIOException(impossibleBeforeWriting);
        }
    }

    @Override
    public void write(Batch rows) throws IOException {
        for (int row = 0; row < rows.size(); row++) {
            if (inArray) {
                json.writeRaw(started ? ",\n" : "[\n");
            }
            started = true;
            json.writeStartObject();
            for (int index = 0; index < keys.size(); index++) {
                json.writeFieldName(keys.get(index));
                writeValue(rows, index, row);
            }
            json.writeEndObject();
            if (!inArray) {
                json.writeRaw('\n');
            }
        }
    }

    @Override
    public void flush() throws IOException {
        json.flush();
    }

    @Override
    public boolean hasSameColumnsAs(InputStream file) throws IOException {
        try (JsonParser first = new JsonFactory().createParser(file)) {
            if ((inArray && first.nextToken() != JsonToken.START_ARRAY)
                    || first.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            for (SerializedString key : keys) {
                if (!first.nextFieldName(key) || first.nextToken() == null) {
                    return false;
                }
            }
            return first.nextToken() == JsonToken.END_OBJECT;
        } catch (JsonProcessingException notJson) {
            return false;
        }
    }

    @Override
    public void finish() throws IOException {
        if (inArray) {
            json.writeRaw(started ? "\n]\n" : "[]\n");
        }
        flush();
    }

    private void writeValue(Batch rows, int index, int row) throws IOException {
        Column column = rows.column(index);
        if (column.isNull(row)) {
            json.writeNull();
        } else if (column instanceof BooleanColumn truths) {
            json.writeBoolean(truths.get(row));
        } else if (column instanceof LongColumn numbers && column.type() == Type.BIGINT) {
            json.writeNumber(numbers.get(row));
        } else if (column instanceof DoubleColumn numbers && Double.isFinite(numbers.get(row))) {
            json.writeNumber(ValueFormatter.of(numbers.get(row)));
        } else {
            json.writeString(formatter.of(rows, index, row));
        }
    }
}
