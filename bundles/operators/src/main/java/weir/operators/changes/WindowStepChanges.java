package weir.operators.changes;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.WindowCall;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.operators.relational.WindowBounds;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.LatestEventTime;
import weir.support.rows.OutputBuffer;
import weir.support.rows.RowMultiset;
import weir.support.rows.SortedStateMap;

/** Compares each step of a window with the one before it in the same partition. A step with no rows counts. */
final class WindowStepChanges implements Operator, CompositeState {
    private final RelationChanges changes;
    private final List<Type> types;
    private final List<Type> outputTypes;
    private final int[] columns;
    private final int compared;
    private final List<int[]> boundColumns;
    private final @Nullable Slicing slicing;
    private final SortedStateMap<WindowBounds, RowMultiset> open;
    private final SortedStateMap<BoxedRow, RowMultiset> previous;
    private final LatestEventTime lastStep = new LatestEventTime();
    private final LatestEventTime horizon = new LatestEventTime();

    WindowStepChanges(RelationChanges changes, OperatorContext context) {
        this.changes = changes;
        Schema given = changes.columns().plus(changes.carried());
        types = given.types();
        compared = changes.columns().size();
        outputTypes = changes.plan().schema().types();
        columns = changes.input().schema().indexesOf(given.names());
        boundColumns = Stream.concat(Stream.of(changes.input()), changes.ticks().stream())
                .map(input -> input.schema().indexesOf(changes.bounds()))
                .toList();
        WindowCall steps = changes.steps();
        slicing = steps == null ? null : context.slicing(steps);
        List<Type> bounds = changes.input().schema().select(changes.bounds()).types();
        open = new SortedStateMap<>(WindowBounds.keys(bounds), frame -> new RowMultiset(types));
        previous = new SortedStateMap<>(
                SortedStateMap.KeyCodec.rows(
                        bounds.stream().skip(WindowBounds.NUMBER + 1).toList()),
                partition -> new RowMultiset(types));
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (input >= boundColumns.size()) {
            horizon.see(rows);
            return;
        }
        WindowBounds.split(rows, boundColumns.get(input), (frame, run) -> {
            RowMultiset step = open.at(frame);
            if (input == 0) {
                BoxedRow.allOf(run.columns(columns), run.size()).forEach(step::add);
            }
        });
    }

    @Override
    public long advance(long watermark, Output out) {
        var outputBuffer = new OutputBuffer(outputTypes, out);
        while (!open.isEmpty() && open.firstKey().time() < watermark) {
            WindowBounds frame = open.firstKey();
            stepIfEmptyBefore(frame.time(), EventTime.END, outputBuffer);
            step(frame, open.remove(frame).rows(), outputBuffer);
        }
        // Signed rows may be joined with a stream that goes on for longer, so their end is left to the step that yields
        // them.
        boolean endsHere = watermark == EventTime.END && changes.give() != RelationChanges.Give.SIGNED;
        stepIfEmptyBefore(watermark, endsHere ? horizon.get() : EventTime.END, outputBuffer);
        outputBuffer.flush();
        return watermark;
    }

    /** Takes the timed step after the last one, if its own time is before the given one and it starts by the last. */
    private void stepIfEmptyBefore(long time, long lastStart, OutputBuffer out) {
        if (slicing != null && !previous.isEmpty()) {
            Span next = slicing.windowEndingAfter(lastStep.get() + 1);
            if (next.end() <= time && next.start() <= lastStart) {
                step(WindowBounds.of(next, slicing), List.of(), out);
            }
        }
    }

    private void step(WindowBounds frame, Collection<BoxedRow> rows, OutputBuffer out) {
        var netChanges = new NetChanges(types, compared);
        previous.remove(frame.partition()).rows().forEach(row -> netChanges.add(row, true));
        for (BoxedRow row : rows) {
            netChanges.add(row, false);
            previous.at(frame.partition()).add(row);
        }
        out.at(frame.time());
        netChanges.give(changes.give(), rows, out);
        lastStep.see(frame.time());
    }

    @Override
    public List<Stateful> parts() {
        return List.of(open, previous, lastStep, horizon);
    }
}
