package weir.operators.sliding;

import static weir.operators.sliding.MergePlan.EMPTY;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.relational.IncrementalComputation;
import weir.support.slots.IntDeque;
import weir.support.slots.RowIndex;
import weir.support.slots.RowStore;

/**
 * Plans the merges for numbered groups whose rows come and go. A group is a queue until a row leaves it out of turn, and from then on a
 * tree. Aggregates that grow with their rows are always in trees, since a queue would hold each row many times.
 */
public final class SlidingGroups implements Stateful {
    private static final int BYTES_PER_GROUP = 96;
    private static final int BYTES_PER_SLOT = 16;

    private final MergePlan plan;
    private final boolean fixedSize;
    private final RowIndex rowsInTrees;
    private final MergeTree.LeafNumbers leafNumbers = new MergeTree.LeafNumbers();

    /** Slots for the results of a batch. They serve every batch, which keeps them out from between the rows. */
    private final IntDeque spare = new IntDeque();

    private @Nullable GroupRows[] groups = {};

    /** @param fixedSize whether the size of an aggregate is independent of its rows */
    public SlidingGroups(List<Type> rowTypes, boolean fixedSize) {
        this.fixedSize = fixedSize;
        plan = new MergePlan(rowTypes);
        rowsInTrees = new RowIndex(plan.rows);
    }

    public MergePlan plan() {
        return plan;
    }

    public void reserve(int count) {
        if (count > groups.length) {
            groups = Arrays.copyOf(groups, Math.max(count, 2 * groups.length));
        }
    }

    public void insert(int group, RowStore source, int row) {
        GroupRows rows = groups[group];
        if (rows == null) {
            rows = fixedSize ? new TwoStackQueue(plan) : new MergeTree(plan, leafNumbers, MergeTree.leavesFor(0));
            groups[group] = rows;
        }
        add(rows, source, row);
    }

    /** Takes out the oldest row that is equal to the given one. */
    public void retract(int group, RowStore source, int row) {
        GroupRows rows = groups[group];
        if (rows instanceof TwoStackQueue queue && plan.rows.equal(queue.slot(0), source, row)) {
            queue.removeOldest();
        } else {
            rows = rows instanceof TwoStackQueue queue ? toTree(queue) : rows;
            groups[group] = rows;
            if (!(rows instanceof MergeTree tree)) {
                throw IncrementalComputation.neverInserted();
            }
            int slot = rowsInTrees.removeOldest(tree.id, source, row);
            if (slot == RowStore.NONE) {
                throw IncrementalComputation.neverInserted();
            }
            tree.remove(slot);
        }
        if (rows.size() == 0) {
            rows.release();
            groups[group] = null;
        }
    }

    /**
     * The slot with a group's aggregate. If sizes are fixed it holds that to the end of the plan, and else only at this point of it.
     *
     * @param result how many were asked for before in this batch
     */
    public int aggregate(int group, int result) {
        while (fixedSize && spare.size() <= result) {
            spare.add(plan.allocate());
        }
        GroupRows rows = groups[group];
        return rows == null ? EMPTY : rows.aggregate(fixedSize ? spare.get(result) : EMPTY);
    }

    /** Gives these groups the numbers from 0. All others are empty. */
    public void retain(int[] kept) {
        @Nullable GroupRows[] before = groups;
        groups = new GroupRows[kept.length];
        for (int group = 0; group < kept.length; group++) {
            groups[group] = before[kept[group]];
        }
    }

    /** The shapes are saved too, since they decide how sums are rounded. */
    @Override
    public void save(StateWriter out) {
        var slots = new IntDeque();
        var shapes = new IntDeque();
        for (int group = 0; group < groups.length; group++) {
            GroupRows rows = groups[group];
            if (rows != null) {
                shapes.add(group);
                shapes.add(rows.size());
                rows.describe(slots, shapes);
            }
        }
        out.writeBatch(plan.rows.rows(slots.toArray()));
        out.writeInts(shapes.toArray());
    }

    /** It leaves a plan that makes the aggregates again. */
    @Override
    public void restore(StateReader in) {
        RowStore saved = RowStore.of(in.readBatch());
        int[] shapes = in.readInts();
        int row = 0;
        for (int next = 0; next < shapes.length; ) {
            int group = shapes[next++];
            int size = shapes[next++];
            int shape = shapes[next++];
            reserve(group + 1);
            if (shape >= 0) {
                var queue = new TwoStackQueue(plan);
                for (int added = 1; added <= size; added++) {
                    add(queue, saved, row++);
                    if (added == shape) {
                        queue.makeAllOlder();
                    }
                }
                groups[group] = queue;
            } else {
                var tree = new MergeTree(plan, leafNumbers, -shape);
                for (int added = 0; added < size; added++) {
                    tree.skipTo(shapes[next++]);
                    add(tree, saved, row++);
                }
                tree.skipTo(shapes[next++]);
                groups[group] = tree;
            }
        }
    }

    @Override
    public long footprint() {
        return plan.rows.footprint()
                + rowsInTrees.footprint()
                + (long) groups.length * BYTES_PER_GROUP
                + (long) plan.slotBound() * BYTES_PER_SLOT;
    }

    private void add(GroupRows rows, RowStore source, int row) {
        int slot = plan.load(source, row);
        rows.add(slot);
        if (rows instanceof MergeTree tree) {
            rowsInTrees.add(tree.id, slot);
        }
    }

    /** A queue's slots may hold more than their own rows, so these are loaded again. */
    private MergeTree toTree(TwoStackQueue queue) {
        var tree = new MergeTree(plan, leafNumbers, MergeTree.leavesFor(queue.size()));
        for (int index = 0; index < queue.size(); index++) {
            add(tree, plan.rows, queue.slot(index));
        }
        queue.release();
        return tree;
    }
}
