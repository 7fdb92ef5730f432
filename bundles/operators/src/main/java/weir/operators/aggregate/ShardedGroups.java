package weir.operators.aggregate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.support.keys.KeyPartitioner;
import weir.support.rows.CompositeState;

/**
 * Divides the groups of timed windows by key, and works on the shards side by side. The graph's thread takes part, and waits for the
 * others, so none works between two calls. A group has the same rows in the same order however many shards there are.
 */
final class ShardedGroups implements Operator {
    /** So many rows pay for waking other threads. */
    private static final int ROWS_WORTH_SHARING = 32_768;

    private record ShardInput(int number, Batch rows) {}

    private final Supplier<SlicedWindowAggregate> maker;
    private final Slicing slicing;
    private final List<SlicedWindowAggregate> shards = new ArrayList<>();
    private final List<ShardInput> waiting = new ArrayList<>();
    private int waitingRows;

    /** No window closes before this. */
    private long nextEnd = EventTime.BEGINNING;

    ShardedGroups(int count, Slicing slicing, Supplier<SlicedWindowAggregate> maker) {
        this.maker = maker;
        this.slicing = slicing;
        growTo(count);
    }

    @Override
    public void accept(int input, Batch rows, Output out) {
        if (shards.size() == 1) {
            shards.get(0).add(input, rows);
            return;
        }
        waiting.add(new ShardInput(input, rows));
        waitingRows += rows.size();
        if (waitingRows >= ROWS_WORTH_SHARING) {
            distribute();
        }
    }

    @Override
    public long advance(long watermark, Output out) {
        if (watermark < nextEnd || watermark == EventTime.BEGINNING) {
            return watermark;
        }
        distribute();
        for (Span window = nextWindow(); window != null && window.end() <= watermark; window = nextWindow()) {
            close(window, out);
        }
        nextEnd = watermark == EventTime.END
                ? watermark
                : slicing.windowEndingAfter(watermark).end();
        return watermark;
    }

    private void distribute() {
        if (!waiting.isEmpty()) {
            IntStream.range(0, shards.size()).parallel().forEach(this::feed);
            waiting.clear();
            waitingRows = 0;
        }
    }

    private void feed(int number) {
        SlicedWindowAggregate shard = shards.get(number);
        for (ShardInput input : waiting) {
            int[] own = KeyPartitioner.rowsOf(
                    number, shards.size(), shard.aggregate().keysOf(input.number, input.rows), input.rows.size());
            if (own.length > 0) {
                shard.add(input.number, input.rows.take(own));
            }
        }
    }

    private @Nullable Span nextWindow() {
        Span first = null;
        for (SlicedWindowAggregate shard : shards) {
            Span own = shard.nextWindow();
            first = first == null || (own != null && own.end() < first.end()) ? own : first;
        }
        return first;
    }

    private void close(Span window, Output out) {
        if (shards.size() == 1) {
            out.emit(shards.get(0).close(window));
            return;
        }
        CompiledAggregate aggregate = shards.get(0).aggregate();
        int firstKey = aggregate.boundTypes.size();
        new KeyMerge(
                        shards.parallelStream()
                                .map(shard -> shard.close(window))
                                .toList(),
                        firstKey,
                        firstKey + aggregate.keyTypes.size())
                .emitTo(out);
    }

    private void growTo(int count) {
        while (shards.size() < count) {
            shards.add(maker.get());
        }
    }

    @Override
    public void save(StateWriter out) {
        distribute();
        out.writeInt(shards.size());
        shards.forEach(shard -> shard.save(out));
        slices().forEach(slice -> out.writeLong(slice.added));
    }

    /** It keeps as many shards as the state has, whatever the setting says by now. */
    @Override
    public void restore(StateReader in) {
        shards.clear();
        growTo(in.readInt());
        shards.forEach(shard -> shard.restore(in));
        // The first version did not count rows, and each group had at least one.
        slices().forEach(slice -> slice.added = in.version() < 2 ? slice.size() : in.readLong());
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    @Override
    public long heldRows() {
        distribute();
        return slices().mapToLong(slice -> slice.added).sum();
    }

    private Stream<GroupTable> slices() {
        return shards.stream().flatMap(shard -> shard.slices().stream());
    }

    @Override
    public long footprint() {
        return CompositeState.of(shards).footprint();
    }
}
