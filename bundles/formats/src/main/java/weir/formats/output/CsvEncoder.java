package weir.formats.output;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.plugin.Options;
import weir.formats.csv.CsvOptions;
import weir.formats.csv.CsvSeparator;
import weir.formats.csv.SpreadsheetFormulaEscaping;

/** Writes RFC 4180 in UTF-8, with line feeds. NULL is an empty cell, and the empty text a pair of quotes. */
public final class CsvEncoder implements Encoder {
    private static final int ASCII = 128;

    /** What a number, a time or a truth value may hold. */
    private static final Pattern IN_VALUES = Pattern.compile("[-+.:0-9A-Za-z]");

    private final Schema schema;
    private final OutputStream out;
    private final Utf8OutputBuffer buffer = new Utf8OutputBuffer();
    private final ValueFormatter formatter;
    private final char separator;
    private final boolean[] mayNeedQuotes;
    private final boolean escapesFormulas;

    /** The characters for which a cell is quoted. A reader could take any usual separator in a lone column for one. */
    private final boolean[] quoted = new boolean[ASCII];

    /** The texts for which a reader could take a row for the header. */
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private boolean headerIsDue;

    public CsvEncoder(Endpoint endpoint, Schema schema, OutputStream out) {
        Options options = endpoint.options();
        String mark = CsvSeparator.given(options).map(CsvSeparator::text).orElse(",");
        if (mark.length() != 1 || mark.equals("#")) {
            throw options.wrong(CsvOptions.DELIMITER, "one mark other than #, for writing");
        }
        this.schema = schema;
        this.out = out;
        formatter = new ValueFormatter(endpoint.zone(), schema.size());
        separator = mark.charAt(0);
        boolean valuesMayHoldSeparator = IN_VALUES.matcher(mark).matches();
        mayNeedQuotes = new boolean[schema.size()];
        for (int index = 0; index < mayNeedQuotes.length; index++) {
            Type type = schema.fields().get(index).type();
            mayNeedQuotes[index] = valuesMayHoldSeparator || !(type.isBasic() || type.kind() == Type.Kind.DECIMAL);
        }
        escapesFormulas = (options.has(CsvOptions.ESCAPE_FORMULAS) ? options : endpoint.settings())
                .flag(CsvOptions.ESCAPE_FORMULAS);
        headerIsDue = options.flag(CsvOptions.HEADER);
        for (char letter : (mark + "\"\r\n" + (schema.size() == 1 ? ",;|\t" : "")).toCharArray()) {
            if (letter < ASCII) {
                quoted[letter] = true;
            }
        }
    }

    @Override
    public void write(Batch rows) throws IOException {
        writeHeader();
        Column[] columns = rows.columns().toArray(Column[]::new);
        for (int row = 0; row < rows.size(); row++) {
            writeRow(rows, columns, row);
            buffer.drainIfLong(out);
        }
    }

    @Override
    public void flush() throws IOException {
        buffer.drain(out);
        out.flush();
    }

    @Override
    public void finish() throws IOException {
        writeHeader();
        flush();
    }

    private void writeHeader() {
        if (headerIsDue) {
            headerIsDue = false;
            for (int index = 0; index < schema.size(); index++) {
                separate(index);
                writeCell(harmless(schema.fields().get(index).name()), index);
            }
            buffer.append('\n');
            if (schema.size() > 1 && schema.types().stream().allMatch(Type.STRING::equals)) {
                names.addAll(schema.names());
            }
        }
    }

    private void writeRow(Batch rows, Column[] columns, int row) {
        for (int index = 0; index < columns.length; index++) {
            separate(index);
            Column column = columns[index];
            if (column instanceof StringColumn texts) {
                String text = texts.get(row);
                if (text != null) {
                    writeCell(harmless(text), index);
                }
            } else if (column.isNull(row)) {
                if (columns.length == 1 && column.type() != Type.BYTES) {
                    // A blank line would be no row, and only texts and bytes can be empty.
                    writeCell("", index);
                }
            } else if (mayNeedQuotes[index]) {
                writeCell(String.valueOf(formatter.of(rows, index, row)), index);
            } else {
                formatter.append(column, index, row, buffer);
            }
        }
        buffer.append('\n');
    }

    private void separate(int index) {
        if (index > 0 && separator < ASCII) {
            buffer.append(separator);
        } else if (index > 0) {
            buffer.append(String.valueOf(separator));
        }
    }

    private void writeCell(String text, int index) {
        boolean misleads = misleads(text, index);
        if (misleads || !buffer.appendUnless(quoted, text)) {
            buffer.append(misleads || hasQuotedCharacter(text) ? '"' + text.replace("\"", "\"\"") + '"' : text);
        }
    }

    /** Whether a reader would trim it, or take it for NULL, a byte-order mark, a comment or a header. */
    private boolean misleads(String text, int index) {
        if (text.isEmpty()) {
            return true;
        }
        char first = text.charAt(0);
        return first <= ' '
                || text.charAt(text.length() - 1) <= ' '
                || first == '\uFEFF'
                || (first == '#' && index == 0)
                || (!names.isEmpty() && names.contains(text));
    }

    private boolean hasQuotedCharacter(String text) {
        for (int index = 0; index < text.length(); index++) {
            char letter = text.charAt(index);
            if (letter < ASCII ? quoted[letter] : letter == separator) {
                return true;
            }
        }
        return false;
    }

    private String harmless(String text) {
        return escapesFormulas ? SpreadsheetFormulaEscaping.escape(text) : text;
    }
}
