package weir.functions.aggregate;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.function.InvertibleAccumulator;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.functions.kernel.NullMaskOperations;

/** For an aggregate of whole numbers, from which a row can simply be subtracted. */
final class InvertibleFixedWidthAccumulator<
                T extends FixedWidthAccumulator & InvertibleFixedWidthAccumulator.Subtracting>
        implements InvertibleAccumulator {
    interface Subtracting {
        /** Adds or subtracts the rows from one index up to another, by their signs, but for those that are NULL. */
        void change(int[] groups, Batch arguments, boolean @Nullable [] nulls, int from, int to);
    }

    private final Supplier<T> maker;
    private T totals;

    InvertibleFixedWidthAccumulator(Supplier<T> maker) {
        this.maker = maker;
        totals = maker.get();
    }

    @Override
    public void reserve(int groups) {
        totals.reserve(groups);
    }

    @Override
    public GroupResults change(int[] groups, Batch arguments, int[] resultGroups, int[] resultEnds) {
        boolean[] nulls = NullMaskOperations.inAny(arguments.columns());
        T results = maker.get();
        results.reserve(resultGroups.length);
        int row = 0;
        for (int result = 0; result < resultGroups.length; result++) {
            if (row < resultEnds[result]) {
                totals.change(groups, arguments, nulls, row, resultEnds[result]);
                row = resultEnds[result];
            }
            results.merge(result, totals, resultGroups[result]);
        }
        totals.change(groups, arguments, nulls, row, groups.length);
        return results::results;
    }

    @Override
    public void retain(int[] groups) {
        T before = totals;
        totals = maker.get();
        totals.reserve(groups.length);
        for (int group = 0; group < groups.length; group++) {
            totals.merge(group, before, groups[group]);
        }
    }

    @Override
    public void save(StateWriter out) {
        totals.save(out);
    }

    @Override
    public void restore(StateReader in) {
        totals.restore(in);
    }

    @Override
    public long footprint() {
        return totals.footprint();
    }
}
