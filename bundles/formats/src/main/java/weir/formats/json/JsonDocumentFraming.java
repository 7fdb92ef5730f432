package weir.formats.json;

import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;
import weir.api.problem.Warnings;
import weir.formats.text.CellBytes;
import weir.formats.text.TextBuffer;
import weir.formats.text.Utf8StringDecoder;

/**
 * Records that may span lines: objects one after another, the elements of an array, or those of an array inside objects.
 * Where brackets or quotes do not add up, there is no telling which records were lost, so the run stops.
 */
final class JsonDocumentFraming implements JsonFraming {
    private final TextBuffer text;
    private final JsonWrapperObjects objects;
    private final Warnings warnings;

    /** How many of the envelope's objects are open. */
    private int depth;

    private boolean inArray;
    private boolean hadArray;
    private boolean afterValue;
    private @Nullable OversizedJsonValueSkipper skipped;

    JsonDocumentFraming(TextBuffer text, JsonWrapperObjects objects, Warnings warnings) {
        this.text = text;
        this.objects = objects;
        this.warnings = warnings;
    }

    @Override
    public int nextEnd() {
        if (skipped != null) {
            int end = skipped.end(text.bytes(), text.position(), text.limit());
            skipped = end == JsonValueScanner.OPEN ? skipped : null;
            passTo(end == JsonValueScanner.OPEN ? text.limit() : end);
        }
        while (JsonValueScanner.skipSpace(text)) {
            byte next = text.bytes()[text.position()];
            if (next == ',' && afterValue) {
                step(false);
            } else if (next == ']' && inArray) {
                inArray = false;
                step(true);
            } else if (next == '}' && !inArray && depth > 0) {
                depth--;
                step(true);
            } else if ((afterValue && (inArray || depth > 0)) || ",:]}".indexOf(next) >= 0) {
                throw misplaced();
            } else if (inArray || (next == '{' && objects.keys().isEmpty())) {
                int end = endOfValueAt(text.position());
                if (end == NONE && text.isTooLong(text.limit())) {
                    skipped = new OversizedJsonValueSkipper();
                    var unused = skipped.end(text.bytes(), text.position(), text.limit());
                    end = text.limit();
                }
                afterValue = end != NONE;
                return end;
            } else if (depth == 0) {
                if (!enter(next)) {
                    throw misplaced();
                }
            } else if (!passMember()) {
                return NONE;
            }
        }
        return NONE;
    }

    @Override
    public void finish() {
        if (inArray || depth > 0) {
            throw text.failure(
                    text.line(), "the JSON ends before its " + (inArray ? "]" : "}") + "; the file was cut short");
        }
        if (!hadArray && !objects.keys().isEmpty()) {
            throw text.failure(1, "there is no array at " + objects + "; records names the path to it");
        }
    }

    /** Steps into the envelope's next bracket, if this is the one. */
    private boolean enter(byte bracket) {
        boolean isLast = depth == objects.keys().size();
        if (bracket != (isLast ? '[' : '{')) {
            return false;
        }
        inArray = isLast;
        hadArray |= isLast;
        depth += isLast ? 0 : 1;
        step(false);
        return true;
    }

    /** Goes into a member of the envelope, or past it. False if too little of it is at hand. */
    private boolean passMember() {
        byte[] bytes = text.bytes();
        int start = text.position();
        int keyEnd = endOfValueAt(start);
        int colon = keyEnd == NONE ? text.limit() : JsonValueScanner.skipSpace(bytes, keyEnd, text.limit());
        int value = JsonValueScanner.skipSpace(bytes, Math.min(colon + 1, text.limit()), text.limit());
        if (value == text.limit()) {
            return false;
        }
        if (bytes[start] != '"' || bytes[colon] != ':') {
            throw misplaced();
        }
        String key = Utf8StringDecoder.lenient(bytes, start + 1, keyEnd - 1);
        if (objects.leadsOn(depth, key) && (bytes[value] == '[' || bytes[value] == '{')) {
            passTo(value);
            if (!enter(bytes[value])) {
                throw text.failure(text.line(), "there is no array at " + objects + "; records names the path to it");
            }
            return true;
        }
        int end = endOfValueAt(value);
        if (end != NONE) {
            warnOfRecordsIn(key, value, end);
            passTo(end);
            afterValue = true;
        }
        return end != NONE;
    }

    private void warnOfRecordsIn(String key, int from, int to) {
        if (!objects.isGiven() && JsonWrapperObjects.holdsObjects(text.bytes(), from, to)) {
            warnings.warn(
                    "arrays passed over",
                    text.name() + ":" + text.line() + ": the objects in " + CellBytes.quoted(key)
                            + " are passed over, and those in " + objects + " are read; set records to choose");
        }
    }

    private int endOfValueAt(int start) {
        int end = JsonValueScanner.valueEnd(text.bytes(), start, text.limit());
        if (end == JsonValueScanner.BROKEN || (end == JsonValueScanner.OPEN && text.hasEnded())) {
            throw text.failure(
                    text.line(),
                    "a quote or a bracket in the JSON that starts here is not closed; the file is damaged or cut short");
        }
        return end == JsonValueScanner.OPEN ? NONE : end;
    }

    private void step(boolean endsValue) {
        passTo(text.position() + 1);
        afterValue = endsValue;
    }

    private void passTo(int end) {
        text.pass(end, text.linesIn(text.position(), end));
    }

    private RunException misplaced() {
        String rest = Utf8StringDecoder.lenient(text.bytes(), text.position(), text.lineEnd());
        return text.failure(
                text.line(),
                "the JSON cannot go on with " + CellBytes.quoted(rest)
                        + "; mend it, or set format if the file is no JSON");
    }
}
