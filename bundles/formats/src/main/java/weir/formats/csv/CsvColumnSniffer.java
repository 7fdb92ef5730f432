package weir.formats.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.plugin.Options;
import weir.api.problem.Warnings;
import weir.formats.row.DetectedFileColumns;
import weir.formats.row.HeaderNameLookup;
import weir.formats.text.CellBytes;
import weir.formats.text.TextBuffer;

/** Finds the separator and the header of a file from its first lines alone. */
public final class CsvColumnSniffer {
    private static final int MOST_LINES = 200;

    /** A separator is taken if this share of the lines agree on a width under it. */
    private static final double CONVINCING = 0.8;

    private record OutlineLine(List<String> cells, boolean isComment) {}

    /** The lines of the commonest width under one separator. */
    private record CommonestLines(List<OutlineLine> lines, double share) {}

    private CsvColumnSniffer() {}

    public static DetectedFileColumns of(TextBuffer text, Warnings warnings) throws IOException {
        CommonestLines best = new CommonestLines(List.of(), 0);
        for (List<OutlineLine> lines : split(text).values()) {
            CommonestLines commonestLines = bodyOf(lines);
            best = best.share < CONVINCING && commonestLines.share > best.share ? commonestLines : best;
        }
        List<OutlineLine> rows =
                best.lines.stream().filter(line -> !line.isComment).toList();
        if (rows.isEmpty()) {
            throw text.failure(1, "no table of two or more columns can be found at the top");
        }
        Optional<OutlineLine> header = isHeader(rows)
                ? Optional.of(rows.get(0))
                : best.lines.stream().findFirst().filter(OutlineLine::isComment);
        header.map(line -> line.cells.stream()
                        .filter(name -> !name.isBlank()
                                && new HeaderNameLookup(line.cells).find(name).size() > 1)
                        .distinct()
                        .toList())
                .filter(twice -> !twice.isEmpty())
                .ifPresent(twice -> warnings.warn(
                        "headers that come twice",
                        text.name() + ": the columns called " + CellBytes.listed(twice)
                                + " are left out, since several have that name; rename them"));
        return new DetectedFileColumns(
                "csv",
                header.map(CsvColumnSniffer::names)
                        .orElseGet(
                                () -> IntStream.rangeClosed(1, rows.get(0).cells.size())
                                        .mapToObj(number -> "column_" + number)
                                        .toList()),
                header.isPresent(),
                header.filter(OutlineLine::isComment).map(line -> "#").orElse(null),
                null);
    }

    private static Map<CsvSeparator, List<OutlineLine>> split(TextBuffer text) throws IOException {
        var splits = new LinkedHashMap<CsvSeparator, List<OutlineLine>>();
        CsvSeparator.USUAL.forEach(separator -> splits.put(separator, new ArrayList<>()));
        var lines = new CsvLeadingLines(text, CsvOptions.of(Options.NONE));
        for (int seen = 0; seen < MOST_LINES && lines.next(true); seen++) {
            for (var split : splits.entrySet()) {
                CsvRecordSplitter cells = lines.split(split.getKey(), lines.commentMark());
                if (cells.filled() > 0 && !cells.isMisquoted()) {
                    split.getValue().add(new OutlineLine(cells.texts(), lines.commentMark() > 0));
                }
            }
        }
        return splits;
    }

    private static CommonestLines bodyOf(List<OutlineLine> lines) {
        List<OutlineLine> plain = lines.stream().filter(line -> !line.isComment).toList();
        Map<Integer, Long> widths = plain.stream()
                .map(line -> line.cells.size())
                .filter(width -> width > 1)
                .collect(Collectors.groupingBy(width -> width, TreeMap::new, Collectors.counting()));
        return widths.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(commonest -> new CommonestLines(
                        lines.stream()
                                .filter(line -> line.cells.size() == commonest.getKey())
                                .dropWhile(CsvColumnSniffer::isTitle)
                                .toList(),
                        (double) commonest.getValue() / plain.size()))
                .orElse(new CommonestLines(List.of(), 0));
    }

    /** A spreadsheet pads a title with empty cells. */
    private static boolean isTitle(OutlineLine line) {
        return line.cells.stream().filter(cell -> !cell.isEmpty()).count() < Math.max(2, line.cells.size() / 2);
    }

    /** It is one if it has no value, or a word above a column of values. */
    private static boolean isHeader(List<OutlineLine> rows) {
        List<String> first = rows.get(0).cells;
        return first.stream().noneMatch(CsvColumnSniffer::isValue)
                || IntStream.range(0, first.size())
                        .anyMatch(cell -> first.get(cell).length() > 2
                                && !isValue(first.get(cell))
                                && rows.stream()
                                                .skip(1)
                                                .filter(row -> isValue(row.cells.get(cell)))
                                                .count()
                                        >= CONVINCING * (rows.size() - 1));
    }

    private static boolean isValue(String cell) {
        return CsvHeaderSearch.VALUE.matcher(cell).matches();
    }

    /** A header that is empty or comes twice cannot be named. */
    private static List<String> names(OutlineLine header) {
        var names = new HeaderNameLookup(header.cells);
        return names.all().stream()
                .filter(name -> !name.isEmpty() && names.find(name).size() == 1)
                .toList();
    }
}
