package weir.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.io.Decoder;
import weir.api.io.Endpoint;
import weir.api.plugin.Parameter;
import weir.api.problem.Warnings;
import weir.api.syntax.ColumnDefinition;
import weir.api.syntax.Language;
import weir.formats.row.CellConcatenator;
import weir.formats.row.TextFormatDecoder;
import weir.formats.row.TextRowIterator;
import weir.formats.text.TextBuffer;
import weir.formats.text.Utf8StringDecoder;

/** Finds the records in JSON by how the text starts, since an extension often names the wrong layout. */
public final class JsonLayoutDetector implements TextRowIterator.RowFinder {
    private static final Parameter RECORDS = Parameter.optional(
            "records", Parameter.Kind.TEXT, "the path to the array of records, if objects stand around it");

    public static final List<Parameter> OPTIONS = Stream.concat(Stream.of(RECORDS), TextFormatDecoder.OPTIONS.stream())
            .toList();

    private static final int MOST_BYTES_SEARCHED = 1 << 20;

    private final boolean expectsLines;
    private final @Nullable JsonWrapperObjects given;
    private final List<String> paths;
    private final int[][] pathsOfColumns;
    private final JsonFactory factory;
    private final MissingJsonPathTracker tracker;

    /** @param expectsLines whether to take the text as JSON Lines unless it is plainly something else */
    public JsonLayoutDetector(Endpoint endpoint, List<ColumnDefinition.Read> columns, boolean expectsLines) {
        this.expectsLines = expectsLines;
        given = endpoint.options().has(RECORDS)
                ? JsonWrapperObjects.at(endpoint.options().text(RECORDS))
                : null;
        paths = columns.stream()
                .flatMap(column -> CellConcatenator.sourcesOf(column).stream())
                .distinct()
                .toList();
        pathsOfColumns = columns.stream()
                .map(column -> CellConcatenator.sourcesOf(column).stream()
                        .mapToInt(paths::indexOf)
                        .toArray())
                .toArray(int[][]::new);
        factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth((int)
                                Math.min(Integer.MAX_VALUE, endpoint.settings().integer(Language.MAX_NESTING)))
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build())
                .build();
        tracker = new MissingJsonPathTracker(factory, paths);
    }

    @Override
    public TextRowIterator in(TextBuffer text, Decoder.Input input, Warnings warnings) throws IOException {
        while (!JsonValueScanner.skipSpace(text) && !text.hasEnded()) {
            text.refill();
        }
        if (text.isExhausted() && input.isRepeatable()) {
            warnings.warn("empty files", text.name() + ": is empty");
        }
        JsonFraming framing = text.isExhausted() ? new JsonLineFraming(text) : framing(text, warnings);
        return new JsonRowIterator(
                text, framing, new JsonPathValues(factory, paths), pathsOfColumns, (seen, sample) -> {
                    if (input.isRepeatable()) {
                        tracker.judge(input, seen, sample, warnings);
                    } else {
                        tracker.report(input, seen, sample, warnings);
                    }
                });
    }

    private JsonFraming framing(TextBuffer text, Warnings warnings) throws IOException {
        if (given != null && !given.keys().isEmpty()) {
            return new JsonDocumentFraming(text, given, warnings);
        }
        int end = awaitFirstValue(text);
        byte[] bytes = text.bytes();
        int start = text.position();
        int lineEnd = text.lineEnd();
        boolean standsAlone = JsonValueScanner.skipSpace(bytes, start + 1, lineEnd) == lineEnd;
        if (bytes[start] == '[') {
            boolean isArray = !expectsLines
                    || standsAlone
                    || end == start + 2
                    || JsonWrapperObjects.holdsObjects(bytes, start, lineEnd);
            return isArray
                    ? new JsonDocumentFraming(text, JsonWrapperObjects.NONE, warnings)
                    : new JsonLineFraming(text);
        }
        if (expectsLines && !(bytes[start] == '{' && standsAlone)) {
            return new JsonLineFraming(text);
        }
        JsonWrapperObjects objects = given != null ? given : envelopeOf(text);
        boolean isLine = objects.keys().isEmpty()
                && bytes[start] == '{'
                && end >= 0
                && end <= lineEnd
                && JsonValueScanner.skipSpace(bytes, end, lineEnd) == lineEnd;
        return isLine ? new JsonLineFraming(text) : new JsonDocumentFraming(text, objects, warnings);
    }

    /** Waits until enough is at hand to tell the layout, and gives the end of the first value if that is among it. */
    private int awaitFirstValue(TextBuffer text) throws IOException {
        while (true) {
            int end = JsonValueScanner.valueEnd(text.bytes(), text.position(), text.limit());
            boolean hasLine = text.lineEnd() < text.limit();
            int atHand = text.limit() - text.position();
            boolean isEnough = end == JsonValueScanner.OPEN
                    ? hasLine && (expectsLines || text.bytes()[text.position()] == '[')
                    : hasLine
                            || JsonValueScanner.skipSpace(text.bytes(), Math.max(end, text.position()), text.limit())
                                    < text.limit();
            if (isEnough || text.hasEnded() || atHand > Math.min(MOST_BYTES_SEARCHED, text.longestRecord())) {
                return end;
            }
            text.fill();
        }
    }

    private JsonWrapperObjects envelopeOf(TextBuffer text) throws IOException {
        try (JsonParser parser =
                factory.createParser(Utf8StringDecoder.lenient(text.bytes(), text.position(), text.limit()))) {
            return JsonWrapperObjects.foundBy(parser, new DeclaredJsonPathTree(paths));
        }
    }
}
