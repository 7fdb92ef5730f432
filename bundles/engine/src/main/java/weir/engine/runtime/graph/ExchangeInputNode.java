package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import weir.api.plan.Plan;
import weir.api.time.EventTime;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.subscription.ConsistentStreamSnapshot;

/** Where the rows of a step that runs elsewhere enter the graph of a task on a cluster. It is as far as the slowest of its senders. */
public final class ExchangeInputNode extends GraphNode {
    private final PluginDependencyTracker binding;
    private final BitSet caughtUp = new BitSet();
    private long[] marks = {};
    private long watermark = EventTime.BEGINNING;

    ExchangeInputNode(Plan plan, RuntimeEnvironment environment) {
        super(plan, environment);
        binding = new PluginDependencyTracker(environment, List.of());
    }

    /** Notes how far one of so many senders has got. */
    public void hear(int sender, int senders, long mark, boolean isCaughtUp) {
        if (marks.length == 0) {
            marks = new long[senders];
            Arrays.fill(marks, EventTime.BEGINNING);
        }
        marks[sender] = mark;
        caughtUp.set(sender, isCaughtUp);
        watermark = LongStream.of(marks).min().orElseThrow();
    }

    @Override
    public long watermark() {
        return watermark;
    }

    @Override
    public boolean isCaughtUp() {
        return marks.length > 0
                && IntStream.range(0, marks.length)
                        .allMatch(sender -> caughtUp.get(sender) || marks[sender] == EventTime.END);
    }

    @Override
    SavedGraphNode save(ConsistentStreamSnapshot snapshot) {
        return new SavedGraphNode(
                watermark,
                watermark,
                new SavedOperatorState(
                        new ImmutableStateBytes(ChecksummedSections.bytesOf(out -> out.writeLongs(marks))),
                        ChecksummedSections.VERSION),
                null);
    }

    @Override
    void restore(SavedGraphNode saved) {
        watermark = saved.watermark();
        marks = requireNonNull(saved.state()).bytes().reader().readLongs();
    }

    @Override
    PluginDependencyTracker binding() {
        return binding;
    }

    @Override
    void swapPlugins() {}

    @Override
    long footprint() {
        return 0;
    }

    @Override
    String title() {
        return "taking rows from another task";
    }

    @Override
    void release() {}
}
