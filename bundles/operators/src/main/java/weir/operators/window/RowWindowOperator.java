package weir.operators.window;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowStep;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.window.RowWindow;
import weir.operators.state.BoxedRowCodec;
import weir.operators.state.ExpiringMap;
import weir.operators.state.SpillRules;
import weir.support.rows.BoxedRow;
import weir.support.rows.OutputBuffer;

/**
 * Shows a row window's policy each row and each expiry, in order of time.
 *
 * <p>A continuous window runs all its expiries when its input ends. Another input may go on for longer, so it is the
 * step that yields the changes which leaves out those after the last time.
 */
final class RowWindowOperator implements Operator, WindowPartition.PartitionListener {
    private final WindowStep window;
    private final RowWindow.Policy policy;
    private final boolean continuous;
    private final List<Type> outputTypes;
    private final List<Evaluator> keys;
    private final List<Evaluator> watched;
    private final WindowPartition.Shared shared;

    /** Each is ranked by when it began, so that the older expires first in a tie. */
    private final ExpiringMap<WindowPartition> partitions;

    private @Nullable OutputBuffer outputBuffer;
    private long partitionsBegun;
    private long steps;
    private long heldRows;

    RowWindowOperator(WindowStep window, RowWindow.Policy policy, OperatorContext context) {
        this.window = window;
        this.policy = policy;
        continuous = window.shape() == WindowStep.Shape.CONTINUOUS;
        outputTypes = window.plan().schema().types();
        keys = context.compile(window.partitionBy(), window.input().schema());
        watched = context.compile(policy.watched(), window.input().schema());
        shared = new WindowPartition.Shared(
                new BoxedRowCodec(window.input().schema().types()), new BoxedRowCodec(typesOf(policy.watched())), this);
        // The step after a continuous window holds its rows too, so spilling them here would gain nothing.
        partitions = new ExpiringMap<>(
                "partitions",
                typesOf(window.partitionBy()),
                continuous ? null : context::keyedState,
                (key, in) -> WindowPartition.read(key, shared, in));
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        outputBuffer = new OutputBuffer(outputTypes, out);
        List<Column> keyColumns = Evaluator.evaluateAll(keys, rows);
        List<Column> watchedColumns = Evaluator.evaluateAll(watched, rows);
        partitions.fetch(List.of(keyColumns));
        for (int row = 0; row < rows.size(); row++) {
            var windowRow = new WindowPartition.WindowRow(
                    rows.times()[row], BoxedRow.of(rows.columns(), row), BoxedRow.of(watchedColumns, row));
            expireUpTo(windowRow.time());
            outputBuffer().at(windowRow.time());
            if (continuous) {
                outputBuffer().insert(windowRow.row());
            }
            WindowPartition partition = hold(BoxedRow.of(keyColumns, row), windowRow);
            policy.entered(partition);
            reschedule(partition);
        }
        outputBuffer().flush();
    }

    @Override
    public long advance(long watermark, Output out) {
        outputBuffer = new OutputBuffer(outputTypes, out);
        if (watermark == EventTime.END) {
            partitions.beginToEnd();
        }
        expireUpTo(watermark);
        outputBuffer().flush();
        return watermark;
    }

    private WindowPartition hold(BoxedRow key, WindowPartition.WindowRow windowRow) {
        WindowPartition partition = partitions.get(key);
        if (partition == null) {
            partition = new WindowPartition(key, shared);
            partitions.add(partition, partitionsBegun++);
        }
        partition.add(windowRow);
        heldRows++;
        return partition;
    }

    private void expireUpTo(long time) {
        for (WindowPartition first = partitions.first();
                first != null && first.expiry() <= time;
                first = partitions.first()) {
            long expiry = first.expiry();
            outputBuffer().at(continuous ? expiry : expiry - 1);
            policy.expired(first, expiry);
            reschedule(first);
            if (first.expiry() <= expiry) {
                throw new IllegalStateException("the window " + window.window().name() + " did not move its expiry on");
            }
        }
    }

    private void reschedule(WindowPartition partition) {
        if (partition.size() == 0) {
            partitions.remove(partition);
        } else {
            partitions.update(partition, policy.expiry(partition), partition.rank(), partition.bytes);
        }
    }

    @Override
    public void evicted(WindowPartition.WindowRow windowRow) {
        heldRows--;
        if (continuous) {
            outputBuffer().retract(windowRow.row());
        }
    }

    @Override
    public void stepped(WindowPartition partition, long start, long end) {
        BoxedRow bounds = BoxedRow.ofValues(start, end, steps++).plus(partition.key());
        partition
                .rows()
                .forEach(windowRow -> outputBuffer().insert(windowRow.row().plus(bounds)));
    }

    private OutputBuffer outputBuffer() {
        return Objects.requireNonNull(outputBuffer);
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(steps);
        if (partitions.save(out)) {
            out.writeLong(partitionsBegun);
            out.writeLong(heldRows);
            return;
        }
        BoxedRow.write(
                out,
                typesOf(window.partitionBy()),
                partitions.inHeap().stream().map(WindowPartition::key).toList());
        for (WindowPartition partition : partitions.inHeap()) {
            List<WindowPartition.WindowRow> rows = partition.rows();
            out.writeLongs(
                    rows.stream().mapToLong(WindowPartition.WindowRow::time).toArray());
            BoxedRow.write(
                    out,
                    window.input().schema().types(),
                    rows.stream().map(WindowPartition.WindowRow::row).toList());
            BoxedRow.write(
                    out,
                    typesOf(policy.watched()),
                    rows.stream().map(WindowPartition.WindowRow::watched).toList());
            out.writeLong(partition.count);
        }
    }

    @Override
    public void restore(StateReader in) {
        steps = in.readLong();
        if (partitions.restore(in)) {
            partitionsBegun = in.readLong();
            heldRows = in.readLong();
            return;
        }
        for (BoxedRow key : BoxedRow.read(in)) {
            long[] times = in.readLongs();
            List<BoxedRow> rows = BoxedRow.read(in);
            List<BoxedRow> values = BoxedRow.read(in);
            for (int row = 0; row < times.length; row++) {
                hold(key, new WindowPartition.WindowRow(times[row], rows.get(row), values.get(row)));
            }
            WindowPartition partition = Objects.requireNonNull(partitions.get(key));
            partition.count = in.readLong();
            reschedule(partition);
        }
    }

    @Override
    public long heldRows() {
        return heldRows;
    }

    @Override
    public int stateVersion() {
        return SpillRules.STATE_VERSION;
    }

    @Override
    public void spill() {
        partitions.spill();
    }

    @Override
    public long footprint() {
        return partitions.footprint();
    }

    private static List<Type> typesOf(List<Expression> expressions) {
        return expressions.stream().map(Expression::type).toList();
    }
}
