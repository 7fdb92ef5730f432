package weir.operators.relational;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.support.rows.OutputBuffer;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;
import weir.support.rows.SortedStateMap;
import weir.api.operator.Output;
import weir.api.state.Stateful;

/** Revises each open window's result after every row that the sources read, so that revisions do not depend on batches. */
final class EarlyResultOperator extends RelationalOperator {
    private record Change(int input, Batch rows) {}

    private final List<int[]> boundColumns;
    private final List<RowBuffer> arrived = new ArrayList<>();
    private final SortedStateMap<WindowBounds, IncrementalComputation> open;

    EarlyResultOperator(RelationalOperatorFactory hosting, Function<WindowBounds, IncrementalComputation> maker) {
        super(hosting);
        boundColumns = hosting.boundColumns();
        open = new SortedStateMap<>(hosting.frames(), maker);
        IntStream.range(0, boundColumns.size()).forEach(input -> arrived.add(new RowBuffer(hosting.types(input))));
    }

    @Override
    void take(int input, Batch rows) {
        arrived.get(input).add(rows);
    }

    @Override
    public long advance(long watermark, Output out) {
        var outbox = new OutputBuffer(hosting.step().schema().types(), out);
        takeArrived().forEach((frame, changes) -> {
            boolean isNew = !open.view().containsKey(frame);
            IncrementalComputation standing = open.at(frame);
            outbox.at(frame.time());
            for (Change change : changes) {
                standing.change(
                        change.input, standing.prepare(change.input, change.rows), 0, change.rows.size(), outbox);
            }
            if (isNew) {
                seed(standing, outbox);
            }
            standing.settle(outbox);
        });
        outbox.flush();
        while (!open.isEmpty() && open.firstKey().time() < watermark) {
            open.remove(open.firstKey());
        }
        return watermark;
    }

    private Map<WindowBounds, List<Change>> takeArrived() {
        var byFrame = new TreeMap<WindowBounds, List<Change>>();
        for (int index = 0; index < arrived.size(); index++) {
            int input = index;
            if (arrived.get(input).size() > 0) {
                WindowBounds.split(
                        arrived.set(input, new RowBuffer(hosting.types(input))).rows(),
                        boundColumns.get(input),
                        (frame, rows) -> byFrame.computeIfAbsent(frame, unused -> new ArrayList<>())
                                .add(new Change(input, rows)));
            }
        }
        return byFrame;
    }

    @Override
    public long deadline() {
        return EVERY_ROW;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(table, CompositeState.of(arrived), open);
    }
}
