package weir.operators.relational;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.WindowStep;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.plan.Plan;
import weir.api.property.PlanPropertyLookup;
import weir.api.state.Stateful;
import weir.support.rows.SortedStateMap;

/** Gathers each stepped window's rows until the watermark passes it. */
final class PerWindowOperator extends RelationalOperator {
    private static final int BATCH_ROWS = 4096;

    private final List<int[]> boundColumns;
    private final boolean comeInTurn;
    private final Supplier<WholeWindowComputation> maker;
    private final SortedStateMap<WindowBounds, WholeWindowComputation> open;

    PerWindowOperator(
            RelationalOperatorFactory factory, PlanPropertyLookup lookup, Supplier<WholeWindowComputation> maker) {
        super(factory);
        this.maker = maker;
        boundColumns = factory.boundColumns();
        open = new SortedStateMap<>(factory.frames(), window -> maker.get());
        comeInTurn = factory.step().inputs().size() == 1
                && boundColumns.get(0).length > WindowBounds.NUMBER
                && givesWindowsInTurn(factory.step().input(), lookup);
    }

    /** A window that steps by its rows gives each whole, in the order in which they are closed here. */
    private static boolean givesWindowsInTurn(Plan step, PlanPropertyLookup lookup) {
        Lineage lineage = Lineage.of(step, lookup);
        if (lineage instanceof Filter || lineage instanceof Project) {
            return givesWindowsInTurn(step.input(), lookup);
        }
        return lineage instanceof WindowStep window && window.shape() == WindowStep.Shape.STEPPED;
    }

    /** Millions of sessions may end at one watermark, which comes only after all their rows. So a window is closed when the next begins. */
    @Override
    public void accept(int input, Batch rows, Output out) {
        int[] starts = comeInTurn ? laterStarts(rows) : new int[0];
        super.accept(input, starts.length == 0 ? rows : rows.slice(0, starts[0]), out);
        if (!comeInTurn || (starts.length == 0 && open.view().size() <= 1)) {
            return;
        }
        var results = new JoiningOutput(out);
        while (open.view().size() > (starts.length == 0 ? 1 : 0)) {
            closeFirst(results);
        }
        if (starts.length > 0) {
            finishBetween(rows, starts, results);
            take(input, rows.slice(starts[starts.length - 1], rows.size()));
        }
        results.flush();
    }

    /** The first row of each window but the first. */
    private int[] laterStarts(Batch rows) {
        long[] numbers = ((LongColumn) rows.column(boundColumns.get(0)[WindowBounds.NUMBER])).values();
        var starts = new int[numbers.length];
        int count = 0;
        for (int row = 1; row < numbers.length; row++) {
            starts[count] = row;
            count += numbers[row] == numbers[row - 1] ? 0 : 1;
        }
        return Arrays.copyOf(starts, count);
    }

    /** Gives the results of the windows from the first of these rows to just before the last. */
    private void finishBetween(Batch rows, int[] starts, Output out) {
        if (starts.length == 1) {
            return;
        }
        Batch whole = rows.slice(starts[0], starts[starts.length - 1]);
        if (maker.get() instanceof MultiWindowComputation many) {
            var ends = new int[starts.length - 1];
            Arrays.setAll(ends, window -> starts[window + 1] - starts[0]);
            many.finishAll(new ClosedWindowBatch(whole, boundColumns.get(0), ends), out);
            return;
        }
        WindowBounds.split(whole, boundColumns.get(0), (window, run) -> {
            WholeWindowComputation computation = maker.get();
            computation.add(0, run);
            computation.finish(window, out);
        });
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
        WholeWindowComputation computation = open.remove(window);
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
