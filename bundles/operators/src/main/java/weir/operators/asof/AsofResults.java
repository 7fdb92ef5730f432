package weir.operators.asof;

import java.util.List;
import java.util.function.Function;
import weir.api.algebra.AsofJoin;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.operator.Output;
import weir.api.time.EventTime;

/** Puts left rows together with their matches. */
final class AsofResults {
    private AsofResults() {}

    /** A right row of NULLs. */
    static Batch noMatch(AsofJoin join) {
        return Batch.at(
                EventTime.BEGINNING,
                join.right().schema().types().stream()
                        .map(type -> Column.repeat(type, null, 1))
                        .toList(),
                1);
    }

    /** @param matches for each left row, the number of a right one; 0 is that of {@link #noMatch} */
    static void give(AsofJoin join, Batch left, int[] matches, Function<int[], List<Column>> right, Output out) {
        Batch pairs = left.plus(right.apply(matches));
        if (!join.keepsLeft()) {
            var matched = new boolean[matches.length];
            for (int row = 0; row < matched.length; row++) {
                matched[row] = matches[row] != 0;
            }
            pairs = pairs.where(new BooleanColumn(matched, null));
        }
        if (!pairs.isEmpty()) {
            out.emit(pairs);
        }
    }
}
