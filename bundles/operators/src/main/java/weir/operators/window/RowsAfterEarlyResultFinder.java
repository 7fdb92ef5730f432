package weir.operators.window;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import weir.api.data.Batch;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;

/** Finds the rows that come after one of their windows has been given early. */
public final class RowsAfterEarlyResultFinder {
    private static final int BATCH_ROWS = 4096;

    /** A slice, with those of its windows that have been given. */
    private record GivenSlice(Span span, Span[] windows) {}

    private final Slicing slicing;
    private final List<Type> boundTypes;

    public RowsAfterEarlyResultFinder(Slicing slicing, List<Type> boundTypes) {
        this.slicing = slicing;
        this.boundTypes = boundTypes;
    }

    /** The watermark at which the next window is given. */
    public long nextOpening(long givenUpTo, long earlyBy) {
        return givenUpTo == EventTime.BEGINNING
                ? EventTime.BEGINNING + 1
                : slicing.windowEndingAfter(givenUpTo).end() - earlyBy;
    }

    /** Gives each row, in turn, as one of each of its windows that end by a time: with its moment, and that window's time and bounds. */
    public void give(Batch rows, long givenUpTo, Consumer<Batch> out) {
        long[] times = rows.times();
        var slices = new TreeMap<Long, GivenSlice>();
        GivenSlice slice = null;
        int[] chosen = {};
        Span[] windows = {};
        int count = 0;
        for (int row = 0; row < times.length; row++) {
            if (times[row] >= givenUpTo) {
                continue;
            }
            if (slice == null || !slice.span.contains(times[row])) {
                slice = sliceAt(times[row], givenUpTo, slices);
            }
            if (count + slice.windows.length > chosen.length) {
                chosen = Arrays.copyOf(chosen, 2 * (count + slice.windows.length));
                windows = Arrays.copyOf(windows, chosen.length);
            }
            for (Span window : slice.windows) {
                chosen[count] = row;
                windows[count++] = window;
            }
            if (count >= BATCH_ROWS) {
                out.accept(inWindows(rows.take(Arrays.copyOf(chosen, count)), windows));
                count = 0;
            }
        }
        if (count > 0) {
            out.accept(inWindows(rows.take(Arrays.copyOf(chosen, count)), windows));
        }
    }

    private GivenSlice sliceAt(long time, long givenUpTo, NavigableMap<Long, GivenSlice> known) {
        Map.Entry<Long, GivenSlice> before = known.floorEntry(time);
        if (before != null && before.getValue().span.contains(time)) {
            return before.getValue();
        }
        var windows = new ArrayList<Span>();
        for (Span window = slicing.windowEndingAfter(time);
                window.contains(time) && window.end() <= givenUpTo;
                window = slicing.windowEndingAfter(window.end())) {
            windows.add(window);
        }
        var slice = new GivenSlice(slicing.sliceAt(time), windows.toArray(Span[]::new));
        known.put(slice.span.start(), slice);
        return slice;
    }

    private Batch inWindows(Batch rows, Span[] windows) {
        var times = new long[rows.size()];
        var starts = new long[times.length];
        var ends = new long[times.length];
        long shift = slicing.shift();
        for (int row = 0; row < times.length; row++) {
            times[row] = windows[row].end() - 1;
            starts[row] = windows[row].start() - shift;
            ends[row] = windows[row].end() - shift;
        }
        return new Batch(rows.columns(), times)
                .plus(List.of(
                        new LongColumn(boundTypes.get(0), starts, null), new LongColumn(boundTypes.get(1), ends, null)))
                .withMoments(rows.moments());
    }
}
