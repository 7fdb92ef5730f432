package weir.operators.frame;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Frame;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.operators.aggregate.GroupChanges;
import weir.support.slots.IntDeque;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlottedRowStore;

/** The value in one row of each partition's frame: the n-th or the last. Of a frame that no row leaves, it keeps only the values up to that one. */
final class FrameValues implements Stateful {
    private static final int LAST = -1;
    private static final int BYTES_PER_PARTITION = 64;

    /** @param place that of the wanted row from 0, or {@link #LAST} */
    record Call(Evaluator value, Type type, @Nullable Evaluator filter, long place, boolean retracts) {
        static boolean isOne(AggregateCall call) {
            return call.function().equals(Frame.NTH_VALUE) || call.function().equals(Frame.LAST_VALUE);
        }

        static Call of(AggregateCall call, Schema rows, boolean retracts, OperatorContext context) {
            List<Expression> arguments = call.arguments();
            Expression filter = call.filter();
            return new Call(
                    context.compile(arguments.get(0), rows),
                    call.type(),
                    filter == null ? null : context.compile(filter, rows),
                    arguments.size() == 1
                            ? LAST
                            : (Long) requireNonNull(((Expression.Literal) arguments.get(1)).value()) - 1,
                    retracts);
        }
    }

    private final Call call;
    private final SlottedRowStore values;
    private final SlotAllocator slots = new SlotAllocator();
    private List<IntDeque> frames = new ArrayList<>();

    FrameValues(Call call) {
        this.call = call;
        values = new SlottedRowStore(List.of(call.type));
    }

    /** Rows leave in the order in which they came. */
    Column apply(GroupChanges changes) {
        while (frames.size() < changes.bound()) {
            frames.add(new IntDeque());
        }
        Batch rows = changes.rows();
        int[] passed =
                call.filter == null || rows.isEmpty() ? null : ((BooleanColumn) call.filter.evaluate(rows)).trueRows();
        int count = passed == null ? rows.size() : passed.length;
        var entered = new IntDeque(count);
        var filled = new IntDeque(count);
        var left = new IntDeque(count);
        var picked = new int[changes.resultEnds().length];
        int next = 0;
        for (int result = 0; result <= picked.length; result++) {
            int end = result < picked.length ? changes.resultEnds()[result] : rows.size();
            for (; next < count && (passed == null ? next : passed[next]) < end; next++) {
                int row = passed == null ? next : passed[next];
                IntDeque frame = frames.get(changes.groups()[row]);
                if (rows.isRetraction(row) || (call.place == LAST && !call.retracts && !frame.isEmpty())) {
                    left.add(frame.removeFirst());
                }
                if (!rows.isRetraction(row) && (call.retracts || call.place == LAST || frame.size() <= call.place)) {
                    int slot = slots.allocate();
                    frame.add(slot);
                    filled.add(slot);
                    entered.add(row);
                }
            }
            if (result < picked.length) {
                picked[result] = pick(frames.get(changes.resultGroups()[result]));
            }
        }
        if (!entered.isEmpty()) {
            Batch fresh = rows.take(entered.toArray());
            values.setAll(filled.toArray(), fresh.with(List.of(call.value.evaluate(fresh))));
        }
        while (!left.isEmpty()) {
            slots.free(left.removeFirst());
        }
        return values.column(0, picked);
    }

    private int pick(IntDeque frame) {
        long place = call.place == LAST ? frame.size() - 1 : call.place;
        return place >= 0 && place < frame.size() ? frame.get((int) place) : SlottedRowStore.NONE;
    }

    /** Gives these partitions the numbers from 0. The frames of all others are empty. */
    void retain(int[] partitions) {
        var kept = new ArrayList<IntDeque>(partitions.length);
        for (int partition : partitions) {
            kept.add(frames.get(partition));
        }
        frames = kept;
    }

    @Override
    public void save(StateWriter out) {
        var all = new IntDeque();
        for (IntDeque frame : frames) {
            for (int index = 0; index < frame.size(); index++) {
                all.add(frame.get(index));
            }
        }
        out.writeInts(frames.stream().mapToInt(IntDeque::size).toArray());
        out.writeBatch(values.rows(all.toArray()));
    }

    @Override
    public void restore(StateReader in) {
        var all = new IntDeque();
        for (int size : in.readInts()) {
            var frame = new IntDeque(size);
            while (frame.size() < size) {
                int slot = slots.allocate();
                frame.add(slot);
                all.add(slot);
            }
            frames.add(frame);
        }
        values.setAll(all.toArray(), in.readBatch());
    }

    @Override
    public long footprint() {
        return values.footprint() + (long) frames.size() * BYTES_PER_PARTITION + (long) slots.bound() * Integer.BYTES;
    }
}
