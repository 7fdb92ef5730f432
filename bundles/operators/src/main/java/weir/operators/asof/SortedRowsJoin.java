package weir.operators.asof;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.AsofJoin;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.LongColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;
import weir.support.rows.CompositeState;
import weir.support.rows.EventTimeQueue;
import weir.support.rows.LatestEventTime;
import weir.support.rows.RowBuffer;

/** An ASOF JOIN to a table, or to all of a finite stream. It sorts the right rows by key and value, and searches those of each left row's key. */
final class SortedRowsJoin implements Operator {
    private final AsofJoin join;
    private final List<Evaluator> leftOperands;
    private final List<Evaluator> rightOperands;
    private final boolean looksBack;

    /** Whether a left row's place among the right ones is after those of its own value. */
    private final boolean passesEquals;

    private final boolean leftIsTable;
    private final boolean refreshes;
    private final EventTimeQueue waiting;
    private final LatestEventTime latest = new LatestEventTime();
    private RowBuffer right;
    private @Nullable Index index;

    /**
     * @param rows after one of NULLs, those that can match, by key and value
     * @param starts where the rows of each key start, and then where the last ones end
     */
    private record Index(KeyIndex keys, int[] starts, Column values, Batch rows) {}

    SortedRowsJoin(AsofJoin join, OperatorContext context) {
        this.join = join;
        leftOperands = context.compile(join.operands(0), join.left().schema());
        rightOperands = context.compile(join.operands(1), join.right().schema());
        looksBack = join.nearest().function().startsWith(">");
        passesEquals = looksBack == join.nearest().function().endsWith("=");
        leftIsTable = context.properties(join.left()).isTable();
        // A retraction must meet the same table as its insertion did.
        refreshes = join.mode() == AsofJoin.Mode.LOOKUP
                && !context.properties(join.left()).mayRetract();
        waiting = new EventTimeQueue(join.left().schema().types());
        right = new RowBuffer(join.right().schema().types());
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (input == 1) {
            right.add(rows);
            latest.see(rows);
        } else if (join.mode() == AsofJoin.Mode.LOOKUP) {
            search(rows, out);
        } else {
            waiting.add(rows);
        }
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        out.lose(losses);
    }

    @Override
    public long advance(long watermark, Output out) {
        if (join.mode() == AsofJoin.Mode.WHOLE && watermark != EventTime.END) {
            return EventTime.BEGINNING;
        }
        while (waiting.firstTime() != EventTime.END) {
            Batch rows = waiting.takeBefore(Math.max(waiting.firstBatchEnd(), waiting.firstTime() + 1));
            search(leftIsTable ? Batch.at(latest.ofResult(), rows.columns(), rows.size()) : rows, out);
        }
        return watermark;
    }

    private void search(Batch rows, Output out) {
        index = index == null ? sorted() : index;
        Index sorted = index;
        AsofOperands operands = AsofOperands.of(leftOperands, rows);
        int[] ids = sorted.keys.find(operands.keys(), rows.size());
        var matches = new int[ids.length];
        for (int row = 0; row < ids.length; row++) {
            if (ids[row] >= 0 && operands.canMatch(row)) {
                matches[row] = nearest(
                        sorted.values, sorted.starts[ids[row]], sorted.starts[ids[row] + 1], operands.value(), row);
            }
        }
        AsofResults.give(join, rows, matches, found -> sorted.rows.take(found).columns(), out);
    }

    /** The number of the nearest of some values, counted from 1, or 0 if none lies on the side that is wanted. */
    private int nearest(Column values, int start, int end, Column own, int row) {
        int low = start;
        for (int high = end; low < high; ) {
            int middle = (low + high) >>> 1;
            int order = values.compare(middle, own, row);
            if (order < 0 || (order == 0 && passesEquals)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return looksBack ? (low > start ? low : 0) : (low < end ? low + 1 : 0);
    }

    private Index sorted() {
        var keys = new KeyIndex(join.rightKeys().stream().map(Expression::type).toList());
        Batch all = RowBuffer.byTime(right.rows());
        if (all.isEmpty()) {
            return new Index(keys, new int[1], Column.of(Type.BIGINT, List.of()), AsofResults.noMatch(join));
        }
        AsofOperands operands = AsofOperands.of(rightOperands, all);
        int[] ids = keys.add(operands.keys(), all.size());
        var idColumn =
                new LongColumn(Type.BIGINT, Arrays.stream(ids).asLongStream().toArray(), null);
        int[] order = Arrays.stream(RowSorter.byColumns(List.of(idColumn, operands.value()), ids.length))
                .filter(operands::canMatch)
                .toArray();
        var starts = new int[keys.size() + 1];
        for (int row : order) {
            starts[ids[row] + 1]++;
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        return new Index(
                keys,
                starts,
                operands.value().take(order),
                RowBuffer.concat(join.right().schema().types(), List.of(AsofResults.noMatch(join), all.take(order))));
    }

    @Override
    public Optional<Runnable> refresh(int input, Refresh fresh) {
        return !refreshes
                ? Optional.empty()
                : Optional.of(() -> {
                    right = new RowBuffer(join.right().schema().types());
                    right.add(fresh.rows());
                    index = null;
                });
    }

    @Override
    public long heldRows() {
        return waiting.size();
    }

    @Override
    public void save(StateWriter out) {
        CompositeState.of(List.of(waiting, right, latest)).save(out);
    }

    @Override
    public void restore(StateReader in) {
        CompositeState.of(List.of(waiting, right, latest)).restore(in);
    }

    @Override
    public long footprint() {
        return waiting.footprint() + (index == null ? 1 : 2) * right.footprint();
    }
}
