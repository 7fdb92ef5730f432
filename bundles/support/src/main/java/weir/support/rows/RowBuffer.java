package weir.support.rows;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.BatchBuilder;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.support.keys.RowSorter;

/** Rows, kept in columns in their order of arrival. */
public final class RowBuffer implements Stateful {
    /** A batch of this many rows is kept as it is. Smaller ones are copied together. */
    private static final int LEAST_KEPT = 512;

    private static final int STRING_BYTES = 64;

    private final List<Type> types;
    private final List<Batch> whole = new ArrayList<>();
    private int wholeRows;
    private BatchBuilder rest;

    public RowBuffer(List<Type> types) {
        this.types = types;
        rest = new BatchBuilder(types);
    }

    /** The rows by event time, ties as they were. */
    public static Batch byTime(Batch rows) {
        long[] times = rows.times();
        for (int row = 1; row < times.length; row++) {
            if (times[row] < times[row - 1]) {
                return rows.take(RowSorter.byTime(times));
            }
        }
        return rows;
    }

    public static Batch concat(List<Type> types, Collection<Batch> batches) {
        if (batches.size() == 1) {
            return batches.iterator().next();
        }
        var all = new BatchBuilder(types, batches.stream().mapToInt(Batch::size).sum());
        batches.forEach(all::addAll);
        return all.build();
    }

    public void add(Batch more) {
        if (more.size() < LEAST_KEPT) {
            rest.addAll(more);
            return;
        }
        if (rest.size() > 0) {
            keep(rest.build());
            rest = new BatchBuilder(types);
        }
        keep(more);
    }

    public int size() {
        return wholeRows + rest.size();
    }

    /** All the rows so far. */
    public Batch rows() {
        return concat(types, batches());
    }

    /** The same in pieces, which spares a copy. None is empty. */
    public List<Batch> batches() {
        var all = new ArrayList<>(whole);
        if (rest.size() > 0) {
            all.add(rest.build());
        }
        return all;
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
        long rowBytes = Long.BYTES;
        for (Type type : types) {
            rowBytes += type == Type.STRING ? STRING_BYTES : Long.BYTES;
        }
        return wholeRows * rowBytes + rest.footprint();
    }

    private void keep(Batch rows) {
        whole.add(rows);
        wholeRows += rows.size();
    }
}
