package weir.completeness.scope;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.algebra.Project;
import weir.api.algebra.TimeSort;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * An input that shows how far back rows read.
 *
 * @param rows in order of time. Its columns are those that must equal the pinned ones of the result, then the keys of a
 *     partition; or, where the distance is 0, the earliest time read
 * @param distance how many rows back in its partition each row reads. With {@link #AHEAD}, the last column is the latest time read
 * @param standing whether the last row before a span still has a say in it
 */
public record LabelLookbackInput(Plan rows, List<String> pinned, long distance, boolean standing) {
    static final long AHEAD = -1;

    public boolean looksAhead() {
        return distance == AHEAD;
    }

    static LabelLookbackInput of(
            Plan input, List<Assignment> pins, List<Expression> rest, long distance, boolean standing) {
        List<Expression> values = Stream.concat(pins.stream().map(Assignment::expression), rest.stream())
                .toList();
        List<Assignment> columns = IntStream.range(0, values.size())
                .mapToObj(index -> new Assignment("value" + index, values.get(index)))
                .toList();
        return new LabelLookbackInput(
                new TimeSort(new Project(input, columns).plan()).plan(),
                pins.stream().map(Assignment::name).toList(),
                distance,
                standing);
    }

    Parameters parameters() {
        return Parameters.NONE.with("pinned", pinned).with("distance", distance).with("standing", standing);
    }

    static LabelLookbackInput of(Parameters parameters, Plan rows) {
        return new LabelLookbackInput(
                rows,
                parameters.list("pinned", String.class),
                parameters.integer("distance"),
                parameters.flag("standing"));
    }
}
