package weir.operators.changes;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Changes;
import weir.api.algebra.WindowCall;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.held.Bag;
import weir.api.held.LatestTime;
import weir.api.held.Outbox;
import weir.api.held.Parts;
import weir.api.held.Row;
import weir.api.held.Shelf;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.operators.extent.Frame;

/** Compares each step of a window with the one before it in the same partition. A step with no rows counts. */
final class StepChanges implements Operator, Parts {
    private final Changes changes;
    private final List<Type> types;
    private final List<Type> outputTypes;
    private final int[] columns;
    private final int compared;
    private final List<int[]> boundColumns;
    private final @Nullable Slicing slicing;
    private final Shelf<Frame, Bag> open;
    private final Shelf<Row, Bag> previous;
    private final LatestTime lastStep = new LatestTime();
    private final LatestTime horizon = new LatestTime();

    StepChanges(Changes changes, OperatorContext context) {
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
        open = new Shelf<>(Frame.keys(bounds), frame -> new Bag(types));
        previous = new Shelf<>(
                Shelf.Keys.rows(bounds.stream().skip(Frame.NUMBER + 1).toList()), partition -> new Bag(types));
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (input >= boundColumns.size()) {
            horizon.see(rows);
            return;
        }
        Frame.split(rows, boundColumns.get(input), (frame, run) -> {
            Bag step = open.at(frame);
            if (input == 0) {
                Row.allOf(run.columns(columns), run.size()).forEach(step::add);
            }
        });
    }

    @Override
    public long advance(long watermark, Output out) {
        var outbox = new Outbox(outputTypes, out);
        while (!open.isEmpty() && open.firstKey().time() < watermark) {
            Frame frame = open.firstKey();
            stepIfEmptyBefore(frame.time(), EventTime.END, outbox);
            step(frame, open.remove(frame).rows(), outbox);
        }
        // Signed rows may be joined with a stream that goes on for longer, so their end is left to the step that yields
        // them.
        boolean endsHere = watermark == EventTime.END && changes.give() != Changes.Give.SIGNED;
        stepIfEmptyBefore(watermark, endsHere ? horizon.get() : EventTime.END, outbox);
        outbox.flush();
        return watermark;
    }

    /** Takes the timed step after the last one, if its own time is before the given one and it starts by the last. */
    private void stepIfEmptyBefore(long time, long lastStart, Outbox out) {
        if (slicing != null && !previous.isEmpty()) {
            Span next = slicing.windowEndingAfter(lastStep.get() + 1);
            if (next.end() <= time && next.start() <= lastStart) {
                step(Frame.of(next, slicing), List.of(), out);
            }
        }
    }

    private void step(Frame frame, Collection<Row> rows, Outbox out) {
        var difference = new Difference(types, compared);
        previous.remove(frame.partition()).rows().forEach(row -> difference.add(row, true));
        for (Row row : rows) {
            difference.add(row, false);
            previous.at(frame.partition()).add(row);
        }
        out.at(frame.time());
        difference.give(changes.give(), rows, out);
        lastStep.see(frame.time());
    }

    @Override
    public List<Stateful> parts() {
        return List.of(open, previous, lastStep, horizon);
    }
}
