package weir.operators.relational;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.state.Stateful;
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.MomentQueue;
import weir.support.rows.RowBuffer;
import weir.support.rows.SortedStateMap;

/** Revises an open window's result at each moment at which its rows change. Within a moment, windows take their turns in order. */
final class EarlyResultOperator extends RelationalOperator {
    private final List<int[]> boundColumns;
    private final List<MomentQueue> arrived;
    private final SortedStateMap<WindowBounds, IncrementalComputation> open;

    EarlyResultOperator(RelationalOperatorFactory factory, Function<WindowBounds, IncrementalComputation> maker) {
        super(factory);
        boundColumns = factory.boundColumns();
        open = new SortedStateMap<>(factory.frames(), maker);
        arrived = IntStream.range(0, boundColumns.size())
                .mapToObj(input -> new MomentQueue(factory.types(input)))
                .toList();
    }

    @Override
    void take(int input, Batch rows) {
        arrived.get(input).add(rows);
    }

    @Override
    public long advance(long watermark, Output out) {
        Map<WindowBounds, List<List<Batch>>> changes = takeArrived();
        if (changes.size() == 1) {
            changes.forEach((window, rows) -> revise(window, rows, out));
        } else if (!changes.isEmpty()) {
            var results = new InOrderOfMoments(out);
            changes.forEach((window, rows) -> revise(window, rows, results));
            results.flush();
        }
        while (!open.isEmpty() && open.firstKey().time() < watermark) {
            open.remove(open.firstKey());
        }
        return watermark;
    }

    private void revise(WindowBounds window, List<List<Batch>> byInput, Output out) {
        var rows = new ArrayList<Batch>(byInput.size());
        byInput.forEach(batches -> rows.add(MomentQueue.concat(factory.types(rows.size()), batches)));
        var revisions = ChangesByInstant.byMoment(
                window.time(), withTable(rows, !open.view().containsKey(window)), factory.table());
        open.at(window).apply(revisions, out);
    }

    /** For each window and input, its rows in their order. */
    private Map<WindowBounds, List<List<Batch>>> takeArrived() {
        var byWindow = new TreeMap<WindowBounds, List<List<Batch>>>();
        for (int index = 0; index < arrived.size(); index++) {
            int input = index;
            for (Batch rows : arrived.get(input).takeAll()) {
                WindowBounds.split(
                        RowBuffer.byTime(rows),
                        boundColumns.get(input),
                        (window, run) -> byWindow.computeIfAbsent(window, unused -> noRows())
                                .get(input)
                                .add(run));
            }
        }
        return byWindow;
    }

    private List<List<Batch>> noRows() {
        var byInput = new ArrayList<List<Batch>>(arrived.size());
        arrived.forEach(input -> byInput.add(new ArrayList<>()));
        return byInput;
    }

    @Override
    public List<Stateful> parts() {
        return List.of(table, CompositeState.of(arrived), open);
    }

    /** Merges the revisions of several windows. */
    private final class InOrderOfMoments implements Output {
        private final Output out;
        private final List<Batch> gathered = new ArrayList<>();
        private int lastMoment;
        private boolean inOrder = true;

        InOrderOfMoments(Output out) {
            this.out = out;
        }

        @Override
        public void emit(Batch rows) {
            if (!rows.isEmpty()) {
                gathered.add(rows);
                inOrder &= rows.moment(0) >= lastMoment;
                lastMoment = rows.moment(rows.size() - 1);
            }
        }

        @Override
        public void lose(Losses losses) {
            out.lose(losses);
        }

        void flush() {
            if (gathered.isEmpty()) {
                return;
            }
            Batch all = MomentQueue.concat(factory.step().schema().types(), gathered);
            if (inOrder) {
                out.emit(all);
                return;
            }
            var moments = new long[all.size()];
            Arrays.setAll(moments, all::moment);
            out.emit(all.take(RowSorter.byTime(moments)));
        }
    }
}
