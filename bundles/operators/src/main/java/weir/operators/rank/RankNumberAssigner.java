package weir.operators.rank;

import weir.api.algebra.Rank;
import weir.support.slots.SlottedRowStore;

/** Numbers the rows of one partition as they come in order, and tells where its result ends. */
final class RankNumberAssigner {
    private final CompiledRank rank;
    private final RankRowOrder order;
    private final SlottedRowStore rows;
    private int last = SlottedRowStore.NONE;
    private long count;
    private long number;

    RankNumberAssigner(CompiledRank rank, RankRowOrder order, SlottedRowStore rows) {
        this.rank = rank;
        this.order = order;
        this.rows = rows;
    }

    /** Moves on to the next row, and says whether it is within the limits. If not, no later one is. */
    boolean next(int slot) {
        count++;
        if (!rank.numbersTiesAlike() || last == SlottedRowStore.NONE || order.compare(rows, slot, rows, last) != 0) {
            number = rank.numbering == Rank.Numbering.DENSE_RANK ? number + 1 : count;
        }
        last = slot;
        return count <= rank.depth && number <= rank.lastNumber;
    }

    /** Whether the offset leaves the row out. */
    boolean isSkipped() {
        return count <= rank.offset;
    }

    long number() {
        return number;
    }
}
