package weir.operators.changes;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.WindowCall;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.api.window.WindowLookup;
import weir.operators.relational.ChangesByInstant;
import weir.operators.relational.RelationalOperatorFactory;
import weir.operators.relational.WindowBounds;
import weir.support.rows.BoxedRow;
import weir.support.rows.CompositeState;
import weir.support.rows.LatestEventTime;
import weir.support.rows.RowBuffer;
import weir.support.rows.SortedStateMap;

/** Compares each step of a window with the one before it in the same partition. A step with no rows counts. */
final class SteppedWindowDiffOperator implements Operator, CompositeState {
    /** The rows of one step. They are saved without times, which are the step's. */
    private record StepRows(RowBuffer buffer) implements Stateful {
        @Override
        public void save(StateWriter out) {
            out.writeInt(buffer.size());
            out.writeColumns(buffer.rows().columns());
        }

        @Override
        public void restore(StateReader in) {
            int rows = in.readInt();
            buffer.add(Batch.at(0, in.readColumns(), rows));
        }

        @Override
        public long footprint() {
            return buffer.footprint();
        }
    }

    private final RelationChanges changes;
    private final List<Type> types;
    private final int[] columns;
    private final int compared;
    private final List<int[]> boundColumns;
    private final @Nullable Slicing slicing;
    private final SortedStateMap<WindowBounds, StepRows> open;
    private final SortedStateMap<BoxedRow, StepRows> previous;
    private final LatestEventTime lastStep = new LatestEventTime();
    private final LatestEventTime horizon = new LatestEventTime();

    SteppedWindowDiffOperator(RelationChanges changes, OperatorContext context) {
        this.changes = changes;
        Schema given = changes.columns().plus(changes.carried());
        types = given.types();
        compared = changes.columns().size();
        columns = changes.input().schema().indexesOf(given.names());
        boundColumns = Stream.concat(Stream.of(changes.input()), changes.ticks().stream())
                .map(input -> input.schema().indexesOf(changes.bounds()))
                .toList();
        WindowCall steps = changes.steps();
        slicing = steps == null ? null : WindowLookup.of(context).slicing(steps);
        List<Type> bounds = changes.input().schema().select(changes.bounds()).types();
        open = new SortedStateMap<>(WindowBounds.keys(bounds), frame -> new StepRows(new RowBuffer(types)));
        previous = new SortedStateMap<>(
                SortedStateMap.KeyCodec.rows(
                        bounds.stream().skip(WindowBounds.NUMBER + 1).toList()),
                partition -> new StepRows(new RowBuffer(types)));
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (input >= boundColumns.size()) {
            horizon.see(rows);
            return;
        }
        WindowBounds.split(rows, boundColumns.get(input), (frame, run) -> {
            StepRows step = open.at(frame);
            if (input == 0) {
                step.buffer.add(Batch.at(0, run.columns(columns), run.size()));
            }
        });
    }

    @Override
    public long advance(long watermark, Output out) {
        while (!open.isEmpty() && open.firstKey().time() < watermark) {
            WindowBounds frame = open.firstKey();
            stepIfEmptyBefore(frame.time(), EventTime.END, out);
            step(frame, open.remove(frame).buffer.rows(), out);
        }
        // Signed rows may be joined with a stream that goes on for longer, so their end is left to the step that yields
        // them.
        boolean endsHere = watermark == EventTime.END && changes.give() != RelationChanges.Give.SIGNED;
        stepIfEmptyBefore(watermark, endsHere ? horizon.get() : EventTime.END, out);
        return watermark;
    }

    /** Takes the timed step after the last one, if its own time is before the given one and it starts by the last. */
    private void stepIfEmptyBefore(long time, long lastStart, Output out) {
        if (slicing != null && !previous.isEmpty()) {
            Span next = slicing.windowEndingAfter(lastStep.get() + 1);
            if (next.end() <= time && next.start() <= lastStart) {
                step(WindowBounds.of(next, slicing), new BatchBuilder(types).build(), out);
            }
        }
    }

    private void step(WindowBounds frame, Batch rows, Output out) {
        Batch before = previous.remove(frame.partition()).buffer.rows();
        if (!rows.isEmpty()) {
            previous.at(frame.partition()).buffer.add(rows);
        }
        lastStep.see(frame.time());
        if (changes.give() == RelationChanges.Give.RSTREAM) {
            out.emit(Batch.at(frame.time(), rows.columns(), rows.size()));
            return;
        }
        var retractions = new boolean[before.size()];
        Arrays.fill(retractions, true);
        Batch both = RowBuffer.concat(types, List.of(new Batch(before.columns(), before.times(), retractions), rows));
        out.emit(NetChangesPerInstant.of(
                changes.give(),
                ChangesByInstant.at(frame.time(), List.of(both), RelationalOperatorFactory.NO_TABLE),
                both,
                compared));
    }

    @Override
    public List<Stateful> parts() {
        return List.of(open, previous, lastStep, horizon);
    }
}
