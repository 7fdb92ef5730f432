package weir.operators.relational;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import weir.api.data.Batch;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.state.Stateful;
import weir.support.rows.SortedStateMap;

/** Gathers each stepped window's rows until the watermark passes it. */
final class PerWindowOperator extends RelationalOperator {
    private final List<int[]> boundColumns;
    private final SortedStateMap<WindowBounds, WindowComputation> open;

    PerWindowOperator(RelationalOperatorFactory factory, Supplier<WindowComputation> maker) {
        super(factory);
        boundColumns = factory.boundColumns();
        open = new SortedStateMap<>(factory.frames(), frame -> maker.get());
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
            WindowComputation computation = open.remove(frame);
            if (table.size() > 0) {
                computation.add(factory.table(), table.rows());
            }
            computation.finish(frame, out);
        }
        return watermark;
    }

    @Override
    public Optional<Runnable> refresh(int input, Refresh fresh) {
        return input != factory.table()
                ? Optional.empty()
                : Optional.of(() -> {
                    table = factory.newTable();
                    table.add(fresh.rows());
                });
    }

    @Override
    public List<Stateful> parts() {
        return List.of(table, open);
    }
}
