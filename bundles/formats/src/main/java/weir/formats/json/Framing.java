package weir.formats.json;

/** Tells where the records of a JSON text start and end, without parsing them. */
interface Framing {
    /** What {@link #nextEnd} gives if the bytes at hand hold no further record. */
    int NONE = -1;

    /** Moves the text to the start of the next record, and gives its end. */
    int nextEnd();

    /** Checks that the text, which has ended, was not cut short. */
    default void finish() {}
}
