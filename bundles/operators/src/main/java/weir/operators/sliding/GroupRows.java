package weir.operators.sliding;

import weir.support.slots.IntDeque;

/** The rows that stand in one group, as slots of a {@link MergePlan} in order of arrival. Which are merged with which depends on its changes alone. */
sealed interface GroupRows permits TwoStackQueue, MergeTree {
    void add(int slot);

    int size();

    /** The slot that holds the aggregate of all its rows at this point of the plan. That may be the spare one, if it has to be made. */
    int aggregate(int spare);

    /** Appends its rows' slots to one list, and to the other what restores its shape. */
    void describe(IntDeque slots, IntDeque shape);

    /** Gives back the slots that it still has. */
    void release();
}
