package weir.operators.frame;

import java.util.Arrays;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.function.Evaluator;
import weir.api.operator.Output;
import weir.operators.relational.WholeWindowComputation;
import weir.operators.relational.WindowBounds;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;
import weir.support.slots.IntArrayGather;
import weir.support.slots.SlottedRowStore;

/** The frames of all the rows of one window, which it gives in the order in which they came. */
final class WindowFrames implements WholeWindowComputation, CompositeState {
    private final CompiledFrame frame;
    private final RowBuffer rows;

    WindowFrames(CompiledFrame frame) {
        this.frame = frame;
        rows = new RowBuffer(frame.input.types());
    }

    @Override
    public void add(int input, Batch more) {
        rows.add(more);
    }

    @Override
    public void finish(WindowBounds window, Output out) {
        if (rows.size() > 0) {
            Batch all = rows.rows();
            int[] partitions =
                    new KeyIndex(frame.partitionTypes).add(Evaluator.evaluateAll(frame.partitionBy, all), all.size());
            out.emit(frame.withResults(all, resultsOf(frame, all, partitions)));
        }
    }

    /** The results of some whole partitions, which are numbered from 0, in the order of their rows. */
    static FrameResults resultsOf(CompiledFrame frame, Batch rows, int[] partitions) {
        int[] order = order(frame, rows, partitions);
        int[] sortedPartitions = IntArrayGather.take(partitions, order);
        Batch sorted = rows.take(order);
        // An aggregate that puts its rows in order of time must keep them in the frame's.
        long[] times = sorted.times().clone();
        var places = new int[order.length];
        for (int place = 0; place < order.length; place++) {
            places[order[place]] = place;
            if (place > 0 && sortedPartitions[place] == sortedPartitions[place - 1]) {
                times[place] = Math.max(times[place], times[place - 1]);
            }
        }
        return new SlidingFrames(frame, false)
                .resultsOfAll(new Batch(sorted.columns(), times), sortedPartitions)
                .take(places);
    }

    /** By partition, and then by the keys. */
    private static int[] order(CompiledFrame frame, Batch rows, int[] partitions) {
        int[] order;
        if (frame.orderBy.isEmpty()) {
            order = RowSorter.byTime(rows.times());
        } else {
            List<Column> columns = frame.sortKeys(rows).columns();
            SlottedRowStore keys = SlottedRowStore.of(rows.with(columns));
            order = RowSorter.byPrefixes(
                    frame.keyOrder.prefixes(columns, rows.size()),
                    (one, other) -> frame.keyOrder.compare(keys, one, keys, other));
        }
        var numbers = new long[order.length];
        Arrays.setAll(numbers, place -> partitions[order[place]]);
        return IntArrayGather.take(order, RowSorter.byTime(numbers));
    }

    @Override
    public List<RowBuffer> parts() {
        return List.of(rows);
    }
}
