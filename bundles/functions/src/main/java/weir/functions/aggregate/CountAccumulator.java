package weir.functions.aggregate;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.function.InvertibleAccumulator;
import weir.functions.kernel.NullMaskOperations;

/** COUNT, of rows or of values. */
final class CountAccumulator extends FixedWidthAccumulator implements InvertibleFixedWidthAccumulator.Subtracting {
    CountAccumulator() {
        super(Type.BIGINT, 0);
    }

    @Override
    public Optional<InvertibleAccumulator> invertible() {
        return Optional.of(new InvertibleFixedWidthAccumulator<>(CountAccumulator::new));
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        long[] counts = words;
        boolean[] nulls = NullMaskOperations.inAny(arguments.columns());
        for (int row = 0; row < groups.length; row++) {
            counts[groups[row]] += NullMaskOperations.at(nulls, row) ? 0 : 1;
        }
    }

    @Override
    public void change(int[] groups, Batch arguments, boolean @Nullable [] nulls, int from, int to) {
        for (int row = from; row < to; row++) {
            words[groups[row]] += NullMaskOperations.at(nulls, row) ? 0 : arguments.isRetraction(row) ? -1 : 1;
        }
    }

    @Override
    void mergeAt(int at, long[] source, int from) {
        words[at] += source[from];
    }

    @Override
    void addResult(int at, ColumnBuilder results) {
        results.addLong(words[at]);
    }
}
