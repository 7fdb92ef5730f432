package weir.operators.asof;

import java.util.Arrays;
import java.util.List;
import weir.api.algebra.AsofJoin;
import weir.api.data.Batch;
import weir.api.function.Evaluator;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.support.keys.KeyIndex;
import weir.support.rows.EventTimeQueue;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/** An ASOF JOIN by event time. It merges the two inputs as the watermark passes their rows, and keeps each key's latest right row. */
final class LatestRowJoin implements Operator {
    private final AsofJoin join;
    private final List<Evaluator> leftOperands;
    private final List<Evaluator> rightOperands;
    private final EventTimeQueue left;
    private final EventTimeQueue right;
    private final KeyIndex keys;
    private final SlottedRowStore rows;
    private final SlotAllocator slots = new SlotAllocator();

    /** For each key, the slot of its row, or 0, which has NULLs. */
    private int[] latest = {};

    LatestRowJoin(AsofJoin join, OperatorContext context) {
        this.join = join;
        leftOperands = context.compile(join.operands(0), join.left().schema());
        rightOperands = context.compile(join.operands(1), join.right().schema());
        left = new EventTimeQueue(join.left().schema().types());
        right = new EventTimeQueue(join.right().schema().types());
        keys = new KeyIndex(join.rightKeys().stream().map(Expression::type).toList());
        rows = new SlottedRowStore(join.right().schema().types());
        store(AsofResults.noMatch(join));
    }

    @Override
    public void accept(int input, Batch more, Output out) {
        (input == 0 ? left : right).add(more);
    }

    @Override
    public void lose(int input, Losses losses, Output out) {
        out.lose(losses);
    }

    @Override
    public long advance(long watermark, Output out) {
        // By pieces, so that no more rows are in slots at once than a batch has.
        for (long until = nextPiece(); isDue(watermark); until = nextPiece()) {
            merge(Math.min(until, watermark), out);
        }
        return watermark;
    }

    private boolean isDue(long watermark) {
        return Math.min(left.firstTime(), EventTime.plus(right.firstTime(), join.lag())) < watermark;
    }

    private long nextPiece() {
        return Math.min(left.firstBatchEnd(), EventTime.plus(right.firstBatchEnd(), join.lag()));
    }

    private void merge(long until, Output out) {
        Batch lefts = left.takeBefore(until);
        var updates = new Updates(right.takeBefore(EventTime.plus(until, -join.lag())));
        if (!lefts.isEmpty()) {
            AsofOperands operands = AsofOperands.of(leftOperands, lefts);
            int[] ids = keys.find(operands.keys(), lefts.size());
            var matches = new int[ids.length];
            for (int row = 0; row < ids.length; row++) {
                updates.applyThrough(lefts.times()[row] - join.lag());
                matches[row] = ids[row] >= 0 && operands.canMatch(row) ? latest[ids[row]] : 0;
            }
            AsofResults.give(join, lefts, matches, rows::columns, out);
        }
        updates.finish();
    }

    private int[] store(Batch more) {
        var taken = new int[more.size()];
        Arrays.setAll(taken, row -> slots.allocate());
        rows.setAll(taken, more);
        return taken;
    }

    /** Right rows in order of time. The slots of those that they replace stay as they are until the end, since results name them. */
    private final class Updates {
        private final long[] times;
        private final int[] ids;

        /** Each row's slot, and once it is applied, the slot that it has left unused. */
        private final int[] own;

        private int next;

        Updates(Batch all) {
            AsofOperands operands = all.isEmpty() ? null : AsofOperands.of(rightOperands, all);
            times = all.times();
            ids = operands == null ? new int[0] : keys.add(operands.keys(), all.size());
            own = operands == null ? ids : store(all);
            for (int row = 0; operands != null && row < ids.length; row++) {
                ids[row] = operands.canMatch(row) ? ids[row] : -1;
            }
            if (keys.size() > latest.length) {
                latest = Arrays.copyOf(latest, 2 * keys.size());
            }
        }

        void applyThrough(long time) {
            for (; next < times.length && times[next] <= time; next++) {
                if (ids[next] >= 0) {
                    int replaced = latest[ids[next]];
                    latest[ids[next]] = own[next];
                    own[next] = replaced;
                }
            }
        }

        void finish() {
            applyThrough(EventTime.END);
            for (int slot : own) {
                if (slot != 0) {
                    slots.free(slot);
                }
            }
        }
    }

    @Override
    public long heldRows() {
        return left.size();
    }

    @Override
    public void save(StateWriter out) {
        left.save(out);
        right.save(out);
        out.writeBatch(rows.rows(Arrays.stream(latest).filter(slot -> slot != 0).toArray()));
    }

    @Override
    public void restore(StateReader in) {
        left.restore(in);
        right.restore(in);
        new Updates(in.readBatch()).finish();
    }

    @Override
    public long footprint() {
        return left.footprint()
                + right.footprint()
                + keys.footprint()
                + rows.footprint()
                + (long) latest.length * Integer.BYTES;
    }
}
