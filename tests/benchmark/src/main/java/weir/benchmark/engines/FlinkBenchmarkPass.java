package weir.benchmark.engines;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.table.data.RowData;
import weir.benchmark.workload.GeneratedVehicleEvents;
import weir.benchmark.workload.ResultDigest;
import weir.benchmark.workload.Workload;

/** One pass through a Flink job that is already running. */
@SuppressWarnings("deprecation") // The old source interface is the one that lets a plain loop emit the rows.
final class FlinkBenchmarkPass {
    /** Flink serialises a source and a sink, so they can reach a pass only through a static field. */
    private static final BlockingQueue<FlinkBenchmarkPass> DUE = new LinkedBlockingQueue<>();

    private static final AtomicReference<FlinkBenchmarkPass> CURRENT = new AtomicReference<>();

    private final Workload workload;
    private final Workload form;
    private final GeneratedVehicleEvents events;
    private final RowData[] rows;
    private final long origin;
    private final long shift;
    private final long lastWatermark;
    private final ResultDigest results;
    private final CompletableFuture<Long> finished = new CompletableFuture<>();
    private volatile long started;

    /**
     * @param origin where its watermarks begin
     * @param shift what has been added to the times of the rows
     */
    FlinkBenchmarkPass(
            Workload workload,
            GeneratedVehicleEvents events,
            RowData[] rows,
            long origin,
            long shift,
            long lastWatermark,
            ResultDigest results) {
        this.workload = workload;
        this.form = workload.form();
        this.events = events;
        this.rows = rows;
        this.origin = origin;
        this.shift = shift;
        this.lastWatermark = lastWatermark;
        this.results = results;
    }

    /** Gives the nanoseconds that it took, or fails as the job did. */
    long run(CompletableFuture<?> job) throws InterruptedException, ExecutionException {
        CURRENT.set(this);
        DUE.add(this);
        CompletableFuture.anyOf(finished, job).get();
        return finished.getNow(0L) - started;
    }

    private void emit(SourceFunction.SourceContext<RowData> output) {
        started = System.nanoTime();
        long next = workload.slide();
        for (int event = 0; event < rows.length; event++) {
            if (events.times[event] - workload.slack() >= next) {
                mark(output, origin + next - 1);
                next += workload.slide();
            }
            output.collect(rows[event]);
        }
        mark(output, lastWatermark);
    }

    private static void mark(SourceFunction.SourceContext<RowData> output, long time) {
        output.emitWatermark(new org.apache.flink.streaming.api.watermark.Watermark(time));
    }

    private void consume(RowData row) {
        long time = time(row, 0);
        if (time > events.end) {
            return;
        }
        String key = row.getString(1).toString();
        switch (form) {
            case Q1 -> results.add(time, key, Double.doubleToRawLongBits(row.getDouble(2)));
            case Q2 -> results.add(time, key, row.getLong(2), row.getDouble(3));
            case Q3 ->
                results.add(time, key, row.getLong(2) + Double.doubleToRawLongBits(row.getDouble(4)), row.getDouble(3));
            case Q4 -> results.add(time, key, row.getLong(2));
            default -> results.add(time, key, time(row, 2));
        }
    }

    private long time(RowData row, int column) {
        return row.getTimestamp(column, 3).getMillisecond() - shift;
    }

    /** Emits each pass's rows as it falls due. */
    static final class PassSource implements SourceFunction<RowData> {
        private static final long serialVersionUID = 1;

        @Override
        public void run(SourceContext<RowData> output) throws InterruptedException {
            while (true) {
                FlinkBenchmarkPass pass = DUE.take();
                synchronized (output.getCheckpointLock()) {
                    pass.emit(output);
                }
            }
        }

        @Override
        public void cancel() {}
    }

    /** Consumes the results, and ends a pass at its last watermark. */
    static final class PassSink implements Sink<RowData>, SinkWriter<RowData> {
        private static final long serialVersionUID = 1;

        @Override
        public SinkWriter<RowData> createWriter(WriterInitContext context) {
            return this;
        }

        @Override
        public void write(RowData row, Context context) {
            requireNonNull(CURRENT.get()).consume(row);
        }

        @Override
        public void writeWatermark(Watermark watermark) {
            FlinkBenchmarkPass pass = requireNonNull(CURRENT.get());
            if (watermark.getTimestamp() >= pass.lastWatermark) {
                pass.finished.complete(System.nanoTime());
            }
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }
}
