package weir.formats.csv;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.problem.Warnings;
import weir.api.syntax.ColumnDefinition;
import weir.formats.row.Joiner;
import weir.formats.row.Rows;
import weir.formats.text.Cell;
import weir.formats.text.TextBuffer;

/** The rows below a header. Blank lines, lines of separators alone, comments and repeats of the header are none. */
final class CsvRows implements Rows {
    private static final int SPARE_CELLS = 64;

    private final TextBuffer text;
    private final CsvOptions options;
    private final Layout layout;
    private final Shape[] shapes;
    private final int columnCount;
    private final Splitter record;
    private final Joiner.Parts cells;
    private final Joiner joiner = new Joiner();
    private final Comments comments;
    private final byte[] header;
    private int shape;
    private int mostCells = -1;
    private long line;
    private int start;
    private @Nullable String damage;

    CsvRows(
            TextBuffer text,
            CsvOptions options,
            Layout layout,
            List<ColumnDefinition.Read> columns,
            Warnings warnings) {
        this.text = text;
        this.options = options;
        this.layout = layout;
        shapes = layout.shapes().toArray(Shape[]::new);
        shape = shapes.length;
        columnCount = columns.size();
        record = new Splitter(text, layout.separator(), options.quote(), layout.width() + SPARE_CELLS);
        cells = record::select;
        int[] typed = IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).type() != Type.STRING)
                .toArray();
        boolean startsWithText = Arrays.stream(typed).noneMatch(column -> shapes[0].reads(column, 0));
        comments = new Comments(text, options, layout, startsWithText, warnings);
        // One text alone may well be the same as its header.
        header =
                typed.length > 0 || layout.width() > 1 ? layout.header().getBytes(StandardCharsets.UTF_8) : new byte[0];
    }

    @Override
    public boolean advance() {
        if (++shape < shapes.length) {
            return true;
        }
        shape = shapes.length;
        while (true) {
            text.settle();
            if (text.position() == text.limit() || !record.split(text.position())) {
                return false;
            }
            start = text.position();
            line = text.line();
            boolean isRow = examine();
            text.pass(record.end(), record.innerLines());
            if (isRow) {
                shape = 0;
                return true;
            }
        }
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public int start() {
        return start;
    }

    @Override
    public int end() {
        return record.end();
    }

    @Override
    public @Nullable String damage() {
        return damage;
    }

    @Override
    public void select(int column, Cell cell) {
        int[] sources = shapes[shape].cellsOf(column);
        if (sources.length == 1) {
            record.select(sources[0], cell);
        } else if (sources.length == 0) {
            byte[] fixed = shapes[shape].textOf(column);
            cell.view(fixed, 0, fixed.length);
        } else {
            joiner.join(sources, cells, cell);
        }
    }

    @Override
    public boolean favorsDecimalPoint() {
        return layout.separator().favorsDecimalPoint();
    }

    /** Not before the first sound row, which has a say in how many cells the others may have. */
    @Override
    public Optional<Tabular> tabular() {
        byte[] separator = layout.separator().text().getBytes(StandardCharsets.UTF_8);
        List<int[]> sources =
                IntStream.range(0, columnCount).mapToObj(shapes[0]::cellsOf).toList();
        boolean plain = separator.length == 1
                && shapes.length == 1
                && layout.fewestCells() <= layout.width()
                && layout.width() < Splitter.MOST_CELLS
                && (options.ragged() || mostCells >= 0)
                && sources.stream().allMatch(source -> source.length == 1 && source[0] < layout.width());
        return plain
                ? Optional.of(new Tabular(
                        new PlainLines(separator[0], options, layout.width(), header, text.longestRecord()),
                        sources.stream().map(source -> source[0]).toList()))
                : Optional.empty();
    }

    /** Whether the record that was just split is a row, damaged or not. */
    private boolean examine() {
        if (comments.includes(record)) {
            record.cutToFirstLine();
            return false;
        }
        if (!record.isMisquoted()
                && (isBlank() || Arrays.equals(text.bytes(), start, record.end(), header, 0, header.length))) {
            return false;
        }
        boolean fits = !record.isMisquoted() && (options.ragged() || hasRightWidth());
        if (!fits && record.innerLines() > 0) {
            record.cutToFirstLine();
        }
        damage = fits ? null : describeDamage();
        return true;
    }

    /** In a file of one column, a pair of quotes is how a NULL differs from a blank line. */
    private boolean isBlank() {
        return record.filled() == 0
                && !(layout.width() == 1 && record.end() - start == 2 && text.bytes()[start] == '"');
    }

    /** Empty cells past the header's pass if the first row has them too. Else they are the sign of a stray separator. */
    private boolean hasRightWidth() {
        if (record.count() < layout.fewestCells() || record.filled() > layout.width()) {
            return false;
        }
        if (mostCells < 0) {
            mostCells = Math.max(layout.width(), record.count());
        }
        return record.count() <= mostCells;
    }

    private String describeDamage() {
        if (record.isMisquoted()) {
            return "a quote is not closed where its cell ends; if quotes are plain text here, set quote = ''";
        }
        int expected = record.count() < layout.fewestCells() ? layout.fewestCells() : layout.width();
        return "the row has " + record.count() + (record.count() == 1 ? " cell" : " cells") + " instead of " + expected
                + "; if its first cells are in their right columns, set ragged = true";
    }
}
