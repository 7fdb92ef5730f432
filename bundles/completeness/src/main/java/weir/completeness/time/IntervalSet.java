package weir.completeness.time;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;

/** A set of times, as sorted half-open stretches that do not touch. Adding at the end takes constant time. */
public final class IntervalSet implements Stateful {
    private static final long[] NONE = {};

    /** Each stretch's start and end, in turn. */
    private long[] edges = NONE;

    private int size;

    public static IntervalSet of(long start, long end) {
        var one = new IntervalSet();
        one.add(start, end);
        return one;
    }

    /** The number of stretches. */
    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public long start(int index) {
        return edges[2 * index];
    }

    public long end(int index) {
        return edges[2 * index + 1];
    }

    /** The index of the first stretch that ends after a time, or the size. */
    public int firstEndingAfter(long time) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (end(middle) > time) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** The first time after one at which a stretch starts or ends, or {@link EventTime#END}. */
    public long edgeAfter(long time) {
        int index = firstEndingAfter(time);
        return index == size ? EventTime.END : start(index) > time ? start(index) : end(index);
    }

    public boolean covers(long start, long end) {
        int index = firstEndingAfter(start);
        return index < size && start(index) <= start && end(index) >= end;
    }

    public boolean overlaps(long start, long end) {
        int index = firstEndingAfter(start);
        return start < end && index < size && start(index) < end;
    }

    public void add(long start, long end) {
        addBridging(start, end, 0);
    }

    /** Adds a stretch, and with it any gap of at most {@code bridge} that it leaves to its neighbours. */
    public void addBridging(long start, long end, long bridge) {
        if (start >= end) {
            return;
        }
        if (size == 0 || EventTime.plus(start, -bridge) > end(size - 1)) {
            append(start, end);
            return;
        }
        if (start >= start(size - 1)) {
            edges[2 * size - 1] = Math.max(end, end(size - 1));
            return;
        }
        int from = firstEndingAfter(EventTime.plus(start, -bridge - 1));
        int to = from;
        while (to < size && start(to) <= EventTime.plus(end, bridge)) {
            to++;
        }
        long first = to > from ? Math.min(start, start(from)) : start;
        long last = to > from ? Math.max(end, end(to - 1)) : end;
        replace(from, to, 1);
        set(from, first, last);
    }

    public void remove(long start, long end) {
        if (!overlaps(start, end)) {
            return;
        }
        int from = firstEndingAfter(start);
        int to = from;
        while (to < size && start(to) < end) {
            to++;
        }
        long first = start(from);
        long last = end(to - 1);
        replace(from, to, (first < start ? 1 : 0) + (last > end ? 1 : 0));
        if (first < start) {
            set(from++, first, start);
        }
        if (last > end) {
            set(from, end, last);
        }
    }

    /** Hands over its stretches, as far as they lie within a span. */
    public void within(Span span, IntervalConsumer consumer) {
        for (int index = firstEndingAfter(span.start()); index < size && start(index) < span.end(); index++) {
            consumer.take(Math.max(start(index), span.start()), Math.min(end(index), span.end()));
        }
    }

    public void addAll(IntervalSet other) {
        for (int index = 0; index < other.size; index++) {
            add(other.start(index), other.end(index));
        }
    }

    /** Its times that another set lacks. */
    public IntervalSet without(IntervalSet other) {
        var rest = new IntervalSet();
        rest.setToDifference(this, other);
        return rest;
    }

    /** Becomes the times of one set that another lacks. */
    public void setToDifference(IntervalSet all, IntervalSet taken) {
        clear();
        int next = 0;
        for (int index = 0; index < all.size; index++) {
            long from = all.start(index);
            while (next < taken.size && taken.start(next) < all.end(index)) {
                append(from, taken.start(next));
                from = Math.max(from, taken.end(next));
                if (from > all.end(index)) {
                    break;
                }
                next++;
            }
            append(from, all.end(index));
        }
    }

    private void append(long start, long end) {
        if (start < end) {
            if (2 * size == edges.length) {
                edges = Arrays.copyOf(edges, Math.max(2, 2 * edges.length));
            }
            set(size++, start, end);
        }
    }

    /**
     * Takes another set's times, all of which lie within a span, in the place of its own there.
     *
     * @return a span that holds all that has changed, or null if nothing has
     */
    public @Nullable Span replaceWithin(Span span, IntervalSet others) {
        int from = firstEndingAfter(span.start());
        int to = from;
        while (to < size && start(to) < span.end()) {
            to++;
        }
        int own = 2 * (to - from);
        int theirs = 2 * others.size;
        int alike = 0;
        while (alike < own && alike < theirs && edge(2 * from + alike, span) == others.edges[alike]) {
            alike++;
        }
        if (alike == own && alike == theirs) {
            return null;
        }
        long first = Math.min(
                alike < own ? edge(2 * from + alike, span) : EventTime.END,
                alike < theirs ? others.edges[alike] : EventTime.END);
        while (own > alike && theirs > alike && edge(2 * from + own - 1, span) == others.edges[theirs - 1]) {
            own--;
            theirs--;
        }
        long last = Math.max(
                own > alike ? edge(2 * from + own - 1, span) : first,
                theirs > alike ? others.edges[theirs - 1] : first);
        var changed = new Span(first, last);
        remove(first, last);
        others.within(changed, this::add);
        return changed;
    }

    private long edge(int index, Span span) {
        return Math.min(Math.max(edges[index], span.start()), span.end());
    }

    /** How many times it holds. It is a double since a stretch may have no bound. */
    public double length() {
        double length = 0;
        for (int index = 0; index < size; index++) {
            long exact = end(index) - start(index);
            length += exact > 0 ? (double) exact : (double) end(index) - (double) start(index);
        }
        return length;
    }

    public void dropFirst(int stretches) {
        replace(0, stretches, 0);
    }

    /** Drops the stretches that end by a time. */
    public void forgetBefore(long time) {
        dropFirst(firstEndingAfter(time));
    }

    public void clear() {
        size = 0;
    }

    private void set(int index, long start, long end) {
        edges[2 * index] = start;
        edges[2 * index + 1] = end;
    }

    /** Makes room for some stretches in the place of others. */
    private void replace(int from, int to, int room) {
        int newSize = size - (to - from) + room;
        if (2 * newSize > edges.length) {
            edges = Arrays.copyOf(edges, Math.max(2 * newSize, 2 * edges.length));
        }
        System.arraycopy(edges, 2 * to, edges, 2 * (from + room), 2 * (size - to));
        size = newSize;
    }

    @Override
    public void save(StateWriter out) {
        out.writeLongs(Arrays.copyOf(edges, 2 * size));
    }

    @Override
    public void restore(StateReader in) {
        edges = in.readLongs();
        size = edges.length / 2;
    }

    @Override
    public long footprint() {
        return 40 + (long) Long.BYTES * edges.length;
    }

    /** Takes one stretch. */
    @FunctionalInterface
    public interface IntervalConsumer {
        void take(long start, long end);
    }
}
