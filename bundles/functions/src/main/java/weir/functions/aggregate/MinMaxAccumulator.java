package weir.functions.aggregate;

import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.functions.kernel.NullMaskOperations;
import weir.functions.kernel.OrderPreservingLongs;

/** MIN and MAX of BOOLEANs, DOUBLEs and what is held in longs. It keeps the greatest of the values' {@link OrderPreservingLongs}, or for MIN of their complements. */
final class MinMaxAccumulator extends FixedWidthAccumulator {
    private static final int BEST = 0;
    private static final int SEEN = 1;
    private static final int WIDTH = 2;

    private final Type type;
    private final long complement;

    MinMaxAccumulator(Type type, boolean greatest) {
        super(type, Long.MIN_VALUE, 0);
        this.type = type;
        this.complement = greatest ? 0 : -1;
    }

    @Override
    public void add(int[] groups, Batch arguments) {
        long[] state = words;
        Column values = arguments.column(0);
        boolean[] nulls = values.nulls();
        for (int row = 0; row < groups.length; row++) {
            if (!NullMaskOperations.at(nulls, row)) {
                offer(state, groups[row] * WIDTH, OrderPreservingLongs.of(values, row) ^ complement);
            }
        }
    }

    private static void offer(long[] state, int at, long rank) {
        if (rank >= state[at + BEST]) {
            state[at + BEST] = rank;
            state[at + SEEN] = 1;
        }
    }

    @Override
    void mergeAt(int at, long[] source, int from) {
        if (source[from + SEEN] != 0) {
            offer(words, at, source[from + BEST]);
        }
    }

    @Override
    void addResult(int at, ColumnBuilder results) {
        long rank = words[at + BEST] ^ complement;
        if (words[at + SEEN] == 0) {
            results.addNull();
        } else if (type == Type.DOUBLE) {
            results.addDouble(OrderPreservingLongs.toDouble(rank));
        } else if (type == Type.BOOLEAN) {
            results.addBoolean(rank != 0);
        } else {
            results.addLong(rank);
        }
    }
}
