package weir.completeness.watch;

import java.util.Arrays;
import java.util.List;
import weir.api.data.Batch;
import weir.api.data.BooleanColumn;
import weir.api.data.DoubleColumn;
import weir.api.data.Field;
import weir.api.data.LongColumn;
import weir.api.data.Schema;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.operator.Output;
import weir.api.time.Span;
import weir.completeness.evaluation.VouchedShare;

/** Gathers the rows that a watch gives. */
final class WatchNoticeBuffer {
    private static final int MOST = 4096;

    private final String[] queries;
    private final Type timeType;
    private final int[] query = new int[MOST];
    private final long[] starts = new long[MOST];
    private final long[] ends = new long[MOST];
    private final String[] labels = new String[MOST];
    private final double[] coverages = new double[MOST];
    private final boolean[] finals = new boolean[MOST];
    private final long[] times = new long[MOST];
    private int size;

    WatchNoticeBuffer(List<String> queries, Schema schema) {
        this.queries = queries.toArray(String[]::new);
        timeType = schema.fields().get(1).type();
    }

    static Schema schema(Type time) {
        return Schema.of(
                new Field("query", Type.STRING),
                new Field("window_start", time),
                new Field("window_end", time),
                new Field("completeness", Type.STRING),
                new Field("coverage", Type.DOUBLE),
                new Field("final", Type.BOOLEAN));
    }

    void add(long time, int number, Span bounds, VouchedShare share, boolean isFinal, Output out) {
        times[size] = time;
        query[size] = number;
        starts[size] = bounds.start();
        ends[size] = bounds.end();
        labels[size] = share.label();
        coverages[size] = share.coverage();
        finals[size] = isFinal;
        if (++size == MOST) {
            flush(out);
        }
    }

    void flush(Output out) {
        int rows = size;
        size = 0;
        out.emit(new Batch(
                List.of(
                        StringColumn.coded(queries, Arrays.copyOf(query, rows)),
                        new LongColumn(timeType, Arrays.copyOf(starts, rows), null),
                        new LongColumn(timeType, Arrays.copyOf(ends, rows), null),
                        StringColumn.plain(Arrays.copyOf(labels, rows)),
                        new DoubleColumn(Arrays.copyOf(coverages, rows), null),
                        new BooleanColumn(Arrays.copyOf(finals, rows), null)),
                Arrays.copyOf(times, rows)));
    }
}
