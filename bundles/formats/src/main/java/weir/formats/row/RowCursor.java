package weir.formats.row;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.io.Decoder;
import weir.api.io.Records;
import weir.formats.doubt.Convention;
import weir.formats.doubt.Site;
import weir.formats.text.Alphabet;
import weir.formats.text.Cell;
import weir.formats.text.TextBuffer;
import weir.formats.value.ColumnReader;

/** Reads one input. A batch ends where the bytes at hand do, so its rows' text stays in the buffer until the next. */
final class RowCursor implements Decoder.Cursor {
    private static final int FIRST_CAPACITY = 16;

    /** Bounds the heap of a batch where the columns are many, or a record yields many rows. */
    private static final int MOST_CELLS = 1 << 20;

    private final RowDecoder decoder;
    private final Decoder.Input input;
    private final TextBuffer text;
    private final Rows rows;
    private final ColumnReader[] readers;
    private final Cell cell = new Cell();
    private final List<Records.Flaw> flaws = new ArrayList<>();
    private long[] lines = new long[FIRST_CAPACITY];
    private int[] starts = new int[FIRST_CAPACITY];
    private int[] ends = new int[FIRST_CAPACITY];
    private int size;
    private @Nullable Survey survey;

    RowCursor(RowDecoder decoder, Decoder.Input input, TextBuffer text, Rows rows) {
        this.decoder = decoder;
        this.input = input;
        this.text = text;
        this.rows = rows;
        readers = new ColumnReader[decoder.columns().size()];
        Arrays.setAll(readers, column -> decoder.notations().reader(column, new ColumnSite(column)));
    }

    @Override
    public @Nullable Records read(int most) throws IOException {
        int wanted = Math.max(1, Math.min(most, MOST_CELLS / (readers.length + 1)));
        size = 0;
        flaws.clear();
        while (size < wanted) {
            if (rows.advance()) {
                addRow();
            } else if (size > 0) {
                break;
            } else if (text.hasEnded()) {
                rows.finish();
                return null;
            } else {
                text.refill();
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
                row -> Alphabet.guess(text.bytes(), starts[row], ends[row]),
                text.name());
    }

    @Override
    public void close() throws IOException {
        try (text) {
            if (survey != null) {
                survey.close();
            }
        }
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
            String complaint = readers[column].add(cell);
            if (complaint != null) {
                flaws.add(new Records.Flaw(size, nameOf(column) + ": " + cell.quoted() + " " + complaint, false));
            }
        }
    }

    private String nameOf(int column) {
        return "column " + decoder.columns().get(column).name().text();
    }

    private final class ColumnSite implements Site {
        private final int column;

        ColumnSite(int column) {
            this.column = column;
        }

        @Override
        public String place() {
            return text.name() + ":" + rows.line() + ": " + nameOf(column);
        }

        @Override
        public Alphabet alphabet() {
            return text.alphabet();
        }

        @Override
        public boolean favorsDecimalPoint() {
            return rows.favorsDecimalPoint();
        }

        @Override
        public @Nullable Convention lookAhead(Convention either, boolean thorough) {
            if (survey == null) {
                survey = decoder.survey(input);
            }
            Convention found = survey.find(column, either, thorough);
            List<Decoder.Input> family = input.family();
            return found == null && thorough && family.size() > 1
                    ? decoder.conventionOf(family, column, either)
                    : found;
        }
    }
}
