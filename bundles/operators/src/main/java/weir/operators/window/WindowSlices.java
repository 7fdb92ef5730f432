package weir.operators.window;

import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.LatestEventTime;
import weir.support.rows.SortedStateMap;

/** What is kept of each stretch of time between the edges of a timed window, until no open window holds it. */
public final class WindowSlices<T extends Stateful> implements CompositeState {
    private final Slicing slicing;
    private final SortedStateMap<Long, T> byStart;
    private final Consumer<T> discard;
    private final LatestEventTime closedUpTo = new LatestEventTime();
    private Span recent = new Span(0, 0);
    private Span before = recent;

    /** @param discard gets each slice that is forgotten */
    public WindowSlices(Slicing slicing, Supplier<T> maker, Consumer<T> discard) {
        this.discard = discard;
        this.slicing = slicing;
        byStart = new SortedStateMap<>(SortedStateMap.KeyCodec.TIMES, start -> maker.get());
    }

    /** Hands each slice its rows, in their order of arrival. */
    public void add(Batch rows, BiConsumer<T, Batch> adder) {
        long[] times = rows.times();
        Span first = sliceAt(times[0]);
        if (holdsAll(first, times)) {
            adder.accept(byStart.at(first.start()), rows);
            return;
        }
        var starts = new long[times.length];
        for (int row = 0; row < starts.length; row++) {
            starts[row] = sliceAt(times[row]).start();
        }
        int[] order = RowSorter.byTime(starts);
        int from = 0;
        for (int to = 1; to <= order.length; to++) {
            if (to == order.length || starts[order[to]] != starts[order[from]]) {
                adder.accept(byStart.at(starts[order[from]]), rows.take(Arrays.copyOfRange(order, from, to)));
                from = to;
            }
        }
    }

    /** With no branch, so that it runs on vectors. No time is so far from an edge that the difference overflows. */
    private static boolean holdsAll(Span slice, long[] times) {
        long start = Math.max(slice.start(), -2 * EventTime.LIMIT);
        long last = Math.min(slice.end(), 2 * EventTime.LIMIT) - 1;
        long outside = 0;
        for (long time : times) {
            outside |= (time - start) | (last - time);
        }
        return outside >= 0;
    }

    /** The first open window that may hold rows and ends after a time, if there is one. */
    public @Nullable Span nextWindow(long after) {
        long from = Math.max(after, closedUpTo.get());
        Long start = byStart.view()
                .ceilingKey(
                        from == EventTime.BEGINNING
                                ? from
                                : slicing.windowEndingAfter(from).start());
        return start == null ? null : slicing.windowEndingAfter(Math.max(from, start));
    }

    /** A view of the slices by their starts. */
    public NavigableMap<Long, T> byStart() {
        return byStart.view();
    }

    /** Hands over the slices that start within a span. */
    void changeEach(Span span, Consumer<T> change) {
        byStart.view().subMap(span.start(), span.end()).keySet().forEach(start -> change.accept(byStart.at(start)));
    }

    /** Closes the windows that end by a time, and forgets the slices that no later one holds. */
    public void closeUpTo(long time) {
        closedUpTo.see(time);
        long needed = slicing.windowEndingAfter(time).start();
        while (!byStart.isEmpty() && byStart.firstKey() < needed) {
            discard.accept(byStart.remove(byStart.firstKey()));
        }
    }

    @Override
    public void restore(StateReader in) {
        CompositeState.super.restore(in);
        long[] edges = in.readLongs();
        for (int start = 0; start < edges.length; start += 2) {
            Span slice = slicing.sliceAt(edges[start]);
            if (slice.start() != edges[start] || slice.end() != edges[start + 1]) {
                throw new RunException("its open windows have other edges than the window would now give them");
            }
        }
    }

    /** The edges go along, so that a window which was swapped cannot misread slices that another has cut. */
    @Override
    public void save(StateWriter out) {
        CompositeState.super.save(out);
        out.writeLongs(edges().toArray());
    }

    private LongStream edges() {
        return byStart.view().keySet().stream()
                .map(slicing::sliceAt)
                .flatMapToLong(slice -> LongStream.of(slice.start(), slice.end()));
    }

    private Span sliceAt(long time) {
        if (!recent.contains(time)) {
            Span next = before.contains(time) ? before : slicing.sliceAt(time);
            before = recent;
            recent = next;
        }
        return recent;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(byStart, closedUpTo);
    }
}
