package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.operators.relational.WindowBounds;
import weir.operators.window.WindowSlices;
import weir.support.rows.CompositeState;
import weir.support.rows.SortedStateMap;

/** Aggregates timed windows without keeping rows: each is added to its slice, and a window merges its slices. */
final class SlicedWindowAggregate implements CompositeState {
    private final CompiledAggregate aggregate;
    private final Slicing slicing;
    private final WindowSlices<GroupTable> slices;
    private final SortedStateMap<Long, GroupTable> openedByEnd;
    private final SliceMergeCache cache;

    /** How many groups the last slice had that was closed, which the next is likely to have too. */
    private int usualGroups;

    SlicedWindowAggregate(CompiledAggregate aggregate, Slicing slicing) {
        this.aggregate = aggregate;
        this.slicing = slicing;
        slices = new WindowSlices<>(slicing, this::newSlice);
        cache = new SliceMergeCache(slicing, slices, this::merge);
        openedByEnd = new SortedStateMap<>(SortedStateMap.KeyCodec.TIMES, end -> new GroupTable(aggregate));
    }

    CompiledAggregate aggregate() {
        return aggregate;
    }

    Collection<GroupTable> slices() {
        return slices.all();
    }

    void add(int input, Batch rows) {
        if (input == CompiledAggregate.OPENINGS) {
            WindowBounds.split(
                    rows,
                    new int[0],
                    (frame, run) -> openedByEnd.at(frame.time() + 1).add(input, run));
        } else {
            slices.add(rows, (slice, part) -> slice.add(input, part));
        }
    }

    /** The groups of a window that no more rows can enter, in the order of their keys. */
    Batch close(Span window) {
        Batch groups = groupsOf(window).results(WindowBounds.of(window, slicing));
        slices.closeUpTo(window.end());
        return groups;
    }

    /** The first open window that has a group. */
    @Nullable
    Span nextWindow() {
        Span filled = slices.nextWindow(EventTime.BEGINNING);
        return openedByEnd.isEmpty() || (filled != null && filled.end() <= openedByEnd.firstKey())
                ? filled
                : slicing.windowEndingAfter(openedByEnd.firstKey() - 1);
    }

    private GroupTable groupsOf(Span window) {
        var merged = new ArrayList<>(cache.of(window));
        usualGroups = merged.stream().mapToInt(GroupTable::size).min().orElse(0);
        while (!openedByEnd.isEmpty() && openedByEnd.firstKey() <= window.end()) {
            merged.add(openedByEnd.remove(openedByEnd.firstKey()));
        }
        return merged.size() == 1 ? merged.get(0) : merge(merged);
    }

    /** Only the first new slice is made large, since a leap in time may open many with a row each. */
    private GroupTable newSlice() {
        GroupTable slice = new GroupTable(aggregate).expecting(usualGroups);
        usualGroups = 0;
        return slice;
    }

    private GroupTable merge(List<GroupTable> parts) {
        GroupTable all = new GroupTable(aggregate)
                .expecting(parts.stream().mapToInt(GroupTable::size).max().orElse(0));
        parts.forEach(all::merge);
        return all;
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
