package weir.functions.operator;

import weir.api.data.Column;
import weir.functions.kernel.OrderPreservingLongs;

/** A fixed hash set of DOUBLEs or of values that are held in longs, with open addressing. */
final class ConstantValueSet {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final long[] ranks;
    private final boolean[] used;
    private final int shift;

    ConstantValueSet(Column members) {
        int slots = Integer.highestOneBit(Math.max(members.size(), 16)) * 8;
        ranks = new long[slots];
        used = new boolean[slots];
        shift = Long.numberOfLeadingZeros(slots - 1);
        for (int row = 0; row < members.size(); row++) {
            long rank = OrderPreservingLongs.of(members, row);
            int slot = slotOf(rank);
            ranks[slot] = rank;
            used[slot] = true;
        }
    }

    boolean[] containsEach(Column values) {
        var found = new boolean[values.size()];
        for (int row = 0; row < found.length; row++) {
            found[row] = used[slotOf(OrderPreservingLongs.of(values, row))];
        }
        return found;
    }

    /** The slot that holds the rank, or else the free one where it would go. */
    private int slotOf(long rank) {
        int slot = (int) ((rank * GOLDEN_RATIO) >>> shift);
        while (used[slot] && ranks[slot] != rank) {
            slot = (slot + 1) & (ranks.length - 1);
        }
        return slot;
    }
}
