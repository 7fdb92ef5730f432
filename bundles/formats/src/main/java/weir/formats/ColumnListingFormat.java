package weir.formats;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Type;
import weir.api.io.Decoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Records;
import weir.api.plugin.Description;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.formats.csv.CsvColumnSniffer;
import weir.formats.json.JsonPathSniffer;
import weir.formats.row.CellConcatenator;
import weir.formats.row.DetectedFileColumns;
import weir.formats.text.TextBuffer;
import weir.formats.text.TextDecodingOptions;
import weir.support.rows.BoxedRow;

/** Reads a file's columns in the place of its rows. */
@Component(service = Format.class)
public final class ColumnListingFormat implements Format {
    private static final List<String> COLUMNS = List.of("name", "format", "header", "comment", "records");

    @Override
    public Description describe() {
        return Description.of(
                        "outline", "A row for each column that a CSV or JSON file has", TextDecodingOptions.ENCODING)
                .reading(TextDecodingOptions.MAX_RECORD_SIZE);
    }

    @Override
    public List<String> extensions() {
        return List.of();
    }

    @Override
    public Decoder decoder(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        int[] places = columns.stream().mapToInt(ColumnListingFormat::placeOf).toArray();
        TextDecodingOptions options = TextDecodingOptions.of(endpoint);
        return input -> {
            try (TextBuffer text = options.open(input)) {
                return cursor(
                        JsonPathSniffer.begins(text)
                                ? JsonPathSniffer.of(text)
                                : CsvColumnSniffer.of(text, endpoint.warnings()),
                        places,
                        input.name());
            }
        };
    }

    private static int placeOf(ColumnDefinition.Read column) {
        int place = COLUMNS.indexOf(CellConcatenator.sourcesOf(column).get(0).toLowerCase(Locale.ROOT));
        if (place < 0 || column.type() != Type.STRING) {
            throw new ScriptException(
                    column.name().place(), "an outline has the STRING columns " + String.join(", ", COLUMNS));
        }
        return place;
    }

    private static Decoder.Cursor cursor(DetectedFileColumns detectedColumns, int[] places, String origin) {
        List<BoxedRow> rows = detectedColumns.names().stream()
                .map(name -> BoxedRow.ofValues(
                                name,
                                detectedColumns.format(),
                                String.valueOf(detectedColumns.hasHeader()),
                                detectedColumns.comment(),
                                detectedColumns.records())
                        .select(places))
                .toList();
        Records all = Records.successive(
                BoxedRow.toColumns(Collections.nCopies(places.length, Type.STRING), rows),
                rows.size(),
                1,
                detectedColumns.names()::get,
                origin);
        return new Decoder.Cursor() {
            private boolean given = rows.isEmpty();

            @Override
            public @Nullable Records read(int most) {
                Records next = given ? null : all;
                given = true;
                return next;
            }

            @Override
            public void close() {}
        };
    }
}
