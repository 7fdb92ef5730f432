package weir.quality.ontology;

import java.nio.file.Path;
import java.util.Optional;
import weir.api.problem.Place;
import weir.support.script.ScriptLineIndex;

/** The text of one file of an ontology, in which places can be found. */
public record OntologyFile(String name, String text, Optional<Path> file) {
    /** The place of an offset into the text. */
    public Place at(int offset) {
        return new ScriptLineIndex(text, new Place(name, 1, 1, ""))
                .at(text.codePointCount(0, Math.min(offset, text.length())));
    }

    /** The offset at which a line starts, counted from 1. */
    int startOf(long line) {
        int offset = 0;
        for (long passed = 1; passed < line && offset < text.length(); passed++) {
            int end = text.indexOf('\n', offset);
            offset = end < 0 ? text.length() : end + 1;
        }
        return offset;
    }

    /**
     * Where some words stand: the last time by the end of a line, or else the first time after it. Parsers tell the line at
     * which they made a triple, which is at or after its object, and some tell none.
     */
    int find(String words, long line) {
        int before = line > 0 ? text.lastIndexOf(words, startOf(line + 1) - 1) : -1;
        int found = before >= 0 ? before : text.indexOf(words, startOf(line));
        return found >= 0 ? found : startOf(line);
    }
}
