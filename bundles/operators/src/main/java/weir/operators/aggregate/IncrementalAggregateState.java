package weir.operators.aggregate;

import weir.api.data.Batch;
import weir.api.state.Stateful;

/** Keeps some measures of numbered groups up to date as their rows change. */
interface IncrementalAggregateState extends Stateful {
    /**
     * Rows in order, and the points between them at which a group's result is wanted.
     *
     * @param groups each row's group, which is below the bound
     * @param resultEnds for each result, how many of the rows come before it. They never fall
     */
    record GroupChanges(Batch rows, int[] groups, int bound, int[] resultGroups, int[] resultEnds) {}

    void apply(GroupChanges changes, AggregateResultColumns results);

    /** Gives these groups the numbers from 0. All others are empty. */
    void retain(int[] groups);
}
