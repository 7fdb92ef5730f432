package weir.formats.json;

import weir.formats.text.TextBuffer;

/** Tells where the records of a JSON text start and end, without parsing them. */
interface JsonFraming {
    /** What {@link #nextEnd} gives if the bytes at hand hold no further record. */
    int NONE = -1;

    /** Moves the text to the start of the next record, and gives its end. One that is too long for a live input ends with the bytes at hand. */
    int nextEnd();

    /** Moves the text past that record. */
    default void pass(TextBuffer text, int end) {
        text.pass(end, text.linesIn(text.position(), end));
    }

    /** Checks that the text, which has ended, was not cut short. */
    default void finish() {}
}
