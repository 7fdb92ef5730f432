package weir.support.script;

import static java.util.Objects.requireNonNull;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import weir.api.problem.Place;

/** The places in a text. A line ends in a line feed, a carriage return, or both. Its text has its {@link SecretOptionValueFinder} starred out. */
public final class ScriptLineIndex {
    private static final Pattern AFTER_LINE_END = Pattern.compile("(?<=\n)|(?<=\r)(?!\n)");

    private final Place start;
    private final NavigableMap<Integer, Place> lineStarts = new TreeMap<>();

    /** A text whose first character is at {@code start}, which may be in the middle of a line of some file. */
    public ScriptLineIndex(String text, Place start) {
        this.start = start;
        boolean opensMidLine = start.column() > 1 || !start.lineText().isEmpty();
        int offset = 0;
        for (String line : AFTER_LINE_END.split(new SecretOptionValueFinder(text).starred(), -1)) {
            var own = new Place(
                    start.file(),
                    start.line() + lineStarts.size(),
                    1,
                    line.lines().findFirst().orElse(""));
            lineStarts.put(offset, offset == 0 && opensMidLine ? start : own);
            offset += line.codePointCount(0, line.length());
        }
    }

    /** The place of the character that has so many code points before it. */
    public Place at(int offset) {
        var line = requireNonNull(lineStarts.floorEntry(offset));
        Place first = line.getValue();
        return start.line() == 0
                ? start
                : new Place(first.file(), first.line(), first.column() + offset - line.getKey(), first.lineText());
    }
}
