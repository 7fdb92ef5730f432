package weir.formats.output;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.plugin.Parameter;
import weir.formats.text.ControlCharacterEscaping;

/**
 * Writes aligned columns for people. Rows wait until a flush or until they fill a page, so that their widths are known.
 * Columns only ever widen, and the header is repeated when they do.
 */
public final class TextTableEncoder implements Encoder {
    public static final Parameter COLOR =
            Parameter.withDefault("color", Parameter.Kind.BOOLEAN, "false", "whether to use a terminal's colours");

    private static final int PAGE = 1000;
    private static final String GAP = "  ";

    /** A longer value pushes the rest of its own row aside, and not that of every row. */
    private static final int WIDEST = 60;

    private final List<Type> types;
    private final List<TableCell> header;
    private final ValueFormatter formatter;
    private final boolean color;
    private final Writer out;
    private final int[] widths;
    private final List<List<TableCell>> page = new ArrayList<>();
    private boolean headerIsDue = true;
    private boolean started;

    public TextTableEncoder(Endpoint endpoint, Schema schema, OutputStream out) {
        this.out = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
        types = schema.types();
        header = schema.names().stream()
                .map(name -> new TableCell(ControlCharacterEscaping.of(name), TableCell.BOLD))
                .toList();
        formatter = new ValueFormatter(endpoint.zone(), schema.size());
        color = endpoint.options().flag(COLOR);
        widths = header.stream().mapToInt(TableCell::width).toArray();
    }

    @Override
    public void write(Batch rows) throws IOException {
        for (int row = 0; row < rows.size(); row++) {
            var cells = new ArrayList<TableCell>(widths.length);
            for (int index = 0; index < widths.length; index++) {
                TableCell cell = TableCell.of(rows, index, row, formatter);
                widen(index, cell.isLabel() ? TableCell.LABEL_WIDTH : Math.min(WIDEST, cell.width()));
                cells.add(cell);
            }
            page.add(cells);
            if (page.size() == PAGE) {
                writePage();
            }
        }
    }

    @Override
    public void flush() throws IOException {
        if (!page.isEmpty()) {
            writePage();
        }
        out.flush();
    }

    @Override
    public void finish() throws IOException {
        if (!started && page.isEmpty()) {
            writePage();
            out.write("(no rows)\n");
        }
        flush();
    }

    private void widen(int index, int width) {
        if (width > widths[index]) {
            // Once rows are out, leave room, so that the header is not repeated for every further digit.
            widths[index] = started ? width + 2 + width / 4 : width;
            headerIsDue = true;
        }
    }

    private void writePage() throws IOException {
        if (headerIsDue) {
            out.write(started ? "\n" : "");
            writeLine(header);
            writeLine(Arrays.stream(widths)
                    .mapToObj(width -> new TableCell("─".repeat(width), TableCell.DIM))
                    .toList());
        }
        headerIsDue = false;
        started = true;
        for (List<TableCell> cells : page) {
            writeLine(cells);
        }
        page.clear();
    }

    private void writeLine(List<TableCell> cells) throws IOException {
        var line = new StringJoiner(GAP);
        for (int index = 0; index < widths.length; index++) {
            TableCell cell = cells.get(index);
            String text = color && !cell.style().isEmpty()
                    ? "\033[" + cell.style() + "m" + cell.text() + "\033[0m"
                    : cell.text();
            String padding = " ".repeat(Math.max(0, widths[index] - cell.width()));
            line.add(types.get(index).isNumber() ? padding + text : text + padding);
        }
        out.write(line.toString().stripTrailing() + "\n");
    }
}
