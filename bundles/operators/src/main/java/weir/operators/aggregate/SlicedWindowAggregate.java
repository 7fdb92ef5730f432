package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.operators.relational.WindowBounds;
import weir.operators.state.SpillConstants;
import weir.operators.window.WindowSlices;
import weir.support.rows.CompositeState;
import weir.support.rows.SortedStateMap;

/** Aggregates timed windows without keeping rows: each is added to its slice, and a window merges its slices. */
final class SlicedWindowAggregate implements Operator, CompositeState {
    private final CompiledAggregate aggregate;
    private final Slicing slicing;
    private final WindowSlices<AggregateHashTable> slices;
    private final SortedStateMap<Long, AggregateHashTable> openedByEnd;
    private final SliceMergeCache cache;

    /** How many groups the last slice had that was closed, which the next is likely to have too. */
    private int usualGroups;

    /** The start of the last slice that has spilled, if any has. */
    private @Nullable Long spilledUpTo;

    /** No window closes before this. */
    private long nextEnd = EventTime.BEGINNING;

    SlicedWindowAggregate(CompiledAggregate aggregate, Slicing slicing) {
        this.aggregate = aggregate;
        this.slicing = slicing;
        slices = new WindowSlices<>(slicing, this::newSlice, AggregateHashTable::discard);
        cache = new SliceMergeCache(slicing, slices.byStart(), this::merge);
        openedByEnd = new SortedStateMap<>(SortedStateMap.KeyCodec.TIMES, end -> new AggregateHashTable(aggregate));
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (input == CompiledAggregate.OPENINGS) {
            WindowBounds.split(
                    rows,
                    new int[0],
                    (frame, run) -> openedByEnd.at(frame.time() + 1).add(input, run));
        } else {
            slices.add(rows, (slice, part) -> slice.add(input, part));
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        if (watermark < nextEnd || watermark == EventTime.BEGINNING) {
            return watermark;
        }
        for (Span window = nextWindow(); window != null && window.end() <= watermark; window = nextWindow()) {
            close(window, out);
        }
        nextEnd = watermark == EventTime.END
                ? watermark
                : slicing.windowEndingAfter(watermark).end();
        return watermark;
    }

    /** Gives the groups of a window that no more rows can enter, in the order of their keys. */
    private void close(Span window, Output out) {
        var opened = new ArrayList<AggregateHashTable>();
        while (!openedByEnd.isEmpty() && openedByEnd.firstKey() <= window.end()) {
            opened.add(openedByEnd.remove(openedByEnd.firstKey()));
        }
        WindowBounds bounds = WindowBounds.of(window, slicing);
        if ((spilledUpTo != null && window.start() <= spilledUpTo)
                || opened.stream().anyMatch(AggregateHashTable::hasSpilled)) {
            closeByKeyRanges(window, opened, groups -> out.emit(groups.results(bounds)));
        } else {
            List<AggregateHashTable> parts = cache.of(window);
            usualGroups =
                    parts.stream().mapToInt(AggregateHashTable::size).min().orElse(0);
            out.emit(combine(parts, opened).results(bounds));
        }
        opened.forEach(AggregateHashTable::discard);
        slices.closeUpTo(window.end());
    }

    /** Each range of keys is merged as the whole window would be, so that its sums are rounded alike. */
    private void closeByKeyRanges(Span window, List<AggregateHashTable> opened, Consumer<AggregateHashTable> taker) {
        Map<Long, AggregateHashTable> within = slices.byStart().subMap(window.start(), window.end());
        var tables = new ArrayList<>(within.values());
        tables.addAll(opened);
        SpilledGroupRangeReader.forEach(aggregate, tables, range -> {
            var ofSlices = new TreeMap<Long, AggregateHashTable>();
            within.keySet().forEach(start -> ofSlices.put(start, range.get(ofSlices.size())));
            taker.accept(combine(
                    new SliceMergeCache(slicing, ofSlices, this::merge).of(window),
                    range.subList(ofSlices.size(), range.size())));
        });
    }

    /** The first open window that has a group. */
    private @Nullable Span nextWindow() {
        Span filled = slices.nextWindow(EventTime.BEGINNING);
        return openedByEnd.isEmpty() || (filled != null && filled.end() <= openedByEnd.firstKey())
                ? filled
                : slicing.windowEndingAfter(openedByEnd.firstKey() - 1);
    }

    private AggregateHashTable combine(List<AggregateHashTable> ofSlices, List<AggregateHashTable> opened) {
        var parts = new ArrayList<>(ofSlices);
        parts.addAll(opened);
        return parts.size() == 1 ? parts.get(0) : merge(parts);
    }

    /** Only the first new slice is made large, since a leap in time may open many with a row each. */
    private AggregateHashTable newSlice() {
        AggregateHashTable slice = new AggregateHashTable(aggregate).expecting(usualGroups);
        usualGroups = 0;
        return slice;
    }

    private AggregateHashTable merge(List<AggregateHashTable> parts) {
        AggregateHashTable all = new AggregateHashTable(aggregate)
                .expecting(
                        parts.stream().mapToInt(AggregateHashTable::size).max().orElse(0));
        parts.forEach(all::merge);
        return all;
    }

    @Override
    public long heldRows() {
        return slices.byStart().values().stream()
                .mapToLong(AggregateHashTable::added)
                .sum();
    }

    @Override
    public int stateVersion() {
        return SpillConstants.STATE_VERSION;
    }

    /** The first version may have divided the keys among several shards. */
    @Override
    public void restore(StateReader in) {
        for (int shards = in.version() < SpillConstants.STATE_VERSION ? in.readInt() : 1; shards > 0; shards--) {
            CompositeState.super.restore(in);
        }
        noteSpilledSlices();
    }

    @Override
    public void spill() {
        cache.clear();
        CompositeState.super.spill();
        noteSpilledSlices();
    }

    private void noteSpilledSlices() {
        slices.byStart().forEach((start, slice) -> {
            if (slice.hasSpilled()) {
                spilledUpTo = start;
            }
        });
    }

    @Override
    public long footprint() {
        return CompositeState.super.footprint() + cache.footprint();
    }

    @Override
    public List<Stateful> parts() {
        return List.of(slices, openedByEnd);
    }
}
