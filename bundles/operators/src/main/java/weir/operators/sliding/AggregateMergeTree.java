package weir.operators.sliding;

import static weir.operators.sliding.PendingAccumulatorOperations.EMPTY;

import java.util.Arrays;
import weir.support.slots.IntDeque;

/**
 * Rows that leave in any order, at a logarithmic number of merges each. They are the leaves of a binary tree, and each node merges its two
 * children, which are at twice its number and the next.
 */
final class AggregateMergeTree {
    private static final int ROOT = 1;
    private static final int STALE = -1;

    /** For each slot of a row in any tree, its leaf. */
    static final class LeafNumbers {
        private int[] bySlot = {};

        private void set(int slot, int leaf) {
            if (slot >= bySlot.length) {
                bySlot = Arrays.copyOf(bySlot, Math.max(slot + 1, 2 * bySlot.length));
            }
            bySlot[slot] = leaf;
        }
    }

    /** No other tree that has rows has it. */
    final int id;

    private final PendingAccumulatorOperations plan;
    private final LeafNumbers leafNumbers;

    /** For each node, the slot with its aggregate. A node with an empty child has that of the other. */
    private final int[] aggregates;

    /** For each inner node, the slot that it merges into, if it has needed one. */
    private final int[] merged;

    private int nextLeaf;
    private int size;

    AggregateMergeTree(PendingAccumulatorOperations plan, LeafNumbers leafNumbers, int leaves) {
        this.plan = plan;
        id = plan.allocate();
        this.leafNumbers = leafNumbers;
        aggregates = new int[2 * leaves];
        merged = new int[leaves];
    }

    /** Enough for some rows, and at least as many again. */
    static int leavesFor(int rows) {
        return 4 * Integer.highestOneBit(Math.max(1, rows));
    }

    /** It must not be full. */
    void add(int slot) {
        leafNumbers.set(slot, nextLeaf);
        set(nextLeaf++, slot);
        size++;
    }

    /** Leaves the leaves before this one empty. */
    void skipTo(int leaf) {
        nextLeaf = leaf;
    }

    void remove(int slot) {
        set(leafNumbers.bySlot[slot], EMPTY);
        plan.release(slot);
        size--;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** Whether every leaf has had a row. */
    boolean isFull() {
        return nextLeaf == leaves();
    }

    int leaves() {
        return merged.length;
    }

    int nextLeaf() {
        return nextLeaf;
    }

    int leafOf(int slot) {
        return leafNumbers.bySlot[slot];
    }

    /** The slot that holds the aggregate of all its rows at this point of the plan. */
    int aggregate() {
        return refresh(ROOT);
    }

    /** The slots of its rows, oldest first. */
    IntDeque rows() {
        var rows = new IntDeque(size + 1);
        for (int leaf = 0; leaf < nextLeaf; leaf++) {
            if (aggregates[leaves() + leaf] != EMPTY) {
                rows.add(aggregates[leaves() + leaf]);
            }
        }
        return rows;
    }

    /** Gives back all its slots but those of its rows. */
    void release() {
        plan.release(id);
        for (int slot : merged) {
            if (slot != EMPTY) {
                plan.release(slot);
            }
        }
    }

    private void set(int leaf, int slot) {
        int node = merged.length + leaf;
        aggregates[node] = slot;
        for (node /= 2; node >= ROOT && aggregates[node] != STALE; node /= 2) {
            aggregates[node] = STALE;
        }
    }

    private int refresh(int node) {
        if (aggregates[node] == STALE) {
            int left = aggregates[2 * node] == STALE ? refresh(2 * node) : aggregates[2 * node];
            int right = aggregates[2 * node + 1] == STALE ? refresh(2 * node + 1) : aggregates[2 * node + 1];
            if (left != EMPTY && right != EMPTY) {
                merged[node] = merged[node] == EMPTY ? plan.allocate() : merged[node];
                plan.combine(merged[node], left, right);
                aggregates[node] = merged[node];
            } else {
                aggregates[node] = left == EMPTY ? right : left;
            }
        }
        return aggregates[node];
    }
}
