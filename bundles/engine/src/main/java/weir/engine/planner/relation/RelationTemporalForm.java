package weir.engine.planner.relation;

import java.util.List;
import java.util.stream.Stream;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.WindowStep;
import weir.api.data.Schema;
import weir.api.plan.Plan;

/** How a relation's rows stand in time. */
public sealed interface RelationTemporalForm {
    /** All the rows are there before any stream's. */
    record TableForm() implements RelationTemporalForm {}

    /** Rows that only ever come, the latest of them {@code slack} ahead of the watermark. */
    record StreamForm(long slack) implements RelationTemporalForm {}

    /**
     * The rows of one window after another.
     *
     * @param windows the window steps behind it, all alike
     * @param bounds the fields that hold each row's window, as {@link WindowStep#bounds} has them
     * @param revised whether it is under EMIT CHANGES
     * @param yielded whether it is the result of a select: a stream to an aggregate, though its windows still line up
     */
    record SteppedForm(List<WindowStep> windows, Schema bounds, boolean revised, boolean yielded)
            implements RelationTemporalForm {
        public WindowStep window() {
            return windows.get(0);
        }

        public RowGrouping extent() {
            return revised ? RowGrouping.REVISED : RowGrouping.STEP;
        }

        public SteppedForm with(Schema otherBounds) {
            return new SteppedForm(windows, otherBounds, revised, yielded);
        }

        /** Whether the two have the same windows: timed ones with the same edges, or the same window over the same rows. */
        public boolean isLike(SteppedForm other) {
            WindowStep mine = window();
            WindowStep theirs = other.window();
            return mine.window().equals(theirs.window())
                    && (mine.shape() == WindowStep.Shape.TIMED
                            || (mine.input().equals(theirs.input())
                                    && mine.partitionBy().equals(theirs.partitionBy())));
        }

        /** The form of a join or a union with rows that are stepped alike, under these bounds. */
        public SteppedForm and(SteppedForm other) {
            List<WindowStep> both = Stream.concat(windows.stream(), other.windows.stream())
                    .distinct()
                    .toList();
            return new SteppedForm(both, bounds, revised || other.revised, yielded && other.yielded);
        }
    }

    /**
     * Insertions and retractions, in order of time.
     *
     * @param arrivals the streams whose rows enter it
     * @param windows the plans that show each instant at which a row leaves it
     */
    record ContinuousForm(List<Plan> arrivals, List<Plan> windows) implements RelationTemporalForm {
        public ContinuousForm and(ContinuousForm other) {
            return new ContinuousForm(
                    Stream.concat(arrivals.stream(), other.arrivals.stream())
                            .distinct()
                            .toList(),
                    Stream.concat(windows.stream(), other.windows.stream())
                            .distinct()
                            .toList());
        }
    }
}
