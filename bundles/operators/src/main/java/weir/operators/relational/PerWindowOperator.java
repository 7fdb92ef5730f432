package weir.operators.relational;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import weir.api.data.Batch;
import weir.support.rows.SortedStateMap;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.state.Stateful;

/** Gathers each stepped window's rows until the watermark passes it. */
final class PerWindowOperator extends RelationalOperator {
    private final List<int[]> boundColumns;
    private final SortedStateMap<WindowBounds, WindowComputation> open;

    PerWindowOperator(RelationalOperatorFactory hosting, Supplier<WindowComputation> maker) {
        super(hosting);
        boundColumns = hosting.boundColumns();
        open = new SortedStateMap<>(hosting.frames(), frame -> maker.get());
    }

    @Override
    void take(int input, Batch rows) {
        WindowBounds.split(
                rows, boundColumns.get(input), (frame, run) -> open.at(frame).add(input, run));
    }

    @Override
    public long advance(long watermark, Output out) {
        while (!open.isEmpty() && open.firstKey().time() < watermark) {
            WindowBounds frame = open.firstKey();
            WindowComputation gathering = open.remove(frame);
            if (table.size() > 0) {
                gathering.add(hosting.table(), table.rows());
            }
            gathering.finish(frame, out);
        }
        return watermark;
    }

    @Override
    public Optional<Runnable> refresh(int input, Refresh fresh) {
        return input != hosting.table()
                ? Optional.empty()
                : Optional.of(() -> {
                    table = hosting.newTable();
                    table.add(fresh.rows());
                });
    }

    @Override
    public List<Stateful> parts() {
        return List.of(table, open);
    }
}
