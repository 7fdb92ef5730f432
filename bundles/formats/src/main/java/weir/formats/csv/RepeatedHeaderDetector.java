package weir.formats.csv;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.syntax.ColumnDefinition;
import weir.formats.row.CellConcatenator;
import weir.formats.text.CellBytes;

/** Finds a header among the rows, as where files were joined. It may have other columns, or another order. */
final class RepeatedHeaderDetector {
    private final List<ColumnDefinition.Read> columns;
    private final @Nullable CsvUnpivot unpivot;
    private final byte[][] names;
    private final int[] typed;
    private final CellBytes cell = new CellBytes();

    /** Has the bit of each name's length, which rules out most cells. */
    private final long lengths;

    RepeatedHeaderDetector(List<ColumnDefinition.Read> columns, @Nullable CsvUnpivot unpivot) {
        this.columns = columns;
        this.unpivot = unpivot;
        names = IntStream.range(0, columns.size())
                .filter(column -> unpivot == null || !unpivot.fills(column))
                .mapToObj(columns::get)
                .flatMap(column -> CellConcatenator.sourcesOf(column).stream())
                .map(name -> name.strip().getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        typed = IntStream.range(0, columns.size())
                .filter(column -> columns.get(column).type() != Type.STRING)
                .toArray();
        long bits = 0;
        for (byte[] name : names) {
            bits |= 1L << name.length;
        }
        lengths = bits;
    }

    /** Whether all columns are texts, so that any line could be a row. */
    boolean isAllText() {
        return typed.length == 0;
    }

    /** Whether some bytes may be one of the declared names, in any letter case. Any thread may ask. */
    boolean mayBeName(byte[] bytes, int from, int to) {
        if ((lengths >>> (to - from) & 1) == 0) {
            return false;
        }
        for (byte[] name : names) {
            int same = 0;
            while (name.length == to - from
                    && same < name.length
                    && (name[same] < 0 || (name[same] | ' ') == (bytes[from + same] | ' '))) {
                same++;
            }
            if (same == to - from && same > 0) {
                return true;
            }
        }
        return false;
    }

    /** The header that a record is, if it is one. One that lacks a column must have more to show that it is no row. */
    @Nullable
    CsvHeaderMatch in(CsvRecordSplitter record, CsvLayout layout) {
        if (!hasName(record) || (isAllText() && layout.fault() == null && !mayBeAmongTexts(record, layout))) {
            return null;
        }
        var header = new CsvHeaderMatch(record.texts(), columns, unpivot);
        boolean isPartial =
                !isAllText() && header.width() > 1 && !header.hasValue() && 2 * header.found() >= names.length;
        return header.hasAll() || isPartial ? header : null;
    }

    private boolean hasName(CsvRecordSplitter record) {
        for (int index = Math.min(record.filled(), CsvRecordSplitter.MOST_CELLS) - 1; index >= 0; index--) {
            record.select(index, cell);
            if (mayBeName(cell.bytes(), cell.from(), cell.to())) {
                return true;
            }
        }
        return false;
    }

    /** One text alone may well be a column's name, and so may texts that are quoted where the header was not. */
    private boolean mayBeAmongTexts(CsvRecordSplitter record, CsvLayout layout) {
        return (names.length > 1 || reorders(record, layout))
                && (!record.isQuoted(0) || layout.header().contains("\""));
    }

    /** Whether a record has the cells of a header of several, the undeclared ones too. */
    private static boolean reorders(CsvRecordSplitter record, CsvLayout layout) {
        String[] header = layout.header()
                .replace("\"", "")
                .split(Pattern.quote(layout.separator().text()), -1);
        return layout.width() > 1 && wordsOf(record.texts()).equals(wordsOf(List.of(header)));
    }

    private static List<String> wordsOf(List<String> cells) {
        return cells.stream()
                .map(text -> text.strip().toLowerCase(Locale.ROOT))
                .filter(text -> !text.isEmpty())
                .sorted()
                .toList();
    }
}
