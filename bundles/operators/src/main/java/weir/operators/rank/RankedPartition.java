package weir.operators.rank;

import java.util.Arrays;
import weir.support.slots.IntDeque;

/**
 * One partition of a continuous rank: the rows within the limits in order, and the others in a heap. A row that stays outside the limits
 * takes constant time on average to come or go.
 */
final class RankedPartition {
    private static final int[] NO_ROWS = {};
    private static final long[] NO_ENTRIES = {};

    private final RankCandidateRows rows;

    /** As of the last {@link #rerank}. */
    private int[] leading = NO_ROWS;

    /** For each place, a row's prefix and its slot. */
    private long[] heap = NO_ENTRIES;

    private int heapSize;
    private boolean changed;

    RankedPartition(RankCandidateRows rows) {
        this.rows = rows;
    }

    /** @return whether it is the first change since the last {@link #rerank} that may alter the leading rows */
    boolean insert(int slot) {
        int last = heapSize == 0 || leading.length == 0 ? slot : leading[leading.length - 1];
        boolean contends = rows.compare(slot, rows.prefixes[slot], last, rows.prefixes[last]) <= 0;
        push(slot);
        return contends && noteChange();
    }

    /** @return as {@link #insert} */
    boolean retract(int slot) {
        int place = rows.places[slot];
        if (place != RankCandidateRows.LEADING) {
            removeAt(place);
        }
        rows.places[slot] = RankCandidateRows.RETRACTED;
        return place == RankCandidateRows.LEADING && noteChange();
    }

    private boolean noteChange() {
        boolean first = !changed;
        changed = true;
        return first;
    }

    /** The rows within the limits, in order. The array never changes. */
    int[] leading() {
        return leading;
    }

    /** Merges the leading rows that still stand with the best of the others. */
    void rerank() {
        RankNumberAssigner counter = rows.newCounter();
        var merged = new IntDeque(leading.length + 1);
        int next = nextStanding(0);
        while (next < leading.length || heapSize > 0) {
            boolean stays = next < leading.length
                    && (heapSize == 0 || precedes(leading[next], rows.prefixes[leading[next]], 0));
            int slot = stays ? leading[next] : slotAt(0);
            if (!counter.next(slot)) {
                break;
            }
            if (stays) {
                next = nextStanding(next + 1);
            } else {
                removeAt(0);
                rows.places[slot] = RankCandidateRows.LEADING;
            }
            merged.add(slot);
        }
        for (; next < leading.length; next = nextStanding(next + 1)) {
            push(leading[next]);
        }
        leading = merged.toArray();
        changed = false;
    }

    private int nextStanding(int from) {
        int next = from;
        while (next < leading.length && rows.places[leading[next]] == RankCandidateRows.RETRACTED) {
            next++;
        }
        return next;
    }

    /** Only after a {@link #rerank} of any change. */
    boolean isEmpty() {
        return leading.length == 0 && heapSize == 0;
    }

    private void push(int slot) {
        if (2 * heapSize == heap.length) {
            heap = Arrays.copyOf(heap, Math.max(2, 2 * heap.length));
        }
        siftUp(heapSize++, slot, rows.prefixes[slot]);
    }

    private void removeAt(int place) {
        heapSize--;
        if (place < heapSize) {
            int slot = slotAt(heapSize);
            long prefix = heap[2 * heapSize];
            if (place > 0 && precedes(slot, prefix, (place - 1) / 2)) {
                siftUp(place, slot, prefix);
            } else {
                siftDown(place, slot, prefix);
            }
        }
        if (8 * (heapSize + 1) < heap.length) {
            heap = Arrays.copyOf(heap, heap.length / 2);
        }
    }

    private void siftUp(int from, int slot, long prefix) {
        int place = from;
        for (int parent = (place - 1) / 2; place > 0 && precedes(slot, prefix, parent); parent = (place - 1) / 2) {
            put(place, slotAt(parent), heap[2 * parent]);
            place = parent;
        }
        put(place, slot, prefix);
    }

    private void siftDown(int from, int slot, long prefix) {
        int place = from;
        for (int child = 2 * place + 1; child < heapSize; child = 2 * place + 1) {
            if (child + 1 < heapSize && precedes(slotAt(child + 1), heap[2 * child + 2], child)) {
                child++;
            }
            if (precedes(slot, prefix, child)) {
                break;
            }
            put(place, slotAt(child), heap[2 * child]);
            place = child;
        }
        put(place, slot, prefix);
    }

    private boolean precedes(int slot, long prefix, int place) {
        return rows.precedes(slot, prefix, slotAt(place), heap[2 * place]);
    }

    private int slotAt(int place) {
        return (int) heap[2 * place + 1];
    }

    private void put(int place, int slot, long prefix) {
        heap[2 * place] = prefix;
        heap[2 * place + 1] = slot;
        rows.places[slot] = place;
    }
}
