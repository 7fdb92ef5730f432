package weir.engine.runtime.scheduling;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** The turns of one engine. While no more threads want to work than there are turns, nobody comes here but to be counted. */
public final class CpuScheduler {
    /** A holder that has not come back for this long is taken to be stalled, and the turn goes to the next. */
    private static final long STALLED_NANOS = 100_000_000;

    /** The same for one whose thread is asleep or blocked. */
    private static final long ASLEEP_NANOS = 2_000_000;

    private final AtomicInteger members = new AtomicInteger();
    private final Set<CpuPermit> holders = new HashSet<>();

    /** In the order in which they came. */
    private final Set<CpuPermit> waiting = new LinkedHashSet<>();

    private volatile boolean anyWaits;

    void join() {
        members.incrementAndGet();
    }

    void quit() {
        members.decrementAndGet();
    }

    boolean areTooFew(int turns) {
        return members.get() > turns;
    }

    boolean anyWaits() {
        return anyWaits;
    }

    /** Gives a turn if one is free and nobody waits. */
    synchronized boolean takeFree(CpuPermit permit) {
        if (waiting.isEmpty() && holders.size() < permit.turns) {
            grant(permit);
        }
        return permit.holds;
    }

    /** Gives up its turn, if it has one, and asks for the next. */
    synchronized void queue(CpuPermit permit) {
        holders.remove(permit);
        permit.holds = false;
        waiting.add(permit);
        handOut();
    }

    synchronized void leave(CpuPermit permit) {
        holders.remove(permit);
        waiting.remove(permit);
        permit.holds = false;
        handOut();
    }

    /** Takes the turns of those that do not use them, and tells whether the asker has waited longest, and so should look again soon. */
    synchronized boolean sweep(CpuPermit asker) {
        long now = System.nanoTime();
        boolean freed = false;
        for (var each = holders.iterator(); each.hasNext(); ) {
            CpuPermit holder = each.next();
            if (now - holder.seen > (holder.isAsleep() ? ASLEEP_NANOS : STALLED_NANOS)) {
                holder.holds = false;
                each.remove();
                freed = true;
            }
        }
        if (freed) {
            handOut();
        }
        return !waiting.isEmpty() && waiting.iterator().next().equals(asker);
    }

    private void handOut() {
        while (!waiting.isEmpty()) {
            CpuPermit first = waiting.iterator().next();
            for (CpuPermit other : waiting) {
                first = other.urgency > first.urgency ? other : first;
            }
            if (holders.size() >= first.turns) {
                break;
            }
            waiting.remove(first);
            grant(first);
            first.wake();
        }
        anyWaits = !waiting.isEmpty();
    }

    private void grant(CpuPermit permit) {
        holders.add(permit);
        permit.seen = System.nanoTime();
        permit.holds = true;
    }
}
