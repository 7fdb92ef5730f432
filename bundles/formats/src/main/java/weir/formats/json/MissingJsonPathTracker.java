package weir.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import weir.api.io.Decoder;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.formats.text.CellBytes;

/**
 * Tells a path that some records lack from one that is misspelled. A file that never has a path stops the run, unless
 * another of its family has it.
 */
final class MissingJsonPathTracker {
    private static final int MOST_COMPARED = 1000;

    private final JsonFactory factory;
    private final List<String> paths;
    private final BitSet seenAnywhere = new BitSet();
    private byte[] firstSample = {};
    private int finished;
    private boolean reported;

    MissingJsonPathTracker(JsonFactory factory, List<String> paths) {
        this.factory = factory;
        this.paths = paths;
    }

    /**
     * Takes note of an input that has been read to its end.
     *
     * @param seen the paths that any of its records had
     * @param sample one of its records; empty if it had none that could be read
     */
    synchronized void judge(Decoder.Input input, BitSet seen, byte[] sample, Warnings warnings) {
        seenAnywhere.or(seen);
        boolean isLast = ++finished == input.family().size();
        int nowhere = seenAnywhere.nextClearBit(0);
        int notHere = seen.nextClearBit(0);
        firstSample = firstSample.length == 0 ? sample : firstSample;
        if (isLast && firstSample.length > 0 && nowhere < paths.size()) {
            List<String> present = pathsIn(firstSample);
            throw new RunException(
                    input.name() + ": no record has " + CellBytes.quotedAmong(paths.get(nowhere), present)
                            + (finished > 1 ? ", nor has any of the other files" : "") + ". The first has "
                            + (present.isEmpty() ? "nothing" : CellBytes.listed(present))
                            + ". FROM 'a.b' reads a column from another path, and records names an array to read");
        }
        if (sample.length > 0 && notHere < paths.size()) {
            warnings.warn(
                    "files that lack a path",
                    input.name() + ": no record has " + CellBytes.quoted(paths.get(notHere)) + ", so it is NULL there");
        }
    }

    /** A live stream has no end at which to judge, so it tells at once of the paths that its first records lack. */
    synchronized void report(Decoder.Input input, BitSet seen, byte[] sample, Warnings warnings) {
        if (reported || sample.length == 0) {
            return;
        }
        reported = true;
        for (int path = seen.nextClearBit(0); path < paths.size(); path = seen.nextClearBit(path + 1)) {
            warnings.tell(
                    input.name() + ": no record so far has " + CellBytes.quotedAmong(paths.get(path), pathsIn(sample))
                            + ", so it is NULL. FROM 'a.b' reads a column from another path");
        }
    }

    /** Those with a value of their own, and the arrays. */
    private List<String> pathsIn(byte[] record) {
        var found = new ArrayList<String>();
        try (JsonParser parser = factory.createParser(record)) {
            var way = new ArrayDeque<String>();
            parser.nextToken();
            while (found.size() < MOST_COMPARED && (parser.nextToken() == JsonToken.FIELD_NAME || !way.isEmpty())) {
                if (parser.currentToken() == JsonToken.FIELD_NAME) {
                    way.addLast(parser.currentName());
                    if (parser.nextToken() == JsonToken.START_OBJECT) {
                        continue;
                    }
                    found.add(String.join(".", way));
                    parser.skipChildren();
                }
                way.removeLast();
            }
        } catch (IOException impossibleOnceRead) {
            throw new UncheckedIOException(impossibleOnceRead);
        }
        return found;
    }
}
