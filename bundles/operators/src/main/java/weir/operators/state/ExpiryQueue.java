package weir.operators.state;

import java.util.Arrays;

/** Ids by expiry and then by rank. Those that are added in that order take constant time, in a list, and the others go into a binary heap. */
public final class ExpiryQueue {
    /** An item is an expiry, a rank and an id. Every place below is that of an item's first word. */
    private static final int WORDS = 3;

    private long[] list = {};
    private int listStart;
    private int listEnd;
    private long[] heap = {};
    private int heapEnd;
    private boolean heapIsFirst;

    public int size() {
        return (listEnd - listStart + heapEnd) / WORDS;
    }

    public boolean isEmpty() {
        return listStart == listEnd && heapEnd == 0;
    }

    public long firstExpiry() {
        return first(0);
    }

    public long firstRank() {
        return first(1);
    }

    public int firstId() {
        return (int) first(2);
    }

    public void add(long expiry, long rank, int id) {
        if (listStart == listEnd || !isBefore(expiry, rank, list, listEnd - WORDS)) {
            append(expiry, rank, id);
        } else {
            push(expiry, rank, id);
        }
        findFirst();
    }

    public void removeFirst() {
        if (heapIsFirst) {
            pop();
        } else {
            listStart += WORDS;
            if (listStart == listEnd) {
                listStart = 0;
                listEnd = 0;
            }
        }
        findFirst();
    }

    public long footprint() {
        return ((long) list.length + heap.length) * Long.BYTES;
    }

    private long first(int word) {
        return heapIsFirst ? heap[word] : list[listStart + word];
    }

    private void findFirst() {
        heapIsFirst = heapEnd > 0 && (listStart == listEnd || isBefore(heap[0], heap[1], list, listStart));
    }

    private void append(long expiry, long rank, int id) {
        if (listEnd == list.length) {
            int used = listEnd - listStart;
            long[] room = 2 * used < list.length ? list : new long[2 * used + WORDS];
            System.arraycopy(list, listStart, room, 0, used);
            list = room;
            listStart = 0;
            listEnd = used;
        }
        set(list, listEnd, expiry, rank, id);
        listEnd += WORDS;
    }

    private void push(long expiry, long rank, int id) {
        if (heapEnd == heap.length) {
            heap = Arrays.copyOf(heap, 2 * heapEnd + WORDS);
        }
        int place = heapEnd;
        heapEnd += WORDS;
        while (place > 0 && isBefore(expiry, rank, heap, parentOf(place))) {
            place = fill(place, parentOf(place));
        }
        set(heap, place, expiry, rank, id);
    }

    private void pop() {
        heapEnd -= WORDS;
        int place = 0;
        for (int child = WORDS; child < heapEnd; child = 2 * place + WORDS) {
            int sibling = child + WORDS;
            int earlier =
                    sibling < heapEnd && isBefore(heap[sibling], heap[sibling + 1], heap, child) ? sibling : child;
            if (isBefore(heap[heapEnd], heap[heapEnd + 1], heap, earlier)) {
                break;
            }
            place = fill(place, earlier);
        }
        fill(place, heapEnd);
    }

    /** Moves an item of the heap into a gap, and gives the new gap. */
    private int fill(int gap, int from) {
        set(heap, gap, heap[from], heap[from + 1], heap[from + 2]);
        return from;
    }

    private static int parentOf(int place) {
        return (place / WORDS - 1) / 2 * WORDS;
    }

    private static boolean isBefore(long expiry, long rank, long[] items, int place) {
        return ExpiryPosition.isBefore(expiry, rank, items[place], items[place + 1]);
    }

    private static void set(long[] items, int place, long expiry, long rank, long id) {
        items[place] = expiry;
        items[place + 1] = rank;
        items[place + 2] = id;
    }
}
