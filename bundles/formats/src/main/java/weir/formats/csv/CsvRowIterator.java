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
import weir.formats.row.CellConcatenator;
import weir.formats.row.TextRowIterator;
import weir.formats.text.CellBytes;
import weir.formats.text.TextBuffer;
import weir.formats.text.Utf8StringDecoder;

/** The rows below a header. Lines with no value and comments are none, and a further header governs the rows below it. */
final class CsvRowIterator implements TextRowIterator {
    private static final int SPARE_CELLS = 64;

    private final TextBuffer text;
    private final CsvOptions options;
    private final Warnings warnings;
    private final int columnCount;
    private final int[] typed;
    private final CsvRecordSplitter record;
    private final CellConcatenator.CellParts cells;
    private final CellConcatenator concatenator = new CellConcatenator();
    private final RepeatedHeaderDetector headers;
    private final CsvLayout first;
    private CsvLayout layout;
    private CsvColumnMapping[] mappings;
    private CommentLineDetector comments;
    private byte[] header;
    private int shape;
    private long line;
    private int start;
    private int end;
    private @Nullable String damage;
    private long emptyRows;
    private long firstEmptyLine;

    CsvRowIterator(
            TextBuffer text,
            CsvOptions options,
            CsvLayout layout,
            List<ColumnDefinition.Read> columns,
            @Nullable CsvUnpivot unpivot,
            Warnings warnings) {
        this.text = text;
        this.options = options;
        this.warnings = warnings;
        first = layout;
        columnCount = columns.size();
        record = new CsvRecordSplitter(text, layout.separator(), options.quote(), layout.width() + SPARE_CELLS);
        cells = record::select;
        typed = IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).type() != Type.STRING)
                .toArray();
        headers = new RepeatedHeaderDetector(columns, unpivot);
        adopt(layout);
    }

    private void adopt(CsvLayout next) {
        layout = next;
        mappings = next.mappings().toArray(CsvColumnMapping[]::new);
        shape = mappings.length;
        comments = new CommentLineDetector(text, options, next, !isTyped(0), warnings);
        // One text alone may well be the same as its header.
        header = next.fault() == null && (typed.length > 0 || next.width() > 1)
                ? next.header().getBytes(StandardCharsets.UTF_8)
                : new byte[0];
    }

    @Override
    public boolean advance() {
        if (++shape < mappings.length) {
            return true;
        }
        shape = mappings.length;
        while (true) {
            text.settle();
            if (text.position() == text.limit()) {
                return false;
            }
            boolean isWhole = record.split(text.position());
            start = text.position();
            line = text.line();
            if (text.isTooLong(isWhole ? record.end() : text.limit())) {
                damage = text.tooLong();
                end = text.lineEnd();
                text.passLine();
                shape = 0;
                return true;
            }
            if (!isWhole) {
                return false;
            }
            boolean isRow = examine();
            end = record.end();
            text.pass(end, record.innerLines());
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
        return end;
    }

    @Override
    public @Nullable String damage() {
        return damage;
    }

    @Override
    public void select(int column, CellBytes cell) {
        int[] sources = mappings[shape].cellsOf(column);
        if (sources.length == 1) {
            record.select(sources[0], cell);
        } else if (sources.length == 0) {
            byte[] fixed = mappings[shape].textOf(column);
            cell.view(fixed, 0, fixed.length);
        } else {
            concatenator.join(sources, cells, cell);
        }
    }

    @Override
    public String unescape(String cell) {
        return options.escapesFormulas() ? SpreadsheetFormulaEscaping.unescape(cell) : cell;
    }

    @Override
    public boolean favorsDecimalPoint() {
        return layout.separator().favorsDecimalPoint();
    }

    @Override
    public Optional<TabularRows> tabular() {
        if (!isTabular() || mappings.length != 1) {
            return Optional.empty();
        }
        byte[] separator = layout.separator().text().getBytes(StandardCharsets.UTF_8);
        List<int[]> sources =
                IntStream.range(0, columnCount).mapToObj(mappings[0]::cellsOf).toList();
        boolean plain = separator.length == 1
                && layout.fewestCells() <= layout.width()
                && layout.width() < CsvRecordSplitter.MOST_CELLS
                && sources.stream().allMatch(source -> source.length == 1 && source[0] < layout.width());
        RepeatedHeaderDetector unseen = options.header() && headers.isAllText() ? headers : null;
        return plain
                ? Optional.of(new TabularRows(
                        new UnquotedCsvLineSplitter(
                                separator[0], options, layout.width(), header, text.longestRecord(), unseen),
                        sources.stream().map(source -> source[0]).toList()))
                : Optional.empty();
    }

    @Override
    public boolean isTabular() {
        return layout.header().equals(first.header());
    }

    @Override
    public void finish() {
        if (emptyRows > 0 && !text.isLive()) {
            warnOfEmptyRows();
        }
    }

    /** Whether the record that was just split is a row, damaged or not. */
    private boolean examine() {
        if (comments.includes(record)) {
            if (layout.headerIsComment() && record.split(start + options.commentMark().length)) {
                var unused = takeHeader();
            }
            record.cutToFirstLine();
            return false;
        }
        if (!record.isMisquoted()) {
            if (hasNoValue()) {
                countEmptyRow();
                return false;
            }
            if (Arrays.equals(text.bytes(), start, record.end(), header, 0, header.length) || takeHeader()) {
                return false;
            }
        }
        boolean fits = !record.isMisquoted() && (options.ragged() || hasRightWidth());
        if (!fits && record.innerLines() > 0) {
            record.cutToFirstLine();
        }
        damage = layout.fault() != null ? layout.fault() : fits ? null : describeDamage();
        return true;
    }

    /** Whether the record is a further header, which then holds. */
    private boolean takeHeader() {
        CsvHeaderMatch found = options.header() && !record.isMisquoted() ? headers.in(record, layout) : null;
        if (found == null) {
            return false;
        }
        var next = new CsvLayout(
                layout.separator(),
                found.mappings(),
                record.filled(),
                record.count(),
                Utf8StringDecoder.lenient(text.bytes(), start, record.end()),
                layout.headerIsComment());
        String fault = found.fault().orElse(null);
        if (fault != null && !text.isLive()) {
            throw text.failure(line, fault);
        }
        adopt(fault == null ? next : next.spoiltBy(fault));
        return true;
    }

    /** A pair of quotes is a value if it is alone in its line, or an empty text where NULLs are not quoted. */
    private boolean hasNoValue() {
        if (record.filled() > 0) {
            return false;
        }
        int[] quoted =
                IntStream.range(0, record.count()).filter(record::isQuoted).toArray();
        return quoted.length == 0
                || (layout.width() > 1 && Arrays.stream(quoted).anyMatch(this::isTyped));
    }

    private boolean isTyped(int cell) {
        return mappings.length > 0 && Arrays.stream(typed).anyMatch(column -> mappings[0].reads(column, cell));
    }

    /** A blank line is a row only where there is one column. A live input has no end at which to sum up. */
    private void countEmptyRow() {
        if (record.count() > 1 || layout.width() == 1) {
            firstEmptyLine = emptyRows++ == 0 ? line : firstEmptyLine;
            if (text.isLive()) {
                warnOfEmptyRows();
                emptyRows = 0;
            }
        }
    }

    private void warnOfEmptyRows() {
        warnings.warn(
                "rows with no value",
                text.name() + ": " + emptyRows
                        + (emptyRows == 1
                                ? " row with no value was passed over, at line "
                                : " rows with no value were passed over, the first at line ")
                        + firstEmptyLine);
    }

    private boolean hasRightWidth() {
        return record.count() >= layout.fewestCells() && record.filled() <= layout.width();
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
