package weir.engine.runtime.store;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** What all the queries of an engine hold in the heap, as state and in logs. Any thread may call it. */
public final class HeapBudget {
    /** Logs may take this much as they come, and about as much again in equal shares. */
    private static final long LOG_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private static final long SMALLEST_SHARE_BYTES = 64 << 10;

    private final AtomicLong stateBytes = new AtomicLong();
    private final AtomicLong logBytes = new AtomicLong();
    private final AtomicInteger logs = new AtomicInteger();

    /** Weak, since a thread that hangs or breaks never takes its queries out. */
    private final Set<StateHolder> holders = Collections.newSetFromMap(new WeakHashMap<>());

    /** A query with state. */
    public interface StateHolder {
        long stateBytes();

        long maxState();

        /** Whether its state is about to be freed. */
        boolean isLeaving();

        /** Has it fail on its own thread. */
        void evict(long limit);
    }

    public synchronized void add(StateHolder holder) {
        holders.add(holder);
    }

    public synchronized void remove(StateHolder holder) {
        holders.remove(holder);
    }

    /** State that queries share is counted once. */
    public void countState(long more) {
        stateBytes.addAndGet(more);
    }

    public long stateBytes() {
        return stateBytes.get();
    }

    /** Evicts the largest query if all together hold more than the greatest max_state that any of them has. */
    public void enforce(StateHolder asker) {
        if (stateBytes.get() > asker.maxState()) {
            evictLargest();
        }
    }

    private synchronized void evictLargest() {
        long staying = stateBytes.get();
        long limit = 0;
        StateHolder largest = null;
        for (StateHolder holder : holders) {
            limit = Math.max(limit, holder.maxState());
            if (holder.isLeaving()) {
                staying -= holder.stateBytes();
            } else if (largest == null || holder.stateBytes() > largest.stateBytes()) {
                largest = holder;
            }
        }
        if (largest != null && staying > limit) {
            largest.evict(limit);
        }
    }

    /** A log held so many bytes in memory, and now holds so many. */
    public void countLog(long before, long after) {
        logBytes.addAndGet(after - before);
        if ((before == 0) != (after == 0)) {
            logs.addAndGet(after == 0 ? -1 : 1);
        }
    }

    /** How much of its own budget a log may hold in memory at present. */
    public long limitOfLog(long budget) {
        return logBytes.get() < LOG_BYTES ? budget : Math.min(budget, shareOfLog());
    }

    /** How much a log may hold whatever the others do. */
    public long shareOfLog() {
        return Math.max(SMALLEST_SHARE_BYTES, LOG_BYTES / Math.max(1, logs.get()));
    }
}
