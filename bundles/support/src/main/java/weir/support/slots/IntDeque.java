package weir.support.slots;

import java.util.Arrays;

/** A list of ints that grows and shrinks at either end. */
public final class IntDeque {
    private int[] values;
    private int first;
    private int end;

    public IntDeque() {
        this(4);
    }

    public IntDeque(int capacity) {
        values = new int[Math.max(1, capacity)];
    }

    public int size() {
        return end - first;
    }

    public boolean isEmpty() {
        return end == first;
    }

    public int get(int index) {
        return values[first + index];
    }

    public void set(int index, int value) {
        values[first + index] = value;
    }

    public void add(int value) {
        if (end == values.length) {
            makeRoom();
        }
        values[end++] = value;
    }

    public void addFirst(int value) {
        if (first == 0) {
            int gap = end / 2 + 1;
            var room = new int[gap + end + gap];
            System.arraycopy(values, 0, room, gap, end);
            values = room;
            first = gap;
            end += gap;
        }
        values[--first] = value;
    }

    public int removeFirst() {
        return values[first++];
    }

    public int removeLast() {
        return values[--end];
    }

    public void clear() {
        first = 0;
        end = 0;
    }

    public int[] toArray() {
        return Arrays.copyOfRange(values, first, end);
    }

    /** The heap that it holds, in bytes. */
    public long footprint() {
        return (long) values.length * Integer.BYTES;
    }

    private void makeRoom() {
        int size = size();
        int[] room = 2 * size <= values.length ? values : new int[2 * size];
        System.arraycopy(values, first, room, 0, size);
        values = room;
        first = 0;
        end = size;
    }
}
