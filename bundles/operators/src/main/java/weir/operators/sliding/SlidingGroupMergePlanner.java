package weir.operators.sliding;

import static weir.operators.sliding.PendingAccumulatorOperations.EMPTY;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.IncrementalComputation;
import weir.support.slots.IntDeque;
import weir.support.slots.RowSlotHashIndex;
import weir.support.slots.SlottedRowStore;

/**
 * Plans the merges for numbered groups whose rows come and go. Which are merged with which depends on a group's own changes alone.
 *
 * <p>A group is a queue until a row leaves it out of turn, and then a tree until that is full. Aggregates that grow with their rows are
 * always in trees, since a queue would hold each row many times.
 */
public final class SlidingGroupMergePlanner implements Stateful {
    private static final int BYTES_PER_GROUP = 20;
    private static final int BYTES_PER_SLOT = 16;

    private final PendingAccumulatorOperations plan;
    private final boolean fixedSize;
    private final TwoStackQueues queues;
    private final RowSlotHashIndex rowsInTrees;
    private final AggregateMergeTree.LeafNumbers leafNumbers = new AggregateMergeTree.LeafNumbers();
    private @Nullable AggregateMergeTree[] trees = {};

    /** @param fixedSize whether the size of an aggregate is independent of its rows */
    public SlidingGroupMergePlanner(List<Type> rowTypes, boolean fixedSize) {
        this.fixedSize = fixedSize;
        plan = new PendingAccumulatorOperations(rowTypes);
        queues = new TwoStackQueues(plan);
        rowsInTrees = new RowSlotHashIndex(plan.rows);
    }

    public PendingAccumulatorOperations plan() {
        return plan;
    }

    public void reserve(int count) {
        if (count > trees.length) {
            trees = Arrays.copyOf(trees, Math.max(count, 2 * trees.length));
            queues.resize(trees.length);
        }
    }

    /** @param slot where the plan has placed the row */
    public void insert(int group, int slot) {
        if (fixedSize && trees[group] == null) {
            queues.add(group, slot);
        } else {
            insertInTree(group, slot);
        }
    }

    /** Takes out the oldest row that is equal to the one in a slot. */
    public void retract(int group, int slot) {
        int oldest = queues.oldest(group);
        if (oldest != EMPTY && plan.rows.equal(oldest, plan.rows, slot)) {
            queues.removeOldest(group);
        } else {
            retractFromTree(group, slot);
        }
    }

    /**
     * The slot with a group's aggregate. If sizes are fixed it holds that to the end of the plan, and else only at this point of it.
     *
     * @param result how many were asked for before in this batch
     */
    public int aggregate(int group, int result) {
        AggregateMergeTree tree = trees[group];
        if (!fixedSize) {
            return tree == null ? EMPTY : tree.aggregate();
        }
        int spare = plan.spare(result);
        if (tree == null) {
            queues.aggregate(group, spare);
        } else {
            plan.combine(spare, tree.aggregate(), EMPTY);
        }
        return spare;
    }

    /** Gives these groups the numbers from 0. All others are empty. */
    public void retain(int[] kept) {
        @Nullable AggregateMergeTree[] before = trees;
        trees = new AggregateMergeTree[kept.length];
        for (int group = 0; group < kept.length; group++) {
            trees[group] = before[kept[group]];
        }
        queues.retain(kept);
    }

    private void insertInTree(int group, int slot) {
        AggregateMergeTree tree = trees[group];
        if (tree != null && !tree.isFull()) {
            add(tree, slot);
            return;
        }
        IntDeque rows = tree == null ? new IntDeque() : removeTree(group, tree);
        rows.add(slot);
        if (fixedSize) {
            while (!rows.isEmpty()) {
                queues.add(group, rows.removeFirst());
            }
        } else {
            newTree(group, rows);
        }
    }

    private void retractFromTree(int group, int retraction) {
        AggregateMergeTree tree = trees[group];
        if (tree == null) {
            // A queue's slots may hold more than their own rows.
            IntDeque rows = queues.rows(group);
            for (int index = 0; index < rows.size(); index++) {
                rows.set(index, plan.reload(rows.get(index)));
            }
            if (!rows.isEmpty()) {
                queues.clear(group);
            }
            tree = newTree(group, rows);
        }
        int slot = rowsInTrees.removeOldest(tree.id, plan.rows, retraction);
        if (slot == SlottedRowStore.NONE) {
            throw IncrementalComputation.neverInserted();
        }
        tree.remove(slot);
        if (tree.isEmpty()) {
            tree.release();
            trees[group] = null;
        }
    }

    private AggregateMergeTree newTree(int group, IntDeque rows) {
        var tree = new AggregateMergeTree(plan, leafNumbers, AggregateMergeTree.leavesFor(rows.size()));
        for (int index = 0; index < rows.size(); index++) {
            add(tree, rows.get(index));
        }
        trees[group] = tree;
        return tree;
    }

    /** Gives its rows, oldest first. */
    private IntDeque removeTree(int group, AggregateMergeTree tree) {
        IntDeque rows = tree.rows();
        for (int index = 0; index < rows.size(); index++) {
            rowsInTrees.removeOldest(tree.id, plan.rows, rows.get(index));
        }
        tree.release();
        trees[group] = null;
        return rows;
    }

    private void add(AggregateMergeTree tree, int slot) {
        tree.add(slot);
        rowsInTrees.add(tree.id, slot);
    }

    /** The shapes are saved too, since they decide how sums are rounded. */
    @Override
    public void save(StateWriter out) {
        var slots = new IntDeque();
        var shapes = new IntDeque();
        for (int group = 0; group < trees.length; group++) {
            AggregateMergeTree tree = trees[group];
            IntDeque rows = tree == null ? queues.rows(group) : tree.rows();
            if (rows.isEmpty()) {
                continue;
            }
            shapes.add(group);
            shapes.add(rows.size());
            shapes.add(tree == null ? queues.olderRows(group) : -tree.leaves());
            while (!rows.isEmpty()) {
                if (tree != null) {
                    shapes.add(tree.leafOf(rows.get(0)));
                }
                slots.add(rows.removeFirst());
            }
            if (tree != null) {
                shapes.add(tree.nextLeaf());
            }
        }
        out.writeBatch(plan.rows.rows(slots.toArray()));
        out.writeInts(shapes.toArray());
    }

    /** It leaves a plan that makes the aggregates again. */
    @Override
    public void restore(StateReader in) {
        int[] slots = plan.place(in.readBatch());
        int[] shapes = in.readInts();
        int row = 0;
        for (int next = 0; next < shapes.length; ) {
            int group = shapes[next++];
            int size = shapes[next++];
            int shape = shapes[next++];
            reserve(group + 1);
            if (shape >= 0) {
                for (int added = 1; added <= size; added++) {
                    queues.add(group, slots[row++]);
                    if (added == shape) {
                        queues.makeAllOlder(group);
                    }
                }
            } else {
                var tree = new AggregateMergeTree(plan, leafNumbers, -shape);
                for (int added = 0; added < size; added++) {
                    tree.skipTo(shapes[next++]);
                    add(tree, slots[row++]);
                }
                tree.skipTo(shapes[next++]);
                trees[group] = tree;
            }
        }
    }

    @Override
    public long footprint() {
        return plan.rows.footprint()
                + rowsInTrees.footprint()
                + (long) trees.length * BYTES_PER_GROUP
                + (long) plan.slotBound() * BYTES_PER_SLOT;
    }
}
