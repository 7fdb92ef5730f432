package weir.operators.relational;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.WindowStep;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Type;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.plan.Plan;
import weir.api.state.Stateful;
import weir.support.rows.SortedStateMap;

/** Gathers each stepped window's rows until the watermark passes it. */
final class PerWindowOperator extends RelationalOperator {
    /** Of windows that come one after the other, no more than this wait for the watermark. */
    private static final int MOST_WAITING = 1024;

    private static final int BATCH_ROWS = 4096;

    private final List<int[]> boundColumns;
    private final boolean comeInTurn;
    private final SortedStateMap<WindowBounds, WindowComputation> open;

    PerWindowOperator(RelationalOperatorFactory factory, Supplier<WindowComputation> maker) {
        super(factory);
        boundColumns = factory.boundColumns();
        open = new SortedStateMap<>(factory.frames(), window -> maker.get());
        comeInTurn = factory.step().inputs().size() == 1
                && givesWindowsInTurn(factory.step().input());
    }

    /** A window that steps by its rows gives each whole, in the order in which they are closed here. */
    private static boolean givesWindowsInTurn(Plan step) {
        if (step.is(Filter.KIND) || step.is(Project.KIND)) {
            return givesWindowsInTurn(step.input());
        }
        return step.is(WindowStep.KIND) && WindowStep.of(step).shape() == WindowStep.Shape.STEPPED;
    }

    /** Millions of sessions may end at one watermark, which comes only after all their rows. */
    @Override
    public void accept(int input, Batch rows, Output out) {
        super.accept(input, rows, out);
        if (comeInTurn && open.view().size() > MOST_WAITING) {
            var results = new JoiningOutput(out);
            while (open.view().size() > 1) {
                closeFirst(results);
            }
            results.flush();
        }
    }

    @Override
    void take(int input, Batch rows) {
        WindowBounds.split(
                rows, boundColumns.get(input), (window, run) -> open.at(window).add(input, run));
    }

    @Override
    public long advance(long watermark, Output out) {
        while (!open.isEmpty() && open.firstKey().time() < watermark) {
            closeFirst(out);
        }
        return watermark;
    }

    private void closeFirst(Output out) {
        WindowBounds window = open.firstKey();
        WindowComputation computation = open.remove(window);
        if (table.size() > 0) {
            computation.add(factory.table(), table.rows());
        }
        computation.finish(window, out);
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

    /** Passes on the results of many small windows as few batches. */
    private final class JoiningOutput implements Output {
        private final Output out;
        private final List<Type> types = factory.step().schema().types();
        private BatchBuilder rows = new BatchBuilder(types);

        JoiningOutput(Output out) {
            this.out = out;
        }

        @Override
        public void emit(Batch more) {
            rows.addAll(more);
            if (rows.size() >= BATCH_ROWS) {
                flush();
            }
        }

        @Override
        public void lose(Losses losses) {
            out.lose(losses);
        }

        void flush() {
            out.emit(rows.build());
            rows = new BatchBuilder(types);
        }
    }
}
