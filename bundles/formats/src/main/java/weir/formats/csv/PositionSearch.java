package weir.formats.csv;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.syntax.ColumnDefinition;
import weir.formats.row.Joiner;
import weir.formats.text.TextBuffer;

/** Finds the separator of a file with no header, whose cells are the declared columns in their order. */
final class PositionSearch {
    private PositionSearch() {}

    /** Leaves the text at the first line that is not skipped. Null if the text is blank. */
    static @Nullable Layout run(TextBuffer text, CsvOptions options, List<ColumnDefinition.Read> columns)
            throws IOException {
        var sources = new int[columns.size()][];
        int needed = 0;
        for (int column = 0; column < sources.length; column++) {
            sources[column] = IntStream.range(
                            needed,
                            needed + Joiner.sourcesOf(columns.get(column)).size())
                    .toArray();
            needed += sources[column].length;
        }
        List<Shape> shapes = List.of(new Shape(sources));
        var lines = new TopLines(text, options);
        TextBuffer.Mark start = text.mark();
        Layout fallback = null;
        while (lines.next(true)) {
            for (Separator separator : options.separators()) {
                Splitter cells = lines.split(separator, 0);
                if (cells.filled() == 0 || !lines.suggests(separator)) {
                    continue;
                }
                fallback = new Layout(
                        Objects.requireNonNullElse(options.separator(), Separator.COMMA),
                        shapes,
                        needed,
                        needed,
                        "",
                        false);
                boolean splits = cells.count() > 1 || options.separator() != null;
                boolean isProse = separator.equals(Separator.WHITESPACE)
                        && options.separator() == null
                        && cells.count() != needed;
                if (splits && !isProse && cells.count() >= needed && !cells.isMisquoted() && lines.commentMark() == 0) {
                    text.reset(start);
                    return new Layout(separator, shapes, Math.max(needed, cells.filled()), cells.count(), "", false);
                }
            }
            if (fallback != null && needed == 1 && lines.commentMark() == 0) {
                break;
            }
        }
        text.reset(start);
        return fallback == null && text.isTooLong(text.limit())
                ? new Layout(
                        Objects.requireNonNullElse(options.separator(), Separator.COMMA),
                        shapes,
                        needed,
                        needed,
                        "",
                        false)
                : fallback;
    }
}
