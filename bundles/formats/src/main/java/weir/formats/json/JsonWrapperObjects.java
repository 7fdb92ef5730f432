package weir.formats.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import weir.formats.row.HeaderNameLookup;
import weir.formats.text.CellBytes;

/**
 * The objects around an array of records, as in <code>{"data": [...]}</code>.
 *
 * @param keys those that lead to the array, outermost first
 * @param isGiven whether an option names it
 */
record JsonWrapperObjects(List<String> keys, boolean isGiven) {
    static final JsonWrapperObjects NONE = new JsonWrapperObjects(List.of(), false);

    static JsonWrapperObjects at(String path) {
        String plain = DeclaredJsonPathTree.plain(path);
        return new JsonWrapperObjects(plain.isEmpty() ? List.of() : List.of(plain.split("\\.", -1)), true);
    }

    /** The array whose first element has more of the paths than the object around it. The object may be cut short. */
    static JsonWrapperObjects foundBy(JsonParser parser, DeclaredJsonPathTree paths) throws IOException {
        var search = new WrapperSearch(parser, paths);
        try {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                search.inObject(List.of());
            }
        } catch (JsonProcessingException endOrDamage) {
            // What was seen so far decides. Damage is reported when the records are read.
        }
        return search.mostInElement > search.outside ? new JsonWrapperObjects(search.best, false) : NONE;
    }

    /** Whether the bytes start an array of objects. */
    static boolean holdsObjects(byte[] bytes, int from, int to) {
        int first = JsonValueScanner.skipSpace(bytes, from + 1, to);
        return bytes[from] == '[' && first < to && bytes[first] == '{';
    }

    /** Whether a key of the object at a depth, from 1, is on the way to the array. */
    boolean leadsOn(int depth, String key) {
        return HeaderNameLookup.fold(keys.get(depth - 1)).equals(HeaderNameLookup.fold(key));
    }

    @Override
    public String toString() {
        return CellBytes.quoted(String.join(".", keys));
    }

    private static final class WrapperSearch {
        private static final int DEEPEST = 4;

        private final JsonParser parser;
        private final DeclaredJsonPathTree paths;
        private List<String> best = List.of();
        private int mostInElement;
        private int outside;

        WrapperSearch(JsonParser parser, DeclaredJsonPathTree paths) {
            this.parser = parser;
            this.paths = paths;
        }

        void inObject(List<String> way) throws IOException {
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                List<String> keys = Stream.concat(way.stream(), Stream.of(parser.currentName()))
                        .toList();
                outside += way.isEmpty() ? paths.countBelow(parser.currentName()) : 0;
                JsonToken value = parser.nextToken();
                if (value == JsonToken.START_OBJECT && keys.size() < DEEPEST) {
                    inObject(keys);
                } else if (value == JsonToken.START_ARRAY) {
                    inArray(keys);
                } else {
                    parser.skipChildren();
                }
            }
        }

        private void inArray(List<String> keys) throws IOException {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                if (parser.currentToken() != JsonToken.START_OBJECT) {
                    parser.skipChildren();
                    continue;
                }
                int found = 0;
                while (parser.nextToken() == JsonToken.FIELD_NAME) {
                    found += paths.countBelow(parser.currentName());
                    parser.nextToken();
                    parser.skipChildren();
                }
                if (found > mostInElement) {
                    mostInElement = found;
                    best = keys;
                }
            }
        }
    }
}
