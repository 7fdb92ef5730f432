package weir.functions.operator;

import org.jspecify.annotations.Nullable;
import weir.api.data.BooleanColumn;
import weir.functions.kernel.NullMaskOperations;

/** An AND or an OR of conditions that are added one at a time. */
@SuppressWarnings("ShortCircuitBoolean") // A loop without branches can be vectorised.
final class AndOrCombiner {
    private final boolean decisive;
    private final boolean[] decided;
    private boolean @Nullable [] unknown;

    /** @param decisive the value that settles a row: false for AND, true for OR */
    AndOrCombiner(boolean decisive, int size) {
        this.decisive = decisive;
        this.decided = new boolean[size];
    }

    /** The rows that no further condition can change. */
    boolean[] decided() {
        return decided;
    }

    void add(BooleanColumn condition) {
        boolean[] values = condition.values();
        boolean[] nulls = condition.nulls();
        boolean neutral = !decisive;
        if (nulls == null) {
            for (int row = 0; row < decided.length; row++) {
                decided[row] |= values[row] ^ neutral;
            }
            return;
        }
        for (int row = 0; row < decided.length; row++) {
            decided[row] |= (values[row] ^ neutral) & (nulls[row] ^ true);
        }
        unknown = NullMaskOperations.union(unknown, nulls);
    }

    BooleanColumn column() {
        boolean[] open = BooleanOperators.not(decided);
        boolean[] nulls = null;
        if (unknown != null) {
            nulls = new boolean[open.length];
            for (int row = 0; row < open.length; row++) {
                nulls[row] = unknown[row] & open[row];
            }
        }
        return new BooleanColumn(decisive ? decided : open, nulls);
    }
}
