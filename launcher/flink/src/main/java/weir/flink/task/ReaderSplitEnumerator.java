package weir.flink.task;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;
import weir.api.time.EventTime;

/** Deals the splits out in turn, and tells a task that asks how far the slowest has got. */
final class ReaderSplitEnumerator implements SplitEnumerator<ReaderSplit, List<ReaderSplit>> {
    /**
     * A task's least watermark, or in an answer that of all.
     *
     * @param asks whether its sender waits for an answer. No other gets one, since it may have finished by then
     */
    record WatermarkEvent(long watermark, boolean asks) implements SourceEvent {}

    private final SplitEnumeratorContext<ReaderSplit> context;
    private final List<ReaderSplit> undealt;
    private final long[] watermarks;

    ReaderSplitEnumerator(SplitEnumeratorContext<ReaderSplit> context, List<ReaderSplit> undealt) {
        this.context = context;
        this.undealt = new ArrayList<>(undealt);
        watermarks = new long[context.currentParallelism()];
        Arrays.fill(watermarks, EventTime.BEGINNING);
    }

    @Override
    public void addReader(int task) {
        watermarks[task] = EventTime.BEGINNING;
        List<ReaderSplit> own = undealt.stream()
                .filter(split -> split.number() % watermarks.length == task)
                .toList();
        undealt.removeAll(own);
        own.forEach(split -> context.assignSplit(split, task));
        context.signalNoMoreSplits(task);
    }

    @Override
    public void addSplitsBack(List<ReaderSplit> splits, int task) {
        undealt.addAll(splits);
    }

    @Override
    public void handleSourceEvent(int task, SourceEvent event) {
        if (event instanceof WatermarkEvent watermarkEvent) {
            watermarks[task] = watermarkEvent.watermark;
            if (watermarkEvent.asks) {
                context.sendEventToSourceReader(
                        task, new WatermarkEvent(LongStream.of(watermarks).min().orElseThrow(), false));
            }
        }
    }

    @Override
    public List<ReaderSplit> snapshotState(long checkpoint) {
        return List.copyOf(undealt);
    }

    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int task, @Nullable String host) {}

    @Override
    public void close() {}
}
