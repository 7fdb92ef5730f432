package weir.windows.timed;

import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;

/**
 * The windows of one slicing that start before a time, and after them those of another. Until the last of the earlier ones has ended,
 * the later ones start where those would have, so that a row is in as many windows as ever.
 *
 * @param from the start of one of the earlier slicing's windows
 * @param lastEnd where the last of its windows ends that start before that, or else {@code from}, whichever is later
 * @param starts those of the earlier slicing from the one time to the other, and the latter
 */
record WindowSlicingChangeover(Slicing earlier, Slicing later, long from, long lastEnd, NavigableSet<Long> starts)
        implements Slicing {
    /** Keeps the earlier slicing for every window that starts by a time. */
    static Slicing after(long time, Slicing earlier, Slicing later) {
        long lastEnd = time;
        Span window = earlier.windowEndingAfter(time);
        while (window.start() <= time) {
            lastEnd = window.end();
            window = earlier.windowEndingAfter(lastEnd);
        }
        var starts = new TreeSet<Long>(List.of(Math.max(lastEnd, window.start())));
        for (; window.start() < lastEnd; window = earlier.windowEndingAfter(window.end())) {
            starts.add(window.start());
        }
        return new WindowSlicingChangeover(earlier, later, starts.first(), starts.last(), starts);
    }

    @Override
    public Span windowEndingAfter(long time) {
        if (time < lastEnd) {
            Span window = earlier.windowEndingAfter(time);
            if (window.start() < from) {
                return window;
            }
        }
        Span window = later.windowEndingAfter(Math.max(time, lastEnd));
        Long start = starts.ceiling(window.start());
        return start == null ? window : new Span(start, window.end());
    }

    @Override
    public Span sliceAt(long time) {
        if (time < from) {
            return earlier.sliceAt(time);
        }
        Span slice = later.sliceAt(time);
        Span other = time < lastEnd ? earlier.sliceAt(time) : new Span(lastEnd, EventTime.END);
        return new Span(Math.max(slice.start(), other.start()), Math.min(slice.end(), other.end()));
    }

    @Override
    public long shift() {
        return later.shift();
    }
}
