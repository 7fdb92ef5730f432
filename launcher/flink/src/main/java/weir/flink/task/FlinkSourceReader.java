package weir.flink.task;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterTask;
import weir.api.cluster.ReaderTask;
import weir.api.cluster.TaskFactory;
import weir.api.time.EventTime;

/** Runs the readers that one Flink task was dealt, always the one that is furthest behind. */
final class FlinkSourceReader implements SourceReader<byte[], ReaderSplit> {
    private static final long FLUSH_NANOS = TimeUnit.MILLISECONDS.toNanos(StageOperator.FLUSH_MILLIS);

    private final TaskConfiguration configuration;
    private final WatermarkAlignment alignment;
    private final List<ReaderSplit> unopened = new ArrayList<>();
    private final Map<Integer, ReaderTask> readers = new TreeMap<>();
    private final Deque<byte[]> messages = new ArrayDeque<>();
    private volatile CompletableFuture<Void> woken = new CompletableFuture<>();
    private @Nullable TaskFactory factory;
    private boolean holdsEngine;
    private boolean hasAllSplits;
    private boolean gave;
    private boolean finite = true;
    private long lastFlush = System.nanoTime();

    FlinkSourceReader(TaskConfiguration configuration, SourceReaderContext context) {
        this.configuration = configuration;
        alignment = new WatermarkAlignment(context);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<byte[]> output) {
        if (!hasAllSplits) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        if (woken.isDone()) {
            woken = new CompletableFuture<>();
        }
        TaskConfiguration.guarded(this::read);
        long bytes = 0;
        for (byte[] message = messages.poll(); message != null; message = messages.poll()) {
            bytes += gave && finite ? message.length : 0;
            output.collect(message);
        }
        alignment.sent(watermark(), bytes);
        if (readers.isEmpty() && !alignment.awaitsAnswer()) {
            return InputStatus.END_OF_INPUT;
        }
        return gave ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
    }

    private void read() {
        openSplits();
        gave = false;
        if (alignment.allows(watermark())) {
            gave = readers.values().stream().sorted(Comparator.comparingLong(ReaderTask::watermark)).toList().stream()
                    .anyMatch(ReaderTask::read);
        }
        boolean anyEnded = readers.values().stream().anyMatch(reader -> reader.watermark() == EventTime.END);
        if (!gave || anyEnded || System.nanoTime() - lastFlush > FLUSH_NANOS) {
            lastFlush = System.nanoTime();
            readers.values().forEach(ClusterTask::flush);
            readers.values().stream()
                    .filter(reader -> reader.watermark() == EventTime.END)
                    .forEach(ClusterTask::close);
            readers.values().removeIf(reader -> reader.watermark() == EventTime.END);
            // Nobody waits for a live stream, which may be silent for good.
            alignment.report(finite ? watermark() : EventTime.END);
        }
    }

    private void openSplits() {
        while (!unopened.isEmpty()) {
            if (factory == null) {
                ClusterPlanner planner = JobEngineRegistry.acquire(configuration.job());
                holdsEngine = true;
                factory = planner.open(configuration.blueprint());
            }
            ReaderSplit split = unopened.remove(0);
            ReaderTask reader =
                    factory.reader(split.state(), configuration.postTo(messages::add), () -> woken.complete(null));
            readers.put(split.number(), reader);
            finite &= reader.isFinite();
        }
    }

    private long watermark() {
        return readers.values().stream().mapToLong(ReaderTask::watermark).min().orElse(EventTime.END);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return woken.copy().completeOnTimeout(null, StageOperator.FLUSH_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public List<ReaderSplit> snapshotState(long checkpoint) {
        var splits = new ArrayList<>(unopened);
        readers.forEach((number, reader) -> splits.add(new ReaderSplit(number, reader.save())));
        return splits;
    }

    @Override
    public void addSplits(List<ReaderSplit> splits) {
        unopened.addAll(splits);
    }

    @Override
    public void notifyNoMoreSplits() {
        hasAllSplits = true;
    }

    @Override
    public void handleSourceEvents(SourceEvent event) {
        if (event instanceof ReaderSplitEnumerator.WatermarkEvent watermarkEvent) {
            alignment.hear(watermarkEvent.watermark());
        }
    }

    @Override
    public void start() {}

    @Override
    public void close() throws Exception {
        try {
            IOUtils.closeAll(readers.values());
        } finally {
            if (holdsEngine) {
                JobEngineRegistry.release(configuration.job());
            }
        }
    }
}
