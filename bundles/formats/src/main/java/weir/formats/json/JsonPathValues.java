package weir.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.formats.text.CellBytes;
import weir.formats.text.ControlCharacterEscaping;

/** What one record holds at the declared paths. An object or an array is its own JSON text. */
final class JsonPathValues {
    /** Where the parser's messages turn to programmers. */
    private static final Pattern TECHNICAL =
            Pattern.compile("(?s)(:? *\\(?(enable|not recognized|for \\w+ starting|start marker) |\\n).*");

    /** How well a key matches a path, worst first. */
    private enum KeyMatch {
        NONE,
        LOOSE,
        EXACT
    }

    private final JsonFactory factory;
    private final List<String> written;
    private final DeclaredJsonPathTree paths;
    private final CellBytes[] cells;
    private final KeyMatch[] matches;
    private final boolean[] contested;
    private final CellBytes value = new CellBytes();
    private byte[] bytes = {};
    private int start;
    private @Nullable String damage;

    JsonPathValues(JsonFactory factory, List<String> written) {
        this.factory = factory;
        this.written = written;
        paths = new DeclaredJsonPathTree(written);
        cells = Stream.generate(CellBytes::new).limit(written.size()).toArray(CellBytes[]::new);
        matches = new KeyMatch[cells.length];
        contested = new boolean[cells.length];
    }

    /** Takes a record in UTF-8, and gives what is wrong with it, if anything. */
    @Nullable
    String read(byte[] record, int from, int to) {
        bytes = record;
        start = from;
        damage = null;
        Arrays.fill(matches, KeyMatch.NONE);
        if (record[from] != '{') {
            return "it is not a JSON object";
        }
        try (JsonParser parser = factory.createParser(record, from, to - from)) {
            parser.nextToken();
            readMembers(parser, paths.root());
            if (!isOnlyAComma(offset(parser), to)) {
                return "it is not valid JSON: there is more after its closing }";
            }
        } catch (JsonProcessingException invalid) {
            return describe(invalid);
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
        for (int path = 0; path < cells.length; path++) {
            if (has(path) && contested[path]) {
                return "it has " + CellBytes.quoted(written.get(path)) + " twice, with different values";
            }
        }
        return damage;
    }

    /** Adds the paths that the record has, even if only with null. */
    void addPathsTo(BitSet seen) {
        for (int path = seen.nextClearBit(0); path < cells.length; path = seen.nextClearBit(path + 1)) {
            seen.set(path, has(path));
        }
    }

    int size() {
        return cells.length;
    }

    void select(int path, CellBytes cell) {
        if (has(path)) {
            cell.view(cells[path]);
        } else {
            cell.clear(CellBytes.CellKind.NULL);
        }
    }

    private boolean has(int path) {
        return matches[path] != KeyMatch.NONE;
    }

    private void readMembers(JsonParser parser, DeclaredJsonPathTree.PathNode object) throws IOException {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            readValue(parser, object.child(key));
        }
    }

    private void readValue(JsonParser parser, DeclaredJsonPathTree.PathNode step) throws IOException {
        JsonToken token = parser.currentToken();
        boolean wanted = step.targets().length > 0;
        if (token.isStructStart()) {
            int from = wanted ? offset(parser) - 1 : 0;
            readInside(parser, step);
            if (wanted) {
                value.view(bytes, from, offset(parser));
            }
        } else if (wanted) {
            readScalar(parser, token);
        }
        for (int path : step.targets()) {
            keep(path, step.isExact() ? KeyMatch.EXACT : KeyMatch.LOOSE);
        }
    }

    private void readInside(JsonParser parser, DeclaredJsonPathTree.PathNode step) throws IOException {
        if (!step.leadsFurther()) {
            parser.skipChildren();
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
            readMembers(parser, step);
        } else {
            for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
                readValue(parser, step.child(Integer.toString(index)));
            }
        }
    }

    private void readScalar(JsonParser parser, JsonToken token) throws IOException {
        if (token == JsonToken.VALUE_NULL) {
            value.clear(CellBytes.CellKind.NULL);
            return;
        }
        value.clear(token.isNumeric() ? CellBytes.CellKind.NUMBER : CellBytes.CellKind.TEXT);
        char[] letters = parser.getTextCharacters();
        int end = parser.getTextOffset() + parser.getTextLength();
        int at = parser.getTextOffset();
        while (at < end && letters[at] < 0x80) {
            value.append((byte) letters[at++]);
        }
        if (at < end) {
            var rest = new String(letters, at, end - at);
            if (rest.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
                damage = "a string in it has an escape for only half of a character";
            }
            byte[] encoded = rest.getBytes(StandardCharsets.UTF_8);
            value.append(encoded, 0, encoded.length);
        }
    }

    private void keep(int path, KeyMatch match) {
        CellBytes kept = cells[path];
        if (match == matches[path]) {
            contested[path] |=
                    !Arrays.equals(kept.bytes(), kept.from(), kept.to(), value.bytes(), value.from(), value.to());
        } else if (match.compareTo(matches[path]) > 0) {
            matches[path] = match;
            contested[path] = false;
            kept.clear(value.kind());
            kept.append(value.bytes(), value.from(), value.to());
        }
    }

    private int offset(JsonParser parser) {
        return start + (int) parser.currentLocation().getByteOffset();
    }

    /** Lines that were cut from an array keep their commas. */
    private boolean isOnlyAComma(int from, int to) {
        int next = JsonValueScanner.skipSpace(bytes, from, to);
        return next == to || (bytes[next] == ',' && JsonValueScanner.skipSpace(bytes, next + 1, to) == to);
    }

    private String describe(JsonProcessingException invalid) {
        String message = String.valueOf(invalid.getOriginalMessage());
        if (invalid instanceof StreamConstraintsException) {
            return message.contains("nesting")
                    ? "it nests deeper than max_nesting, which is "
                            + factory.streamReadConstraints().getMaxNestingDepth()
                    : "it has a number of too many digits";
        }
        return invalid instanceof JsonEOFException || message.startsWith("Unexpected end-of-input")
                ? "it is not valid JSON: it is cut short"
                : "it is not valid JSON: "
                        + ControlCharacterEscaping.of(TECHNICAL.matcher(message).replaceFirst(""));
    }
}
