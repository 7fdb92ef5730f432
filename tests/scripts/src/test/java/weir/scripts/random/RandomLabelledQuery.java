package weir.scripts.random;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import weir.api.time.Span;
import weir.kit.Outcome;

/**
 * A random query on the streams of two {@link GeneratedFleet}s, whose labels are held to the truth.
 *
 * @param declarations what it needs besides the fleets
 * @param sql gives its text with further columns, each after a comma
 * @param speaksOf the true times that its labels speak of, given the span of a stream's rows
 * @param timed whether the event times of its results count
 */
record RandomLabelledQuery(
        String declarations, UnaryOperator<String> sql, UnaryOperator<Span> speaksOf, boolean timed) {
    static RandomLabelledQuery windowed(String declarations, UnaryOperator<String> sql) {
        return new RandomLabelledQuery(declarations, sql, rows -> GeneratedFleet.ALL_TIME, true);
    }

    /** With no window, a label speaks of the span from the first row to the last. */
    static RandomLabelledQuery ofAllRows(String declarations, UnaryOperator<String> sql) {
        return new RandomLabelledQuery(declarations, sql, UnaryOperator.identity(), false);
    }

    /** An outcome's rows, each with its event time first, if that counts. */
    List<List<Object>> rowsOf(Outcome outcome) {
        return IntStream.range(0, outcome.rows().size())
                .<List<Object>>mapToObj(index -> {
                    var row = new ArrayList<Object>(outcome.rows().get(index));
                    row.add(0, timed ? outcome.times().get(index) : Long.valueOf(0));
                    return row;
                })
                .toList();
    }
}
