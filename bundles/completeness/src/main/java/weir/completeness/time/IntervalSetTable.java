package weir.completeness.time;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;

/**
 * A set of times for each of many numbers. Nearly all work is on a set's last stretch, so those lie side by side in one array, and
 * cost no look at another object.
 */
public final class IntervalSetTable implements Stateful {
    private static final int EARLIER_END = 0;
    private static final int START = 1;
    private static final int END = 2;
    private static final int WIDTH = 3;

    /** For each number: a time by which its earlier stretches end, and its last one, which may be empty. */
    private long[] cells = {};

    private final LazyPerLeafState<IntervalSet> earlier = new LazyPerLeafState<>(IntervalSet::new);
    private final IntervalSet open = new IntervalSet();

    public IntervalSetTable(int size) {
        growTo(size);
    }

    public void growTo(int size) {
        int known = cells.length;
        if (WIDTH * size > known) {
            cells = Arrays.copyOf(cells, Math.max(WIDTH * size, known + WIDTH * (known / 16)));
            Arrays.fill(cells, known, cells.length, EventTime.BEGINNING);
        }
    }

    public void add(int number, long start, long end) {
        int cell = WIDTH * number;
        if (start == cells[cell + END] && start > cells[cell + START] && end > start) {
            cells[cell + END] = end;
        } else {
            open(number, start).add(start, end);
            close(number);
        }
    }

    /** As {@link IntervalSet#replaceWithin}. */
    public @Nullable Span replaceWithin(int number, Span span, IntervalSet others) {
        int cell = WIDTH * number;
        long start = cells[cell + START];
        boolean endless = cells[cell + END] == EventTime.END && others.size() == 1 && others.end(0) == EventTime.END;
        if (endless && cells[cell + EARLIER_END] < span.start() && start >= span.start()) {
            // The usual case: an endless last stretch begins at another time.
            cells[cell + START] = others.start(0);
            return start == others.start(0)
                    ? null
                    : new Span(Math.min(start, others.start(0)), Math.max(start, others.start(0)));
        }
        Span changed = open(number, span.start()).replaceWithin(span, others);
        close(number);
        return changed;
    }

    /** As {@link IntervalSet#within}. */
    public void within(int number, Span span, IntervalSet.IntervalConsumer consumer) {
        int cell = WIDTH * number;
        if (cells[cell + EARLIER_END] > span.start()) {
            earlier.at(number).within(span, consumer);
        }
        long start = Math.max(cells[cell + START], span.start());
        long end = Math.min(cells[cell + END], span.end());
        if (start < end) {
            consumer.take(start, end);
        }
    }

    public boolean overlaps(int number, Span span) {
        int cell = WIDTH * number;
        return Math.max(cells[cell + START], span.start()) < Math.min(cells[cell + END], span.end())
                || (cells[cell + EARLIER_END] > span.start()
                        && earlier.at(number).overlaps(span.start(), span.end()));
    }

    /** Drops most stretches that end by a time. */
    public void forgetBefore(long time) {
        earlier.forEach(intervalSet -> intervalSet.forgetBefore(time));
    }

    /** Takes out a number's stretches, but for earlier ones that cannot touch anything from a time on. */
    private IntervalSet open(int number, long from) {
        int cell = WIDTH * number;
        open.clear();
        if (cells[cell + EARLIER_END] >= from && cells[cell + EARLIER_END] != EventTime.BEGINNING) {
            IntervalSet own = earlier.at(number);
            open.addAll(own);
            own.clear();
            cells[cell + EARLIER_END] = EventTime.BEGINNING;
        }
        open.add(cells[cell + START], cells[cell + END]);
        return open;
    }

    private void close(int number) {
        int cell = WIDTH * number;
        int last = open.size() - 1;
        for (int index = 0; index < last; index++) {
            earlier.at(number).add(open.start(index), open.end(index));
            cells[cell + EARLIER_END] = open.end(index);
        }
        cells[cell + START] = last < 0 ? EventTime.BEGINNING : open.start(last);
        cells[cell + END] = last < 0 ? EventTime.BEGINNING : open.end(last);
    }

    @Override
    public void save(StateWriter out) {
        out.writeLongs(cells);
        earlier.save(out);
    }

    @Override
    public void restore(StateReader in) {
        int size = cells.length / WIDTH;
        cells = in.readLongs();
        growTo(size);
        earlier.restore(in);
    }

    @Override
    public long footprint() {
        return (long) Long.BYTES * cells.length + earlier.footprint();
    }
}
