package weir.formats;

import java.io.OutputStream;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Decoder;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.plugin.Description;
import weir.api.syntax.ColumnDefinition;
import weir.formats.chunk.ParallelReadOptions;
import weir.formats.json.JsonLayoutDetector;
import weir.formats.output.JsonEncoder;
import weir.formats.row.TextFormatDecoder;
import weir.formats.text.TextDecodingOptions;

/** An array of JSON objects. */
@Component(service = Format.class)
public final class JsonFormat implements Format {
    @Override
    public Description describe() {
        return new Description(
                "json",
                "An array of JSON objects",
                JsonLayoutDetector.OPTIONS,
                List.of(TextDecodingOptions.MAX_RECORD_SIZE, ParallelReadOptions.THREADS));
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public Decoder decoder(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return new TextFormatDecoder(
                endpoint,
                columns,
                new JsonLayoutDetector(endpoint, columns, false),
                ParallelReadOptions.of(endpoint.settings()));
    }

    @Override
    public Encoder encoder(Endpoint endpoint, Schema schema, OutputStream out) {
        return new JsonEncoder(endpoint.zone(), schema, out, true);
    }
}
