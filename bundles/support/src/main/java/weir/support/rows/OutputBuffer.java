package weir.support.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.Type;
import weir.api.operator.Output;

/** Gathers single rows into batches, during one call of an operator. */
public final class OutputBuffer {
    private static final int BATCH_ROWS = 4096;

    private final List<Type> types;
    private final Output out;
    private final List<BoxedRow> rows = new ArrayList<>();
    private final BitSet retracted = new BitSet();
    private long[] times = new long[16];
    private long now;

    public OutputBuffer(List<Type> types, Output out) {
        this.types = types;
        this.out = out;
    }

    /** Sets the event time of the rows that follow. */
    public void at(long time) {
        now = time;
    }

    /** The event time of the rows that are added now. */
    public long time() {
        return now;
    }

    public void insert(BoxedRow row) {
        add(row, false);
    }

    public void retract(BoxedRow row) {
        add(row, true);
    }

    public void add(BoxedRow row, boolean retraction) {
        if (rows.size() == times.length) {
            times = Arrays.copyOf(times, 2 * times.length);
        }
        times[rows.size()] = now;
        retracted.set(rows.size(), retraction);
        rows.add(row);
        if (rows.size() == BATCH_ROWS) {
            flush();
        }
    }

    public void flush() {
        if (rows.isEmpty()) {
            return;
        }
        var signs = new boolean[rows.size()];
        retracted.stream().forEach(row -> signs[row] = true);
        out.emit(new Batch(
                BoxedRow.toColumns(types, rows),
                Arrays.copyOf(times, rows.size()),
                retracted.isEmpty() ? null : signs));
        rows.clear();
        retracted.clear();
    }
}
