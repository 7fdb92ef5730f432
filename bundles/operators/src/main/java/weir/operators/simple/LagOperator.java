package weir.operators.simple;

import java.util.Arrays;
import java.util.List;
import weir.api.algebra.Lag;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.function.Evaluator;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.Output;
import weir.api.plan.Expression;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.keys.KeyIndex;
import weir.support.slots.SlotAllocator;
import weir.support.slots.SlotLists;
import weir.support.slots.SlottedRowStore;

/** Keeps each key's last values, and gives each row the one that it pushes out. */
final class LagOperator implements Operator {
    private final long distance;
    private final List<Evaluator> keys;
    private final Evaluator value;
    private final Evaluator otherwise;
    private final KeyIndex index;
    private final SlottedRowStore values;
    private final SlotAllocator slots = new SlotAllocator();
    private final SlotLists earlier = new SlotLists();
    private int[] counts = {};

    LagOperator(Lag lag, OperatorContext context) {
        Schema input = lag.input().schema();
        distance = lag.distance();
        keys = context.compile(lag.partitionBy(), input);
        value = context.compile(lag.value().expression(), input);
        otherwise = context.compile(lag.otherwise(), input);
        index = new KeyIndex(lag.partitionBy().stream().map(Expression::type).toList());
        values = new SlottedRowStore(List.of(lag.value().expression().type()));
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        List<Column> partitions = Evaluator.evaluateAll(keys, rows);
        SlottedRowStore latest = SlottedRowStore.of(rows.with(List.of(value.evaluate(rows))));
        SlottedRowStore defaults = SlottedRowStore.of(rows.with(List.of(otherwise.evaluate(rows))));
        int[] ids = idsOf(partitions, rows.size());
        var lagged = new int[ids.length];
        for (int row = 0; row < ids.length; row++) {
            int id = ids[row];
            remember(id, latest, row);
            if (counts[id] > distance) {
                lagged[row] = earlier.first(id);
                earlier.remove(id, lagged[row]);
                counts[id]--;
            } else {
                lagged[row] = store(defaults, row);
            }
        }
        Column column = values.column(0, lagged);
        for (int slot : lagged) {
            slots.free(slot);
        }
        out.emit(rows.plus(List.of(column)));
    }

    private int[] idsOf(List<Column> partitions, int rows) {
        int[] ids = index.add(partitions, rows);
        if (index.size() > counts.length) {
            counts = Arrays.copyOf(counts, Math.max(index.size(), 2 * counts.length));
        }
        return ids;
    }

    private void remember(int id, SlottedRowStore source, int row) {
        earlier.add(id, store(source, row));
        counts[id]++;
    }

    private int store(SlottedRowStore source, int row) {
        int slot = slots.allocate();
        values.set(slot, source, row);
        return slot;
    }

    @Override
    public void save(StateWriter out) {
        out.writeInt(index.size());
        out.writeColumns(index.keys());
        for (int id = 0; id < index.size(); id++) {
            out.writeInt(counts[id]);
            out.writeColumns(values.columns(earlier.toArray(id)));
        }
    }

    @Override
    public void restore(StateReader in) {
        int size = in.readInt();
        for (int id : idsOf(in.readColumns(), size)) {
            int count = in.readInt();
            SlottedRowStore saved = SlottedRowStore.of(Batch.at(0, in.readColumns(), count));
            for (int row = 0; row < count; row++) {
                remember(id, saved, row);
            }
        }
    }

    @Override
    public long footprint() {
        return index.footprint() + values.footprint() + earlier.footprint() + (long) counts.length * Integer.BYTES;
    }
}
