package weir.operators.aggregate;

import weir.api.state.Stateful;

/** Keeps some measures of numbered groups up to date as their rows change. */
interface IncrementalAggregateState extends Stateful {
    void apply(GroupChanges changes, AggregateResultColumns results);

    /** Gives these groups the numbers from 0. All others are empty. */
    void retain(int[] groups);
}
