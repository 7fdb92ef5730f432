package weir.completeness.time;

import java.util.Arrays;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.Span;

/** Entries of a time and a number, sorted by both. Adding at the end and dropping at the front take constant time. */
public final class SortedTimeEntries implements Stateful {
    private static final long[] NONE = {};

    /** Each entry's time and number, in turn. */
    private long[] pairs = NONE;

    private int first;
    private int end;

    public int size() {
        return end - first;
    }

    public long time(int index) {
        return pairs[2 * (first + index)];
    }

    public long number(int index) {
        return pairs[2 * (first + index) + 1];
    }

    /** How many entries are earlier than a time. */
    public int countBefore(long time) {
        int low = 0;
        int high = size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (time(middle) >= time) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    public int countWithin(Span span) {
        return countBefore(span.end()) - countBefore(span.start());
    }

    /** Adds an entry after any equal ones, and gives its index. */
    public int add(long time, long number) {
        if (2 * end == pairs.length) {
            long[] roomier = 4 * size() <= pairs.length && pairs.length <= 8 * size() + 8 && first > 0
                    ? pairs
                    : new long[Math.max(2, 4 * size())];
            System.arraycopy(pairs, 2 * first, roomier, 0, 2 * size());
            pairs = roomier;
            end = size();
            first = 0;
        }
        int index = size();
        while (index > 0 && (time(index - 1) > time || (time(index - 1) == time && number(index - 1) > number))) {
            index--;
        }
        int place = 2 * (first + index);
        if (index < size()) {
            System.arraycopy(pairs, place, pairs, place + 2, 2 * (size() - index));
        }
        pairs[place] = time;
        pairs[place + 1] = number;
        end++;
        return index;
    }

    /** Counts one more at a time. An entry then stands for one more than its number, so a busy millisecond takes no more room. */
    public void tally(long time) {
        if (size() > 0 && time(size() - 1) == time) {
            pairs[2 * end - 1]++;
        } else {
            add(time, 0);
        }
    }

    public long tallyWithin(Span span) {
        long sum = 0;
        for (int index = countBefore(span.start()); index < size() && time(index) < span.end(); index++) {
            sum += 1 + number(index);
        }
        return sum;
    }

    public void dropFirst(int entries) {
        first += entries;
        if (first == end) {
            first = 0;
            end = 0;
        }
    }

    /** Drops all but the last so many, and frees their room. */
    public void keepLast(int entries) {
        pairs = entries == 0 ? NONE : Arrays.copyOfRange(pairs, 2 * (end - entries), 2 * end);
        first = 0;
        end = entries;
    }

    public void forgetFrom(long time) {
        end = first + countBefore(time);
    }

    public void forgetBefore(long time) {
        int old = 0;
        while (old < size() && time(old) < time) {
            old++;
        }
        dropFirst(old);
    }

    @Override
    public void save(StateWriter out) {
        out.writeLongs(Arrays.copyOfRange(pairs, 2 * first, 2 * end));
    }

    @Override
    public void restore(StateReader in) {
        pairs = in.readLongs();
        end = pairs.length / 2;
    }

    @Override
    public long footprint() {
        return 40 + (long) Long.BYTES * pairs.length;
    }
}
