package weir.formats.csv;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.formats.text.TextBuffer;

/**
 * Finds the first line that names all the columns, under any usual separator. Titles and comments can do so by chance, so
 * a line that looks like one gives way to a plain header below it.
 */
final class CsvHeaderSearch {
    static final Pattern VALUE = Pattern.compile("[-+]?[.,]?\\d[-+\\d.,:/ TZeE]*(?:[AP]M|UTC)?|NA|N/A|null");

    private final TextBuffer text;
    private final CsvOptions options;
    private final Function<List<String>, CsvHeaderMatch> matcher;
    private final List<Type> types;
    private final List<SkippedLine> skippedLine = new ArrayList<>();
    private @Nullable HeaderCandidate best;

    /** A line that is no comment, under one separator. */
    private record SkippedLine(long line, CsvSeparator separator, List<String> cells) {}

    private record HeaderCandidate(CsvHeaderMatch header, CsvLayout layout, long line, TextBuffer.BufferPosition body) {
        boolean isConvincing() {
            return header.hasAll() && header.width() > 1 && !layout.headerIsComment() && !isAligned();
        }

        boolean isAligned() {
            return layout.separator().equals(CsvSeparator.WHITESPACE);
        }

        boolean beats(HeaderCandidate other) {
            if (header.hasAll() != other.header.hasAll() || isConvincing() != other.isConvincing()) {
                return header.hasAll() && !other.isConvincing();
            }
            if (header.found() != other.header.found()) {
                return header.found() > other.header.found();
            }
            if (line != other.line) {
                return other.layout.headerIsComment() && !layout.headerIsComment();
            }
            return isAligned() == other.isAligned() ? header.width() > other.header.width() : other.isAligned();
        }
    }

    CsvHeaderSearch(
            TextBuffer text, CsvOptions options, List<Type> types, Function<List<String>, CsvHeaderMatch> matcher) {
        this.types = types;
        this.text = text;
        this.options = options;
        this.matcher = matcher;
    }

    /** Leaves the text at the line after the header. Null if the text is blank. */
    @Nullable
    CsvLayout run() throws IOException {
        var lines = new CsvLeadingLines(text, options);
        TextBuffer.BufferPosition top = text.mark();
        while ((best == null || !best.isConvincing())
                && !hasRowsUnderWrongHeader()
                && lines.next(best == null || !best.header.hasAll())) {
            int mark = lines.commentMark();
            if (best != null && best.header.hasAll() && mark == 0 && opensQuote(lines.line())) {
                // The lines within a cell are no headers.
                break;
            }
            for (CsvSeparator separator : options.separators()) {
                if (lines.suggests(separator)) {
                    tryLine(lines, separator, mark);
                }
            }
        }
        HeaderCandidate chosen = best;
        if (chosen == null) {
            return null;
        }
        String fault = chosen.header.fault().orElse(null);
        if (fault != null) {
            if (!text.isLive()) {
                throw text.failure(chosen.line, fault);
            }
            boolean isRow =
                    chosen.header.hasValue() || chosen.line > top.line() || chosen.body.position() == text.limit();
            text.reset(isRow ? top : chosen.body);
            return chosen.layout.spoiltBy(fault);
        }
        for (SkippedLine above : skippedLine) {
            if (above.line < chosen.line && looksLikeRow(above, chosen.layout)) {
                if (text.isLive()) {
                    text.reset(top);
                    return chosen.layout.spoiltBy("it stands above the header; send the header first");
                }
                throw text.failure(
                        above.line,
                        "this looks like a row, but the header comes only in line " + chosen.line
                                + "; move the header to the top, or pass over what is above it with skip = "
                                + (chosen.line - 1));
            }
        }
        text.reset(chosen.body);
        return chosen.header.width() == 1 && options.separator() == null
                ? chosen.layout.with(CsvSeparator.NONE)
                : chosen.layout;
    }

    private boolean opensQuote(String line) {
        return line.chars().filter(letter -> letter == options.quote()).count() % 2 == 1;
    }

    /** A live input is not kept waiting for a better header, which would still hold if it came. */
    private boolean hasRowsUnderWrongHeader() {
        HeaderCandidate wrong = best;
        return text.isLive()
                && wrong != null
                && wrong.header.found() > 0
                && !wrong.header.hasAll()
                && skippedLine.stream()
                        .anyMatch(below -> below.line > wrong.line
                                && below.separator.equals(wrong.layout.separator())
                                && below.cells.size() == wrong.layout.width()
                                && below.cells.stream().anyMatch(VALUE.asMatchPredicate()));
    }

    /** Whether it is as wide as the header, and its numbers and times are where the header would have them. */
    private boolean looksLikeRow(SkippedLine line, CsvLayout layout) {
        if (!line.separator.equals(layout.separator()) || line.cells.size() != layout.width()) {
            return false;
        }
        List<String> typed = IntStream.range(0, types.size())
                .filter(column -> types.get(column) != Type.STRING && types.get(column) != Type.BOOLEAN)
                .flatMap(column -> IntStream.of(layout.mappings().get(0).cellsOf(column)))
                .mapToObj(line.cells::get)
                .filter(cell -> !cell.isEmpty())
                .toList();
        return !typed.isEmpty()
                && typed.stream().allMatch(cell -> VALUE.matcher(cell).matches());
    }

    /** A comment mark is part of the first name only if the line does not do without it. */
    private void tryLine(CsvLeadingLines lines, CsvSeparator separator, int mark) throws IOException {
        if (!consider(lines, separator, mark) && mark > 0) {
            consider(lines, separator, 0);
        }
    }

    private boolean consider(CsvLeadingLines lines, CsvSeparator separator, int offset) throws IOException {
        CsvRecordSplitter cells = lines.split(separator, offset);
        if (cells.isMisquoted() || cells.filled() == 0) {
            return false;
        }
        CsvHeaderMatch header = matcher.apply(cells.texts());
        var layout = new CsvLayout(
                separator, header.mappings(), cells.filled(), cells.count(), lines.line(), lines.commentMark() > 0);
        TextBuffer.BufferPosition start = text.mark();
        if (lines.commentMark() == 0) {
            skippedLine.add(new SkippedLine(start.line(), separator, cells.texts()));
        }
        text.pass(cells.end(), cells.innerLines());
        var candidate = new HeaderCandidate(header, layout, start.line(), text.mark());
        text.reset(start);
        if (best == null || candidate.beats(best)) {
            best = candidate;
        }
        return header.hasAll();
    }
}
