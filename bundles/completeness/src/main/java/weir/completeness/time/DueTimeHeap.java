package weir.completeness.time;

import java.util.Arrays;
import java.util.function.IntConsumer;
import weir.api.time.EventTime;

/** A time for each of some numbers, at first {@link EventTime#END}, in a heap that finds the earliest. */
public final class DueTimeHeap {
    private static final int CHILDREN = 4;

    private long[] times = {};
    private int[] numbers = {};
    private int[] places = {};

    public DueTimeHeap(int size) {
        growTo(size);
    }

    public void growTo(int size) {
        int known = times.length;
        if (size > known) {
            times = Arrays.copyOf(times, size);
            numbers = Arrays.copyOf(numbers, size);
            places = Arrays.copyOf(places, size);
            for (int number = known; number < size; number++) {
                put(number, number, EventTime.END);
            }
        }
    }

    public long earliest() {
        return times.length == 0 ? EventTime.END : times[0];
    }

    public long get(int number) {
        return times[places[number]];
    }

    public void set(int number, long time) {
        int place = places[number];
        if (time != times[place]) {
            put(time < times[place] ? rise(place, time) : sink(place, time), number, time);
        }
    }

    /** Hands over, in no order, each number whose time is earlier than one. The action must set no time. */
    public void forEachBefore(long time, IntConsumer action) {
        if (earliest() < time) {
            visit(0, time, action);
        }
    }

    /** The heap that it holds, in bytes. */
    public long footprint() {
        return (long) times.length * (Long.BYTES + 2 * Integer.BYTES);
    }

    private void visit(int place, long time, IntConsumer action) {
        action.accept(numbers[place]);
        int end = Math.min(CHILDREN * (place + 1) + 1, times.length);
        for (int child = CHILDREN * place + 1; child < end; child++) {
            if (times[child] < time) {
                visit(child, time, action);
            }
        }
    }

    private int rise(int from, long time) {
        int place = from;
        while (place > 0 && times[(place - 1) / CHILDREN] > time) {
            int parent = (place - 1) / CHILDREN;
            put(place, numbers[parent], times[parent]);
            place = parent;
        }
        return place;
    }

    private int sink(int from, long time) {
        int place = from;
        while (true) {
            int end = Math.min(CHILDREN * (place + 1) + 1, times.length);
            int least = place;
            long leastTime = time;
            for (int child = CHILDREN * place + 1; child < end; child++) {
                least = times[child] < leastTime ? child : least;
                leastTime = Math.min(leastTime, times[child]);
            }
            if (least == place) {
                return place;
            }
            put(place, numbers[least], leastTime);
            place = least;
        }
    }

    private void put(int place, int number, long time) {
        times[place] = time;
        numbers[place] = number;
        places[number] = place;
    }
}
