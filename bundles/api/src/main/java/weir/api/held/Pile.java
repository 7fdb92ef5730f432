package weir.api.held;

import java.util.Collection;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Type;
import weir.api.keys.RowOrder;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;

/** Rows, kept in columns in their order of arrival. */
public final class Pile implements Stateful {
    private final BatchBuilder rows;

    public Pile(List<Type> types) {
        rows = new BatchBuilder(types);
    }

    /** The rows by event time, ties as they were. */
    public static Batch byTime(Batch rows) {
        long[] times = rows.times();
        for (int row = 1; row < times.length; row++) {
            if (times[row] < times[row - 1]) {
                return rows.take(RowOrder.byTime(times));
            }
        }
        return rows;
    }

    public static Batch concat(List<Type> types, Collection<Batch> batches) {
        if (batches.size() == 1) {
            return batches.iterator().next();
        }
        var all = new BatchBuilder(types);
        batches.forEach(all::addAll);
        return all.build();
    }

    public void add(Batch more) {
        rows.addAll(more);
    }

    public int size() {
        return rows.size();
    }

    /** A copy of all the rows. */
    public Batch rows() {
        return rows.build();
    }

    @Override
    public void save(StateWriter out) {
        out.writeBatch(rows());
    }

    @Override
    public void restore(StateReader in) {
        add(in.readBatch());
    }

    @Override
    public long footprint() {
        return rows.footprint();
    }
}
