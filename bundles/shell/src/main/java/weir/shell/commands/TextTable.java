package weir.shell.commands;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Texts in aligned columns. */
final class TextTable {
    private TextTable() {}

    static String of(List<String> header, List<List<String>> body) {
        List<List<String>> rows = Stream.concat(Stream.of(header), body.stream())
                .map(row -> row.stream().map(TextTable::plain).toList())
                .toList();
        var widths = new int[header.size()];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths, column -> Math.max(widths[column], row.get(column).length()));
        }
        var text = new StringBuilder();
        for (List<String> row : rows) {
            String line = IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(Collectors.joining("  "));
            text.append(line.stripTrailing()).append('\n');
        }
        return text.toString();
    }

    /** A text that a terminal only shows. */
    static String plain(String text) {
        return text.replaceAll("\\p{Cc}+ *", " ");
    }

    static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
