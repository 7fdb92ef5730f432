package weir.sketches;

import java.util.Arrays;
import weir.api.function.Accumulator;

/** The ways in which windows put a group together. */
enum SketchMergeOrders {
    ROW_BY_ROW,
    SLICE_BY_SLICE,
    AS_A_TREE;

    private static final int SLICES = 20;

    Accumulator of(SketchCall call, long[] numbers) {
        return switch (this) {
            case ROW_BY_ROW -> call.add(call.start(), numbers);
            case SLICE_BY_SLICE -> {
                Accumulator all = call.start();
                for (int slice = 0; slice < SLICES; slice++) {
                    long[] part = Arrays.copyOfRange(
                            numbers, slice * numbers.length / SLICES, (slice + 1) * numbers.length / SLICES);
                    all.merge(0, ROW_BY_ROW.of(call, part), 0);
                }
                yield all;
            }
            case AS_A_TREE -> tree(call, numbers, 4);
        };
    }

    /** It is lopsided, so that parts of unequal weight meet. */
    private static Accumulator tree(SketchCall call, long[] numbers, int depth) {
        if (depth == 0) {
            return ROW_BY_ROW.of(call, numbers);
        }
        int cut = numbers.length / 3;
        Accumulator all = tree(call, Arrays.copyOf(numbers, cut), depth - 1);
        all.merge(0, tree(call, Arrays.copyOfRange(numbers, cut, numbers.length), depth - 1), 0);
        return all;
    }
}
