package weir.web.view;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes collections, plain values and this bundle's records as JSON that is also safe inside a page's script element. The names of those
 * records' components are the fields that {@code openapi.yaml} promises. Any other record is refused, or a change to the API would change a
 * route.
 */
public final class JsonViewWriter {
    private static final JsonFactory FACTORY = new JsonFactory();

    private static final String OWN_PACKAGES = "weir.web.";

    /** A browser would round a greater whole number, so that is written as a text. */
    private static final long GREATEST_EXACT = 1L << 53;

    private JsonViewWriter() {}

    public static String of(Object value) {
        var text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            write(value, json);
        } catch (IOException | ReflectiveOperationException impossible) {
            throw new IllegalStateException(
                    "cannot write a " + value.getClass().getSimpleName() + " as JSON", impossible);
        }
        return text.toString().replace("<", "\\u003c");
    }

    private static void write(@Nullable Object value, JsonGenerator json)
            throws IOException, ReflectiveOperationException {
        if (value instanceof Record record) {
            if (!record.getClass().getName().startsWith(OWN_PACKAGES)) {
                throw new IllegalArgumentException(record.getClass().getName() + " needs a view of its own");
            }
            json.writeStartObject();
            for (RecordComponent component : record.getClass().getRecordComponents()) {
                json.writeFieldName(component.getName());
                write(component.getAccessor().invoke(record), json);
            }
            json.writeEndObject();
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                json.writeFieldName(String.valueOf(entry.getKey()));
                write(entry.getValue(), json);
            }
            json.writeEndObject();
        } else if (value instanceof Collection<?> elements) {
            json.writeStartArray();
            for (Object element : elements) {
                write(element, json);
            }
            json.writeEndArray();
        } else if (value instanceof Enum<?> constant) {
            json.writeString(constant.name().toLowerCase(Locale.ROOT));
        } else if (value instanceof Long whole && (whole > GREATEST_EXACT || whole < -GREATEST_EXACT)) {
            json.writeString(whole.toString());
        } else {
            json.writeObject(value);
        }
    }
}
