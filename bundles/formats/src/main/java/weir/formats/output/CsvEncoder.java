package weir.formats.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.plugin.Options;
import weir.formats.csv.CsvOptions;
import weir.formats.csv.CsvSeparator;
import weir.formats.csv.SpreadsheetFormulaEscaping;

/** Writes RFC 4180 in UTF-8, with line feeds. NULL is an empty cell, and the empty text a pair of quotes. */
public final class CsvEncoder implements Encoder {

    private final Schema schema;
    private final ValueFormatter formatter;
    private final CsvWriter writer;
    private final boolean escapesFormulas;
    private final @Nullable String[] cells;
    private boolean headerIsDue;

    public CsvEncoder(Endpoint endpoint, Schema schema, OutputStream out) {
        Options options = endpoint.options();
        String separator = CsvSeparator.given(options).map(CsvSeparator::text).orElse(",");
        if (separator.length() != 1 || separator.equals("#")) {
            throw options.wrong(CsvOptions.DELIMITER, "one mark other than #, for writing");
        }
        this.schema = schema;
        formatter = new ValueFormatter(endpoint.zone(), schema.size());
        escapesFormulas = (options.has(CsvOptions.ESCAPE_FORMULAS) ? options : endpoint.settings())
                .flag(CsvOptions.ESCAPE_FORMULAS);
        headerIsDue = options.flag(CsvOptions.HEADER);
        cells = new String[schema.size()];
        writer = CsvWriter.builder()
                .fieldSeparator(separator.charAt(0))
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new KeepingSpaces(schema, headerIsDue))
                .build(new OutputStreamWriter(out, StandardCharsets.UTF_8));
    }

    @Override
    public void write(Batch rows) throws IOException {
        writeHeader();
        for (int row = 0; row < rows.size(); row++) {
            for (int index = 0; index < cells.length; index++) {
                String text = formatter.of(rows, index, row);
                cells[index] = text != null && rows.column(index).type() == Type.STRING ? harmless(text) : text;
            }
            if (cells.length == 1 && cells[0] == null && rows.column(0).type() != Type.STRING) {
                // A blank line would be no row, and only a text can be empty.
                cells[0] = "";
            }
            writeCells();
        }
    }

    @Override
    public void flush() throws IOException {
        writer.flush();
    }

    @Override
    public void finish() throws IOException {
        writeHeader();
        flush();
    }

    private void writeHeader() throws IOException {
        if (headerIsDue) {
            headerIsDue = false;
            Arrays.setAll(cells, index -> harmless(schema.fields().get(index).name()));
            writeCells();
        }
    }

    private void writeCells() throws IOException {
        try {
            writer.writeRecord(cells);
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    private String harmless(String text) {
        return escapesFormulas ? SpreadsheetFormulaEscaping.escape(text) : text;
    }

    /** Quotes what a reader would otherwise trim, or take for NULL, a byte-order mark, a separator or a header. */
    private static final class KeepingSpaces implements QuoteStrategy {
        private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

        private final boolean isOneColumn;

        KeepingSpaces(Schema schema, boolean hasHeader) {
            isOneColumn = schema.size() == 1;
            if (hasHeader && schema.size() > 1 && schema.types().stream().allMatch(Type.STRING::equals)) {
                names.addAll(schema.names());
            }
        }

        @Override
        public boolean quoteValue(int line, int field, String value) {
            return value.isEmpty()
                    || value.charAt(0) <= ' '
                    || value.charAt(value.length() - 1) <= ' '
                    || value.charAt(0) == '\uFEFF'
                    || (isOneColumn && value.chars().anyMatch(letter -> ",;|\t".indexOf(letter) >= 0))
                    || (line > 1 && names.contains(value));
        }

        @Override
        public boolean quoteEmpty(int line, int field) {
            return true;
        }
    }
}
