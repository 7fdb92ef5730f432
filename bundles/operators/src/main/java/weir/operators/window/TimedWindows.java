package weir.operators.window;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Windowing;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.held.LatestTime;
import weir.api.held.Parts;
import weir.api.held.Pile;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.operators.extent.Frame;

/** Keeps each row once, however many windows hold it, and gives each window's rows in the order of their own times. */
final class TimedWindows implements Operator, Parts {
    private final List<Type> types;
    private final List<Type> boundTypes;
    private final Slicing slicing;
    private final @Nullable Long earlyBy;
    private final Slices<Pile> slices;
    /** The windows that end by this time have been given. */
    private final LatestTime givenUpTo = new LatestTime();

    TimedWindows(Windowing window, Slicing slicing) {
        this.slicing = slicing;
        types = window.input().schema().types();
        boundTypes = window.bounds().types();
        earlyBy = window.earlyBy();
        slices = new Slices<>(slicing, () -> new Pile(types));
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        slices.add(rows, Pile::add);
        if (earlyBy != null) {
            IntStream.range(0, rows.size()).forEach(row -> giveToEarlyWindows(rows, row, out));
        }
    }

    private void giveToEarlyWindows(Batch rows, int row, Output out) {
        long time = rows.times()[row];
        for (Span window = slicing.windowEndingAfter(time);
                window.contains(time) && window.end() <= givenUpTo.get();
                window = slicing.windowEndingAfter(window.end())) {
            give(window, rows.slice(row, row + 1), out);
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        long due = earlyBy == null ? watermark : EventTime.plus(watermark, earlyBy);
        for (Span window = slices.nextWindow(givenUpTo.get());
                window != null && window.end() <= due;
                window = slices.nextWindow(window.end())) {
            List<Batch> parts = slices.within(window).stream().map(Pile::rows).toList();
            give(window, Pile.byTime(Pile.concat(types, parts)), out);
        }
        if (watermark != EventTime.BEGINNING && watermark != EventTime.END) {
            givenUpTo.see(due);
            slices.closeUpTo(watermark);
        }
        return watermark;
    }

    private void give(Span window, Batch rows, Output out) {
        Frame frame = Frame.of(window, slicing);
        out.emit(Batch.at(frame.time(), rows.columns(), rows.size()).plus(frame.columns(boundTypes, rows.size())));
    }

    @Override
    public long deadline() {
        return earlyBy == null ? EventTime.END : EVERY_ROW;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(slices, givenUpTo);
    }
}
