package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.operators.relational.WindowBounds;
import weir.operators.window.WindowSlices;
import weir.support.rows.CompositeState;
import weir.support.rows.SortedStateMap;

/** Aggregates timed windows without keeping rows: each is added to its slice, and a window merges its slices. */
final class SlicedWindowAggregate implements Operator, CompositeState {
    private final CompiledAggregate aggregate;
    private final Slicing slicing;
    private final WindowSlices<GroupTable> slices;
    private final SortedStateMap<Long, GroupTable> openedByEnd;
    private final SliceMergeCache cache;

    /** How many groups the last slice had that was closed, which the next is likely to have too. */
    private int usualGroups;

    /** No window closes before this. */
    private long nextEnd = EventTime.BEGINNING;

    SlicedWindowAggregate(CompiledAggregate aggregate, Slicing slicing) {
        this.aggregate = aggregate;
        this.slicing = slicing;
        slices = new WindowSlices<>(slicing, this::newSlice);
        cache = new SliceMergeCache(slicing, slices, this::merge);
        openedByEnd = new SortedStateMap<>(SortedStateMap.KeyCodec.TIMES, end -> new GroupTable(aggregate));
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
        Batch groups = groupsOf(window).results(WindowBounds.of(window, slicing));
        slices.closeUpTo(window.end());
        out.emit(groups);
    }

    /** The first open window that has a group. */
    private @Nullable Span nextWindow() {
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
    public long heldRows() {
        return slices.all().stream().mapToLong(slice -> slice.added).sum();
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    @Override
    public void save(StateWriter out) {
        CompositeState.super.save(out);
        slices.all().forEach(slice -> out.writeLong(slice.added));
    }

    /** The first version may have divided the keys among several shards. It did not count rows, and each group had at least one. */
    @Override
    public void restore(StateReader in) {
        for (int shards = in.version() < 2 ? in.readInt() : 1; shards > 0; shards--) {
            CompositeState.super.restore(in);
        }
        slices.all().forEach(slice -> slice.added = in.version() < 2 ? slice.size() : in.readLong());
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
