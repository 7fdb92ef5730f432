package weir.operators.aggregate;

import weir.api.data.Batch;

/**
 * Rows in order, and the points between them at which a group's result is wanted.
 *
 * @param groups each row's group, which is below the bound
 * @param resultEnds for each result, how many of the rows come before it. They never fall
 */
@SuppressWarnings("ArrayRecordComponent")
public record GroupChanges(Batch rows, int[] groups, int bound, int[] resultGroups, int[] resultEnds) {}
