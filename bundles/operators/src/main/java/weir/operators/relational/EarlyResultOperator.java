package weir.operators.relational;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.support.rows.CompositeState;
import weir.support.rows.RowBuffer;
import weir.support.rows.SortedStateMap;

/** Revises each open window's result after every row that the sources read, so that revisions do not depend on batches. */
final class EarlyResultOperator extends RelationalOperator {
    private record InputChange(int input, Batch rows) {}

    private final List<int[]> boundColumns;
    private final List<RowBuffer> arrived = new ArrayList<>();
    private final SortedStateMap<WindowBounds, IncrementalComputation> open;

    EarlyResultOperator(RelationalOperatorFactory factory, Function<WindowBounds, IncrementalComputation> maker) {
        super(factory);
        boundColumns = factory.boundColumns();
        open = new SortedStateMap<>(factory.frames(), maker);
        IntStream.range(0, boundColumns.size()).forEach(input -> arrived.add(new RowBuffer(factory.types(input))));
    }

    @Override
    void take(int input, Batch rows) {
        arrived.get(input).add(rows);
    }

    @Override
    public long advance(long watermark, Output out) {
        takeArrived().forEach((frame, changes) -> {
            List<Batch> rows = IntStream.range(0, arrived.size())
                    .mapToObj(input -> RowBuffer.concat(
                            factory.types(input),
                            changes.stream()
                                    .filter(change -> change.input == input)
                                    .map(InputChange::rows)
                                    .toList()))
                    .toList();
            var revision =
                    InstantBatch.at(frame.time(), withTable(rows, !open.view().containsKey(frame)), factory.table());
            revision.resultTypes = factory.step().schema().types();
            open.at(frame).apply(revision, out);
        });
        while (!open.isEmpty() && open.firstKey().time() < watermark) {
            open.remove(open.firstKey());
        }
        return watermark;
    }

    private Map<WindowBounds, List<InputChange>> takeArrived() {
        var byFrame = new TreeMap<WindowBounds, List<InputChange>>();
        for (int index = 0; index < arrived.size(); index++) {
            int input = index;
            if (arrived.get(input).size() > 0) {
                WindowBounds.split(
                        arrived.set(input, new RowBuffer(factory.types(input))).rows(),
                        boundColumns.get(input),
                        (frame, rows) -> byFrame.computeIfAbsent(frame, unused -> new ArrayList<>())
                                .add(new InputChange(input, rows)));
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
