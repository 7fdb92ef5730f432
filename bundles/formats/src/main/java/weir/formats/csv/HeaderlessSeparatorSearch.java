package weir.formats.csv;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.syntax.ColumnDefinition;
import weir.formats.row.CellConcatenator;
import weir.formats.text.TextBuffer;

/** Finds the separator of a file with no header, whose cells are the declared columns in their order. */
final class HeaderlessSeparatorSearch {
    private HeaderlessSeparatorSearch() {}

    /** Leaves the text at the first line that is not skipped. Null if the text is blank. */
    static @Nullable CsvLayout run(TextBuffer text, CsvOptions options, List<ColumnDefinition.Read> columns)
            throws IOException {
        var sources = new int[columns.size()][];
        int needed = 0;
        for (int column = 0; column < sources.length; column++) {
            sources[column] = IntStream.range(
                            needed,
                            needed
                                    + CellConcatenator.sourcesOf(columns.get(column))
                                            .size())
                    .toArray();
            needed += sources[column].length;
        }
        List<CsvColumnMapping> mappings = List.of(new CsvColumnMapping(sources));
        var lines = new CsvLeadingLines(text, options);
        TextBuffer.BufferPosition start = text.mark();
        CsvLayout fallback = null;
        while (lines.next(true)) {
            for (CsvSeparator separator : options.separators()) {
                CsvRecordSplitter cells = lines.split(separator, 0);
                if (cells.filled() == 0 || !lines.suggests(separator)) {
                    continue;
                }
                fallback = new CsvLayout(
                        Objects.requireNonNullElse(options.separator(), CsvSeparator.COMMA),
                        mappings,
                        needed,
                        needed,
                        "",
                        false);
                boolean splits = cells.count() > 1 || options.separator() != null;
                boolean isProse = separator.equals(CsvSeparator.WHITESPACE)
                        && options.separator() == null
                        && cells.count() != needed;
                if (splits && !isProse && cells.count() >= needed && !cells.isMisquoted() && lines.commentMark() == 0) {
                    text.reset(start);
                    return new CsvLayout(
                            separator, mappings, Math.max(needed, cells.filled()), cells.count(), "", false);
                }
            }
            if (fallback != null && needed == 1 && lines.commentMark() == 0) {
                break;
            }
        }
        text.reset(start);
        return fallback == null && text.isTooLong(text.limit())
                ? new CsvLayout(
                        Objects.requireNonNullElse(options.separator(), CsvSeparator.COMMA),
                        mappings,
                        needed,
                        needed,
                        "",
                        false)
                : fallback;
    }
}
