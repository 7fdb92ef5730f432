package weir.operators.sliding;

import static weir.operators.sliding.PendingAccumulatorOperations.EMPTY;

import java.util.Arrays;
import weir.support.slots.IntDeque;

/**
 * For each group, rows that leave in the order in which they came, at a constant number of merges each. Every row of the older part holds
 * the aggregate from itself to the end of that part, and one slot holds that of all the newer rows. When the older part runs out, the newer
 * becomes it.
 */
final class TwoStackQueues {
    private static final int OLDEST = 0;
    private static final int NEWEST = 1;
    private static final int OLDER_ROWS = 2;
    private static final int NEWER_AGGREGATE = 3;
    private static final int WIDTH = 4;

    private final PendingAccumulatorOperations plan;
    private int[] queues = {};

    /** For each row's slot, that of the next in its queue. */
    private int[] next = {};

    TwoStackQueues(PendingAccumulatorOperations plan) {
        this.plan = plan;
    }

    void resize(int groups) {
        queues = Arrays.copyOf(queues, Math.multiplyExact(groups, WIDTH));
    }

    /** Gives these groups the numbers from 0. */
    void retain(int[] kept) {
        int[] before = queues;
        queues = new int[kept.length * WIDTH];
        for (int group = 0; group < kept.length; group++) {
            System.arraycopy(before, kept[group] * WIDTH, queues, group * WIDTH, WIDTH);
        }
    }

    void add(int group, int slot) {
        if (slot >= next.length) {
            next = Arrays.copyOf(next, Math.max(slot + 1, 2 * next.length));
        }
        int at = group * WIDTH;
        if (queues[at + OLDEST] == EMPTY) {
            queues[at + OLDEST] = slot;
            queues[at + NEWER_AGGREGATE] = plan.allocate();
        } else {
            next[queues[at + NEWEST]] = slot;
        }
        next[slot] = EMPTY;
        queues[at + NEWEST] = slot;
        plan.combine(queues[at + NEWER_AGGREGATE], queues[at + NEWER_AGGREGATE], slot);
    }

    /** The slot of a group's oldest row, or {@link PendingAccumulatorOperations#EMPTY}. */
    int oldest(int group) {
        return queues[group * WIDTH + OLDEST];
    }

    void removeOldest(int group) {
        int at = group * WIDTH;
        int oldest = queues[at + OLDEST];
        if (next[oldest] == EMPTY) {
            clear(group);
            return;
        }
        if (queues[at + OLDER_ROWS] == 0) {
            makeAllOlder(group);
        }
        queues[at + OLDER_ROWS]--;
        queues[at + OLDEST] = next[oldest];
        plan.release(oldest);
    }

    void makeAllOlder(int group) {
        IntDeque rows = rows(group);
        for (int index = rows.size() - 2; index >= 0; index--) {
            plan.combine(rows.get(index), rows.get(index), rows.get(index + 1));
        }
        queues[group * WIDTH + OLDER_ROWS] = rows.size();
        plan.combine(queues[group * WIDTH + NEWER_AGGREGATE], EMPTY, EMPTY);
    }

    int olderRows(int group) {
        return queues[group * WIDTH + OLDER_ROWS];
    }

    /** The slots of a group's rows, oldest first. */
    IntDeque rows(int group) {
        var rows = new IntDeque();
        for (int slot = oldest(group); slot != EMPTY; slot = next[slot]) {
            rows.add(slot);
        }
        return rows;
    }

    /** Has a slot take the aggregate of all of a group's rows. */
    void aggregate(int group, int target) {
        int at = group * WIDTH;
        plan.combine(target, queues[at + OLDER_ROWS] == 0 ? EMPTY : queues[at + OLDEST], queues[at + NEWER_AGGREGATE]);
    }

    /** The group must have a row. */
    void clear(int group) {
        for (int slot = oldest(group); slot != EMPTY; slot = next[slot]) {
            plan.release(slot);
        }
        plan.release(queues[group * WIDTH + NEWER_AGGREGATE]);
        Arrays.fill(queues, group * WIDTH, (group + 1) * WIDTH, 0);
    }
}
