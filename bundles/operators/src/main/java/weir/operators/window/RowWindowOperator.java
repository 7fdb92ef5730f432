package weir.operators.window;

import java.util.Comparator;
import java.util.List;
import weir.api.algebra.WindowStep;
import weir.api.data.Batch;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.window.RowWindow;
import weir.operators.state.ExpiringIndex;
import weir.operators.state.SpillConstants;

/**
 * Shows a row window's policy each row and each expiry, in order of time.
 *
 * <p>A continuous window runs all its expiries when its input ends. Another input may go on for longer, so it is the
 * step that yields the changes which leaves out those after the last time.
 */
final class RowWindowOperator implements Operator {
    private final WindowStep window;
    private final RowWindow.Policy policy;
    private final boolean continuous;
    private final WindowRowStore rows;
    private final RowWindowOutput output;
    private final RowWindowPartition.Shared shared;

    /** Each is ranked by when it began, so that the older expires first in a tie. */
    private final ExpiringIndex<RowWindowPartition> partitions;

    private long partitionsBegun;

    RowWindowOperator(WindowStep window, RowWindow.Policy policy, OperatorContext context) {
        this.window = window;
        this.policy = policy;
        continuous = window.shape() == WindowStep.Shape.CONTINUOUS;
        rows = new WindowRowStore(window.input().schema(), window.partitionBy(), policy.watched(), context);
        output = new RowWindowOutput(rows, window);
        shared = new RowWindowPartition.Shared(rows, output);
        // The step after a continuous window holds its rows too, so spilling them here would gain nothing.
        partitions = new ExpiringIndex<>(
                "partitions",
                window.partitionBy().stream().map(Expression::type).toList(),
                continuous ? null : context::keyedState,
                in -> RowWindowPartition.read(shared, in));
    }

    @Override
    public void accept(int input, Batch batch, Output out) {
        output.sendTo(out);
        int[] slots = arrive(rows.widen(batch));
        long[] times = batch.times();
        for (int row = 0; row < times.length; row++) {
            expireUpTo(times[row]);
            RowWindowPartition partition = partitionOf(row);
            partition.add(slots[row]);
            output.now = times[row];
            output.entered(slots[row]);
            policy.entered(partition);
            reschedule(partition);
        }
        endCall();
    }

    @Override
    public long advance(long watermark, Output out) {
        output.sendTo(out);
        if (watermark == EventTime.END) {
            partitions.beginToEnd();
        }
        expireUpTo(watermark);
        endCall();
        return watermark;
    }

    /** Gives the slots of the rows. */
    private int[] arrive(Batch widened) {
        partitions.fetch(List.of(widened.with(rows.keysOf(widened.columns()))));
        return rows.add(widened);
    }

    /** Of one of the rows that arrived last. */
    private RowWindowPartition partitionOf(int row) {
        RowWindowPartition partition = partitions.get(0, row);
        if (partition == null) {
            partition = new RowWindowPartition(shared);
            partitions.add(0, row, partition, partitionsBegun++);
        }
        return partition;
    }

    private void expireUpTo(long time) {
        for (RowWindowPartition due = partitions.firstDueBy(time); due != null; due = partitions.firstDueBy(time)) {
            long expiry = due.expiry();
            output.now = continuous ? expiry : expiry - 1;
            policy.expired(due, expiry);
            reschedule(due);
            if (due.size() > 0 && due.expiry() <= expiry) {
                throw new IllegalStateException("the window " + window.window().name() + " did not move its expiry on");
            }
        }
    }

    private void reschedule(RowWindowPartition partition) {
        if (partition.size() == 0) {
            partitions.remove(partition);
        } else {
            partitions.update(
                    partition, policy.expiry(partition), partition.rank(), partition.size() * rows.bytesPerRow());
        }
    }

    private void endCall() {
        output.flush();
        if (rows.isMostlyFree()) {
            rows.compact(partitions.inHeap());
        }
    }

    @Override
    public void save(StateWriter out) {
        out.writeLong(output.steps);
        if (partitions.save(out)) {
            out.writeLong(partitionsBegun);
            out.writeLong(shared.heldRows);
            return;
        }
        List<RowWindowPartition> all = partitions.inHeap();
        all.sort(Comparator.comparingLong(RowWindowPartition::rank));
        var slots = new int[Math.toIntExact(shared.heldRows)];
        int next = 0;
        for (RowWindowPartition partition : all) {
            for (int index = 0; index < partition.size(); index++) {
                slots[next++] = partition.slot(index);
            }
        }
        new SavedRowWindowPartitions(
                        rows.rows(slots),
                        all.stream().mapToInt(RowWindowPartition::size).toArray(),
                        all.stream().mapToLong(RowWindowPartition::count).toArray())
                .write(out);
    }

    @Override
    public void restore(StateReader in) {
        output.steps = in.readLong();
        if (partitions.restore(in)) {
            partitionsBegun = in.readLong();
            shared.heldRows = in.readLong();
        } else {
            SavedRowWindowPartitions.read(in, rows::widen).forEach(this::restore);
        }
    }

    private void restore(SavedRowWindowPartitions saved) {
        int[] slots = arrive(saved.rows());
        int[] sizes = saved.sizes();
        int row = 0;
        for (int index = 0; index < sizes.length; index++) {
            RowWindowPartition partition = partitionOf(row);
            for (int end = row + sizes[index]; row < end; row++) {
                partition.add(slots[row]);
            }
            partition.count = saved.counts()[index];
            reschedule(partition);
        }
        partitions.fetch(List.of());
    }

    @Override
    public long heldRows() {
        return shared.heldRows;
    }

    @Override
    public int stateVersion() {
        return SpillConstants.STATE_VERSION;
    }

    @Override
    public void spill() {
        partitions.spill();
        if (rows.isPartlyFree()) {
            rows.compact(partitions.inHeap());
        }
    }

    @Override
    public long footprint() {
        return partitions.footprint() + rows.freeBytes();
    }
}
