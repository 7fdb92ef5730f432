package weir.formats.csv;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.io.Decoder;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.api.problem.Warnings;
import weir.api.syntax.ColumnDefinition;
import weir.formats.row.TextRowIterator;
import weir.formats.text.TextBuffer;

/** Finds the rows in separated values. */
public final class CsvLayoutDetector implements TextRowIterator.RowFinder {
    private final List<ColumnDefinition.Read> columns;
    private final CsvOptions options;
    private final @Nullable CsvUnpivot unpivot;

    /** @throws ScriptException if an option is wrong */
    public CsvLayoutDetector(Options options, List<ColumnDefinition.Read> columns) {
        this.columns = List.copyOf(columns);
        this.options = CsvOptions.of(options);
        unpivot = CsvUnpivot.of(options, columns);
    }

    @Override
    public TextRowIterator in(TextBuffer text, Decoder.Input input, Warnings warnings) throws IOException {
        CsvLayout layout = options.header()
                ? new CsvHeaderSearch(
                                text,
                                options,
                                columns.stream()
                                        .map(ColumnDefinition.Read::type)
                                        .toList(),
                                cells -> new CsvHeaderMatch(cells, columns, unpivot))
                        .run()
                : HeaderlessSeparatorSearch.run(text, options, columns);
        if (layout != null) {
            return new CsvRowIterator(text, options, layout, columns, unpivot, warnings);
        }
        if (!text.isExhausted() && options.header()) {
            throw text.failure(
                    1, "no header can be found at the top; skip, delimiter and quote say where and how to look");
        }
        if (input.isRepeatable() && options.header() && input.family().size() == 1) {
            throw new RunException(text.name() + ": is empty, and lacks even a header");
        }
        if (input.isRepeatable()) {
            warnings.warn("empty files", text.name() + ": is empty");
        }
        var none = new CsvLayout(
                CsvSeparator.COMMA,
                List.of(new CsvColumnMapping(new int[columns.size()][0])),
                Integer.MAX_VALUE,
                0,
                "",
                false);
        return new CsvRowIterator(text, options, none, columns, unpivot, warnings);
    }
}
