package weir.api.algebra;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.time.EventTime;

/**
 * How far apart the event times of two rows can be that meet a join's condition. It follows from the condition, and may allow more.
 *
 * @param left how late a row of the right input can be that matches a row of the left
 * @param right the same the other way round
 */
public record JoinInterval(Limit left, Limit right) {
    /**
     * The latest event time of a match for a row.
     *
     * @param after how long after the row's own event time; perhaps negative, and {@link EventTime#END} if there is no such bound
     * @param deadlines further bounds, which the row's columns give
     */
    public record Limit(long after, List<Deadline> deadlines) {
        public static final Limit NONE = new Limit(EventTime.END, List.of());

        public boolean isBounded() {
            return !equals(NONE);
        }

        /** How long a row may wait for a match. */
        public long longestWait() {
            return Math.max(0, after);
        }

        private Parameters parameters() {
            return Parameters.NONE
                    .with("after", after)
                    .with("times", deadlines.stream().map(Deadline::time).toList())
                    .with("plus", deadlines.stream().map(Deadline::plus).toList());
        }

        private static Limit of(Parameters parameters) {
            List<Expression> times = parameters.list("times", Expression.class);
            List<Long> plus = parameters.list("plus", Long.class);
            return new Limit(
                    parameters.integer("after"),
                    IntStream.range(0, times.size())
                            .mapToObj(index -> new Deadline(times.get(index), plus.get(index)))
                            .toList());
        }
    }

    /** A time over a row's columns, plus a length. Where the time is NULL, the row has no match. */
    public record Deadline(Expression time, long plus) {}

    Parameters parameters() {
        return Parameters.NONE.with("left", left.parameters()).with("right", right.parameters());
    }

    static JoinInterval of(Parameters parameters) {
        return new JoinInterval(
                Limit.of(parameters.get("left", Parameters.class)),
                Limit.of(parameters.get("right", Parameters.class)));
    }
}
