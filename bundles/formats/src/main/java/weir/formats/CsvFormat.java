package weir.formats;

import java.io.OutputStream;
import java.util.ArrayList;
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
import weir.formats.csv.CsvLayoutDetector;
import weir.formats.csv.CsvOptions;
import weir.formats.output.CsvEncoder;
import weir.formats.row.TextFormatDecoder;
import weir.formats.text.TextDecodingOptions;

/** Separated values. */
@Component(service = Format.class)
public final class CsvFormat implements Format {
    @Override
    public Description describe() {
        var options = new ArrayList<>(CsvOptions.ALL);
        options.addAll(TextFormatDecoder.OPTIONS);
        options.add(CsvOptions.ESCAPE_FORMULAS);
        return new Description(
                "csv",
                "Values separated by commas, semicolons, tabs or spaces",
                options,
                List.of(TextDecodingOptions.MAX_RECORD_SIZE, ParallelReadOptions.THREADS, CsvOptions.ESCAPE_FORMULAS));
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public List<String> extensions() {
        return List.of("csv", "tsv");
    }

    @Override
    public Decoder decoder(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        return new TextFormatDecoder(
                endpoint,
                columns,
                new CsvLayoutDetector(endpoint.options(), columns),
                ParallelReadOptions.of(endpoint.settings()));
    }

    @Override
    public Encoder encoder(Endpoint endpoint, Schema schema, OutputStream out) {
        return new CsvEncoder(endpoint, schema, out);
    }
}
