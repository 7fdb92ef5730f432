package weir.operators.sliding;

import static weir.operators.sliding.MergePlan.EMPTY;

import weir.support.slots.IntDeque;

/**
 * Rows that leave in the order in which they came, at a constant number of merges each. Every row of the older part holds the aggregate
 * from itself to the end of that part, and one slot holds that of all the newer rows. When the older part runs out, the newer becomes it.
 */
final class TwoStackQueue implements GroupRows {
    private final MergePlan plan;
    private final IntDeque rows = new IntDeque(2);
    private final int newer;
    private int older;

    TwoStackQueue(MergePlan plan) {
        this.plan = plan;
        newer = plan.allocate();
    }

    @Override
    public void add(int slot) {
        rows.add(slot);
        plan.combine(newer, newer, slot);
    }

    int slot(int index) {
        return rows.get(index);
    }

    void removeOldest() {
        if (older == 0) {
            makeAllOlder();
        }
        older--;
        plan.release(rows.removeFirst());
    }

    void makeAllOlder() {
        older = rows.size();
        for (int index = older - 2; index >= 0; index--) {
            plan.combine(rows.get(index), rows.get(index), rows.get(index + 1));
        }
        plan.combine(newer, EMPTY, EMPTY);
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public int aggregate(int spare) {
        plan.combine(spare, older == 0 ? EMPTY : rows.get(0), newer);
        return spare;
    }

    @Override
    public void describe(IntDeque slots, IntDeque shape) {
        shape.add(older);
        for (int index = 0; index < rows.size(); index++) {
            slots.add(rows.get(index));
        }
    }

    @Override
    public void release() {
        plan.release(newer);
        while (!rows.isEmpty()) {
            plan.release(rows.removeFirst());
        }
    }
}
