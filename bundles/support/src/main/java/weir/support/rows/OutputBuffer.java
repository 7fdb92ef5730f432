package weir.support.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
    private int @Nullable [] moments;
    private int moment;

    public OutputBuffer(List<Type> types, Output out) {
        this.types = types;
        this.out = out;
    }

    /** Sets the event time of the rows that follow. */
    public void at(long time) {
        now = time;
    }

    /** Sets the moment of the rows that follow. Unless it is called, they have none. */
    public void atMoment(int next) {
        moments = moments == null ? new int[times.length] : moments;
        moment = next;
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
        if (moments != null) {
            moments = moments.length < times.length ? Arrays.copyOf(moments, times.length) : moments;
            moments[rows.size()] = moment;
        }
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
                        retracted.isEmpty() ? null : signs)
                .withMoments(moments == null ? null : Arrays.copyOf(moments, rows.size())));
        rows.clear();
        retracted.clear();
    }
}
