package weir.api.operator;

import java.util.Map;
import weir.api.time.Span;

/**
 * A row that a stream dropped, or kept without one of its values.
 *
 * @param position where it was in its source: for a file, the line on which it starts, from 1. For a row that was shed,
 *     its number among those that the stream accepted
 * @param raw its text, as far as that is known
 * @param met the watermark of its partition when it was read
 * @param noticed the event time at which the loss is reported; not before the watermark
 * @param span the event times that the row may have had: its millisecond if it is {@code timed}
 * @param timed whether its own time could be read and believed
 * @param values those of its columns that could be read and are not NULL, boxed, by their names in the stream
 */
public record Loss(
        Reason reason,
        long position,
        String detail,
        String raw,
        long met,
        long noticed,
        Span span,
        boolean timed,
        Map<String, Object> values) {
    /** Why it was lost. */
    public enum Reason {
        UNREADABLE,
        LATE,
        FUTURE,
        DUPLICATE,
        SHED,
        /** The row was kept, with NULL for a cell that could not be read. Straight from a source, the loss comes before that row. */
        NULLED,
        /** No one row: the source may have missed any in the span, since it was not connected. */
        INTERRUPTED,
        /** No one row: this query has not seen all that the stream had in the span. It started late, or its backlog was full. */
        MISSED,
        /**
         * The row has no answer in one live query, as after a failed CAST. Other queries still get it. It may be a result of earlier steps,
         * so the span is its time at the step that failed. A value that a step added to the stream is named {@code kind.column}.
         */
        FAILED,
        /** A result that its sink refused for its own data. */
        REFUSED,
        /** A query was edited or dropped while it still held the row: in an open window, in its backlog, or as a result. */
        DISCARDED,
        /** The row was kept, with a guess for a local time that a clock change repeats or skips. It has a loss at each reading. */
        GUESSED,
        /** No loss: later rows have borne out such a guess, which takes back its loss at this time. The values are a later row's. */
        RESOLVED;

        /** Whether one row was dropped for it. */
        public boolean isDrop() {
            return this != NULLED && this != GUESSED && this != RESOLVED && this != INTERRUPTED && this != MISSED;
        }
    }
}
