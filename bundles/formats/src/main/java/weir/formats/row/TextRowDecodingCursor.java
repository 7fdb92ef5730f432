package weir.formats.row;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.io.Decoder;
import weir.api.io.Records;
import weir.api.problem.RunException;
import weir.formats.ambiguity.AmbiguousValueException;
import weir.formats.ambiguity.ColumnReaderContext;
import weir.formats.ambiguity.NumberOrDateConvention;
import weir.formats.chunk.BulkColumnParser;
import weir.formats.chunk.ChunkCellOffsets;
import weir.formats.chunk.ParallelChunkReader;
import weir.formats.chunk.ParallelReadOptions;
import weir.formats.text.CellBytes;
import weir.formats.text.TextBuffer;
import weir.formats.text.Utf8StringDecoder;
import weir.formats.value.ColumnReader;

/** Reads one input. A batch ends where the bytes at hand do, so its rows' text stays in the buffer until the next. */
final class TextRowDecodingCursor implements Decoder.Cursor {
    private static final int FIRST_CAPACITY = 16;

    /** Bounds the heap of a batch where the columns are many, or a record yields many rows. */
    private static final int MOST_CELLS = 1 << 20;

    private final TextFormatDecoder decoder;
    private final Decoder.Input input;
    private final TextBuffer text;
    private final TextRowIterator rows;
    private final ColumnReader[] readers;
    private final CellBytes cell = new CellBytes();
    private final List<Records.Flaw> flaws = new ArrayList<>();
    private final List<Records.Guess> guesses = new ArrayList<>();
    private final int[] timeColumns;
    private @Nullable RunException failure;
    private long[] lines = new long[FIRST_CAPACITY];
    private int[] starts = new int[FIRST_CAPACITY];
    private int[] ends = new int[FIRST_CAPACITY];
    private int size;
    private @Nullable AmbiguousValueLookahead lookahead;
    private @Nullable ParallelChunkReader chunks;
    private ParallelChunkReader.@Nullable ChunkRows table;
    private int tableRowsGiven;

    TextRowDecodingCursor(TextFormatDecoder decoder, Decoder.Input input, TextBuffer text, TextRowIterator rows) {
        this.decoder = decoder;
        this.input = input;
        this.text = text;
        this.rows = rows;
        readers = new ColumnReader[decoder.columns().size()];
        Arrays.setAll(readers, column -> decoder.notations().reader(column, new ColumnSite(column)));
        timeColumns = IntStream.range(0, readers.length)
                .filter(column -> decoder.columns().get(column).type() == Type.TIMESTAMP)
                .toArray();
    }

    @Override
    public @Nullable Records read(int most) throws IOException {
        int wanted = Math.max(1, Math.min(most, MOST_CELLS / (readers.length + 1)));
        size = 0;
        flaws.clear();
        guesses.clear();
        while (size < wanted) {
            if (table != null) {
                return nextOf(table, wanted);
            } else if (advance()) {
                addRow();
            } else if (size > 0) {
                break;
            } else if (text.hasEnded()) {
                rows.finish();
                return null;
            } else {
                readOn();
            }
        }
        var columns = new ArrayList<Column>(readers.length);
        for (ColumnReader reader : readers) {
            columns.add(reader.take());
        }
        return new Records(
                        columns,
                        Arrays.copyOf(lines, size),
                        flaws,
                        row -> Utf8StringDecoder.lenient(
                                text.bytes(), starts[row], Math.min(ends[row], starts[row] + text.longestRecord())),
                        text.name())
                .with(guesses);
    }

    @Override
    public void close() throws IOException {
        try (text) {
            if (lookahead != null) {
                lookahead.close();
            }
        }
    }

    /** The rows of a live input that came before a failure are given first. */
    private boolean advance() {
        if (failure != null) {
            throw failure;
        }
        try {
            return rows.advance();
        } catch (RunException unreadable) {
            if (size == 0 || !text.isLive()) {
                throw unreadable;
            }
            failure = unreadable;
            return false;
        }
    }

    /** Gets the next chunk as a table, or else more bytes. */
    private void readOn() throws IOException {
        if (chunks == null) {
            chunks = divide();
        }
        table = chunks != null && rows.isTabular() && text.position() == text.limit() ? chunks.take() : null;
        tableRowsGiven = 0;
        if (table == null) {
            text.refill();
        }
    }

    /** Null if the input cannot be read in chunks, or not yet. One that is followed is never read ahead. */
    private @Nullable ParallelChunkReader divide() {
        ParallelReadOptions options = decoder.options();
        TextRowIterator.TabularRows tabular =
                options != null && input.isRepeatable() ? rows.tabular().orElse(null) : null;
        if (options == null || tabular == null || parsers().size() < readers.length) {
            return null;
        }
        int[] cells = tabular.cells().stream().mapToInt(Integer::intValue).toArray();
        return text.divert(in -> new ParallelChunkReader(in, options, tabular.splitter(), cells, this::parsers));
    }

    private List<BulkColumnParser> parsers() {
        var parsers = new ArrayList<BulkColumnParser>(readers.length);
        for (ColumnReader reader : readers) {
            reader.bulkParser().ifPresent(parsers::add);
        }
        return parsers;
    }

    private Records nextOf(ParallelChunkReader.ChunkRows whole, int wanted) {
        ChunkCellOffsets grid = whole.grid();
        int first = tableRowsGiven;
        int count = Math.min(wanted, grid.rows() - first);
        var columns = new ArrayList<>(whole.columns());
        if (count < grid.rows()) {
            columns.replaceAll(column -> column.slice(first, first + count));
        }
        long line = text.line();
        text.passLines(count);
        tableRowsGiven += count;
        table = tableRowsGiven < grid.rows() ? whole : null;
        return Records.successive(
                columns,
                count,
                line,
                row -> Utf8StringDecoder.lenient(grid.bytes(), grid.from(first + row, 0), grid.end(first + row)),
                text.name());
    }

    private void addRow() {
        String damage = rows.damage();
        if (damage == null) {
            addCells();
        } else {
            Arrays.stream(readers).forEach(ColumnReader::addNull);
            flaws.add(new Records.Flaw(size, damage, true));
        }
        if (size == lines.length) {
            lines = Arrays.copyOf(lines, size * 2);
            starts = Arrays.copyOf(starts, size * 2);
            ends = Arrays.copyOf(ends, size * 2);
        }
        lines[size] = rows.line();
        starts[size] = rows.start();
        ends[size++] = rows.end();
    }

    private void addCells() {
        for (int column = 0; column < readers.length; column++) {
            rows.select(column, cell);
            try {
                String complaint = readers[column].add(cell);
                if (complaint != null) {
                    flaws.add(new Records.Flaw(size, nameOf(column) + ": " + cell.quoted() + " " + complaint, false));
                }
            } catch (AmbiguousValueException ambiguous) {
                if (!text.isLive()) {
                    throw new RunException(ambiguous.place() + ": " + ambiguous.getMessage(), ambiguous);
                }
                readers[column].addNull();
                flaws.add(new Records.Flaw(size, nameOf(column) + ": " + ambiguous.getMessage(), false));
            }
        }
        for (int column : timeColumns) {
            OptionalLong other = readers[column].otherReading();
            if (other.isPresent()) {
                guesses.add(new Records.Guess(
                        size, decoder.columns().get(column).name().text(), other.getAsLong()));
            }
        }
    }

    private String nameOf(int column) {
        return "column " + decoder.columns().get(column).name().text();
    }

    private final class ColumnSite implements ColumnReaderContext {
        private final int column;

        ColumnSite(int column) {
            this.column = column;
        }

        @Override
        public String place() {
            return text.name() + ":" + rows.line() + ": " + nameOf(column);
        }

        @Override
        public String unescape(String written) {
            return rows.unescape(written);
        }

        @Override
        public boolean favorsDecimalPoint() {
            return rows.favorsDecimalPoint();
        }

        @Override
        public @Nullable NumberOrDateConvention lookAhead(NumberOrDateConvention either, boolean thorough) {
            if (lookahead == null) {
                lookahead = decoder.lookahead(input);
            }
            NumberOrDateConvention found = lookahead.find(column, either, thorough);
            List<Decoder.Input> family = input.family();
            return found == null && thorough && family.size() > 1
                    ? decoder.conventionOf(family, column, either)
                    : found;
        }
    }
}
