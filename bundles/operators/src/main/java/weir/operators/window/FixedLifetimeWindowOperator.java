package weir.operators.window;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Type;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.operators.state.SpillConstants;
import weir.support.rows.RowBuffer;

/**
 * A continuous window with one partition, in which every row stays equally long. Rows leave as they came, so they are held in their batches.
 * It saves as a {@link RowWindowOperator} does, so that either can go on from the other.
 */
final class FixedLifetimeWindowOperator implements Operator {
    /** Smaller batches are copied together. */
    private static final int LEAST_HELD_ALONE = 512;

    private static final int BYTES_PER_STRING = 48;

    private record HeldBatch(Batch rows, long textLength) {}

    private final List<Type> types;
    private final long lifetime;
    private final long bytesPerRow;
    private final Deque<HeldBatch> batches = new ArrayDeque<>();

    /** The rows after those batches. */
    private BatchBuilder newest;

    /** How many rows of the first batch have left. */
    private int left;

    private long heldRows;
    private long textLength;
    private long newestTextLength;

    FixedLifetimeWindowOperator(List<Type> types, long lifetime) {
        this.types = types;
        this.lifetime = lifetime;
        newest = new BatchBuilder(types);
        bytesPerRow = Long.BYTES
                + types.stream()
                        .mapToLong(type -> type == Type.STRING ? BYTES_PER_STRING : Long.BYTES)
                        .sum();
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (!rows.isEmpty()) {
            hold(rows);
            give(rows, rows.times()[rows.size() - 1], out);
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        if (isAnyDue(watermark)) {
            give(new BatchBuilder(types).build(), watermark, out);
        }
        return watermark;
    }

    private void hold(Batch rows) {
        long length = WindowRowStore.textLengthOf(rows);
        heldRows += rows.size();
        textLength += length;
        if (rows.size() >= LEAST_HELD_ALONE) {
            endNewest();
            batches.add(new HeldBatch(rows, length));
            return;
        }
        newest.addAll(rows);
        newestTextLength += length;
        if (newest.size() >= LEAST_HELD_ALONE) {
            endNewest();
        }
    }

    private void endNewest() {
        if (newest.size() > 0) {
            batches.add(new HeldBatch(newest.build(), newestTextLength));
            newest = new BatchBuilder(types);
            newestTextLength = 0;
        }
    }

    private boolean isAnyDue(long time) {
        return heldRows > 0
                && (batches.isEmpty() ? newest.time(0) : batches.element().rows.times()[left]) + lifetime <= time;
    }

    /** Gives the rows that enter, among those that leave by a time. */
    private void give(Batch entering, long time, Output out) {
        int entered = 0;
        while (isAnyDue(time)) {
            if (batches.isEmpty()) {
                endNewest();
            }
            Batch oldest = batches.element().rows;
            int from = left;
            int to = time == EventTime.END
                    ? oldest.size()
                    : EventTime.firstAtOrAfter(oldest.times(), from, time - lifetime + 1);
            heldRows -= to - from;
            left = to;
            if (left == oldest.size()) {
                textLength -= batches.remove().textLength;
                left = 0;
            }
            int enteredBefore = entered;
            entered = isAnyDue(time)
                    ? EventTime.firstAtOrAfter(entering.times(), entered, oldest.times()[to - 1] + lifetime)
                    : entering.size();
            var both = new BatchBuilder(types, to - from + entered - enteredBefore);
            both.addAll(oldest, from, to);
            both.addAll(entering, enteredBefore, entered);
            out.emit(inOrder(both.build(), to - from));
        }
        if (entered < entering.size()) {
            out.emit(entering);
        }
    }

    /** Merges the first rows, as retractions, with the others. At one instant, rows leave before any enters. */
    private Batch inOrder(Batch rows, int leaving) {
        long[] own = rows.times();
        var order = new int[own.length];
        var times = new long[own.length];
        var retractions = new boolean[own.length];
        int old = 0;
        int fresh = leaving;
        for (int place = 0; place < order.length; place++) {
            boolean leaves = old < leaving && (fresh == own.length || own[old] + lifetime <= own[fresh]);
            retractions[place] = leaves;
            times[place] = leaves ? own[old] + lifetime : own[fresh];
            order[place] = leaves ? old++ : fresh++;
        }
        return new Batch(
                rows.columns().stream().map(column -> column.take(order)).toList(), times, retractions);
    }

    @Override
    public void save(StateWriter out) {
        var all = new ArrayList<Batch>();
        batches.forEach(held -> all.add(held.rows.slice(all.isEmpty() ? left : 0, held.rows.size())));
        all.add(newest.build());
        Batch rows = RowBuffer.concat(types, all);
        long steps = 0;
        out.writeLong(steps);
        out.writeLong(SpillConstants.NO_NAMESPACE);
        (rows.isEmpty()
                        ? new SavedRowWindowPartitions(rows, new int[0], new long[0])
                        : new SavedRowWindowPartitions(rows, new int[] {rows.size()}, new long[] {rows.size()}))
                .write(out);
    }

    @Override
    public void restore(StateReader in) {
        var unusedSteps = in.readLong();
        if (in.version() >= SpillConstants.STATE_VERSION) {
            var unusedNamespace = in.readLong();
        }
        for (SavedRowWindowPartitions saved : SavedRowWindowPartitions.read(in, (rows, values) -> rows)) {
            Batch rows = saved.rows().with(saved.rows().columns().subList(0, types.size()));
            for (int from = 0; from < rows.size(); from += LEAST_HELD_ALONE) {
                hold(rows.slice(from, Math.min(rows.size(), from + LEAST_HELD_ALONE)));
            }
        }
    }

    @Override
    public int stateVersion() {
        return SpillConstants.STATE_VERSION;
    }

    @Override
    public long heldRows() {
        return heldRows;
    }

    @Override
    public long footprint() {
        return (heldRows + left) * bytesPerRow + textLength;
    }
}
