package weir.operators.window;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowStep;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.operators.relational.WindowBounds;
import weir.support.rows.CompositeState;
import weir.support.rows.LatestEventTime;
import weir.support.rows.RowBuffer;

/** Keeps each row once, however many windows hold it, and gives each window's rows in the order of their own times. */
final class TimeWindowOperator implements Operator, CompositeState {
    private final List<Type> types;
    private final List<Type> boundTypes;
    private final Slicing slicing;
    private final @Nullable Long earlyBy;
    private final WindowSlices<RowBuffer> slices;
    /** The windows that end by this time have been given. */
    private final LatestEventTime givenUpTo = new LatestEventTime();

    TimeWindowOperator(WindowStep window, Slicing slicing) {
        this.slicing = slicing;
        types = window.input().schema().types();
        boundTypes = window.bounds().types();
        earlyBy = window.earlyBy();
        slices = new WindowSlices<>(slicing, () -> new RowBuffer(types));
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        slices.add(rows, RowBuffer::add);
        if (earlyBy != null) {
            IntStream.range(0, rows.size()).forEach(row -> giveToEarlyWindows(rows, row, out));
        }
    }

    private void giveToEarlyWindows(Batch rows, int row, Output out) {
        long time = rows.times()[row];
        for (Span window = slicing.windowEndingAfter(time);
                window.contains(time) && window.end() <= givenUpTo.get();
                window = slicing.windowEndingAfter(window.end())) {
            give(window, List.of(rows.slice(row, row + 1)), out);
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        long due = earlyBy == null ? watermark : EventTime.plus(watermark, earlyBy);
        for (Span window = slices.nextWindow(givenUpTo.get());
                window != null && window.end() <= due;
                window = slices.nextWindow(window.end())) {
            for (RowBuffer slice : slices.within(window)) {
                give(window, byTime(slice), out);
            }
        }
        if (watermark != EventTime.BEGINNING && watermark != EventTime.END) {
            givenUpTo.see(due);
            slices.closeUpTo(watermark);
        }
        return watermark;
    }

    private static List<Batch> byTime(RowBuffer slice) {
        List<Batch> batches = slice.batches();
        long latest = EventTime.BEGINNING;
        for (Batch rows : batches) {
            for (long time : rows.times()) {
                if (time < latest) {
                    return List.of(RowBuffer.byTime(slice.rows()));
                }
                latest = time;
            }
        }
        return batches;
    }

    /** Batches of one size share their times and bounds. */
    private void give(Span window, List<Batch> batches, Output out) {
        WindowBounds frame = WindowBounds.of(window, slicing);
        Batch bounds = null;
        for (Batch rows : batches) {
            if (bounds == null || bounds.size() != rows.size()) {
                bounds = Batch.at(frame.time(), frame.columns(boundTypes, rows.size()), rows.size());
            }
            out.emit(bounds.with(rows.columns()).plus(bounds.columns()));
        }
    }

    @Override
    public long deadline() {
        return earlyBy == null ? EventTime.END : EVERY_ROW;
    }

    @Override
    public long heldRows() {
        return slices.all().stream().mapToLong(RowBuffer::size).sum();
    }

    @Override
    public List<Stateful> parts() {
        return List.of(slices, givenUpTo);
    }
}
