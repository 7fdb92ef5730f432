package weir.operators.aggregate;

import java.util.Arrays;
import java.util.stream.IntStream;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/** Measures of rows that never leave. */
final class AppendOnlyAggregateState implements IncrementalAggregateState {
    private GroupAccumulators accumulators;

    /** For each group, the last run of rows after which its result was wanted. */
    private long[] wantedAfter = {};

    private long run = 1;

    AppendOnlyAggregateState(GroupAccumulators accumulators) {
        this.accumulators = accumulators;
    }

    /** Rows are added in runs, each up to the first row that would change a result which has yet to be read. */
    @Override
    public void apply(GroupChanges changes, AggregateResultColumns results) {
        reserve(changes.bound());
        int[] groups = changes.groups();
        int[] ends = changes.resultEnds();
        int row = 0;
        int result = 0;
        while (row < groups.length || result < ends.length) {
            int firstRow = row;
            int firstResult = result;
            while (true) {
                if (result < ends.length && ends[result] == row) {
                    wantedAfter[changes.resultGroups()[result++]] = run;
                } else if (row < groups.length && wantedAfter[groups[row]] != run) {
                    row++;
                } else {
                    break;
                }
            }
            run++;
            accumulators.add(
                    Arrays.copyOfRange(groups, firstRow, row), changes.rows().slice(firstRow, row));
            accumulators.addResults(Arrays.copyOfRange(changes.resultGroups(), firstResult, result), results);
        }
    }

    GroupAccumulators accumulators() {
        return accumulators;
    }

    /** Adds what accumulators with one group have saved. */
    void restoreGroup(int group, StateReader in) {
        GroupAccumulators alone = accumulators.empty();
        alone.restore(in);
        alone.reserve(1);
        reserve(group + 1);
        accumulators.merge(group, alone, 0);
    }

    @Override
    public void retain(int[] groups) {
        GroupAccumulators before = accumulators;
        accumulators = before.empty();
        wantedAfter = new long[groups.length];
        accumulators.reserve(groups.length);
        IntStream.range(0, groups.length).forEach(group -> accumulators.merge(group, before, groups[group]));
    }

    private void reserve(int groups) {
        accumulators.reserve(groups);
        if (groups > wantedAfter.length) {
            wantedAfter = Arrays.copyOf(wantedAfter, Math.max(groups, 2 * wantedAfter.length));
        }
    }

    @Override
    public void save(StateWriter out) {
        accumulators.save(out);
    }

    @Override
    public void restore(StateReader in) {
        accumulators.restore(in);
    }

    @Override
    public long footprint() {
        return accumulators.footprint() + (long) wantedAfter.length * Long.BYTES;
    }
}
