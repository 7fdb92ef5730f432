package weir.engine.runtime.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.engine.Query;
import weir.api.operator.Losses;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.QueryDeclarations;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.compatibility.StepId;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.load.QueryLoadMonitor;
import weir.engine.runtime.query.FailedQueryInput;
import weir.engine.runtime.query.QueryStatistics;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.subscription.StreamSubscription;

/** The nodes behind one query, each after its inputs, and the way from the last of them to the query. */
final class QuerySubgraph implements QueryStatistics, Output, HeapBudget.StateHolder {
    /** A sink that takes longer than this over a batch is taken to wait for something. */
    private static final long SLOW_NANOS = 2_000_000;

    /** A step spills no less than this part of max_state, unless its query would fail. */
    private static final int SPILLS_PER_MAX_STATE = 16;

    final RunningQuery query;
    final List<GraphNode> nodes;

    private final List<SourceNode> sourceNodes;
    private final StallMonitor monitor;
    private final long maxState;
    private final HeapBudget heap;
    final QueryLoadMonitor load;
    private final boolean hasSink;
    private boolean sinkIsSlow;
    private volatile long stateBytes;

    /** The limit that all queries together have passed, if this is the one that must go. */
    private volatile long evictedAt = -1;

    private volatile long bytesWhenEvicted;

    private @Nullable Map<Plan, StepId> ids;
    private boolean suspended;
    private boolean counted;
    private volatile long watermark = EventTime.BEGINNING;

    /** What suspends the query, or the empty text. */
    String obstacle = "";

    QuerySubgraph(RunningQuery query, PlannedQuery planned, List<GraphNode> nodes, StallMonitor monitor) {
        this.query = query;
        this.nodes = nodes;
        this.monitor = monitor;
        sourceNodes = nodes.stream()
                .filter(SourceNode.class::isInstance)
                .map(SourceNode.class::cast)
                .toList();
        maxState = EngineSettings.maxState(planned.environment().settings(), planned.isLive());
        heap = query.environment().heap();
        hasSink = planned.sink() != null;
        load = new QueryLoadMonitor(
                QueryDeclarations.of(planned.plan()),
                sourceNodes.stream().map(SourceNode::gauge).toList(),
                nodes.stream()
                        .flatMap(node -> node instanceof OperatorNode step && step.chooses()
                                ? Stream.of(step.sheddingMonitor())
                                : Stream.empty())
                        .toList());
    }

    GraphNode last() {
        return nodes.get(nodes.size() - 1);
    }

    /** They are worked out for the first checkpoint. */
    Map<Plan, StepId> ids() {
        if (ids == null) {
            ids = StepId.ofSteps(last().plan());
        }
        return ids;
    }

    void connect(PlannedQuery planned) {

        last().addReader(this);
        query.runOn(planned, this);
        heap.add(this);
    }

    /**
     * Lets the query act on what was asked of it.
     *
     * @param replaying whether a stream of its thread has yet to get to its barrier
     */
    void settle(boolean replaying) {
        watermark = last().watermark();
        query.settleVersion(watermark, replaying);
        failIfEvicted();
        if (query.isGivenUp()) {
            countDiscarded();
        }
        query.settle(watermark == EventTime.END, obstacle);
        String noRoom = query.storageTrouble();
        if (suspended || !noRoom.isEmpty()) {
            suspended = !noRoom.isEmpty();
            sourceNodes.forEach(sourceNode -> sourceNode.setObstacle(noRoom));
        }
    }

    List<SourceNode> liveStreams() {
        return sourceNodes.stream()
                .filter(source -> source.isActive() && source.subscription().isPresent())
                .toList();
    }

    QueryPosition position() {
        return new QueryPosition(
                last().watermark(),
                liveStreams().stream()
                        .flatMap(source -> source.subscriptionEnd().stream())
                        .toList(),
                sourceNodes.stream().anyMatch(source -> source.replay().isPresent()));
    }

    /** Gives the backlogs of a query that shares no node to those of a successor's streams that have the same connections. */
    void passBacklog(List<SourceNode> successors) {
        var waiting = new ArrayList<>(successors);
        for (SourceNode own : liveStreams()) {
            waiting.stream()
                    .filter(other -> other.subscription()
                            .orElseThrow()
                            .sharesConnectionWith(own.subscription().orElseThrow()))
                    .findFirst()
                    .ifPresent(other -> {
                        waiting.remove(other);
                        own.passTo(other);
                    });
        }
    }

    /** Counts what a query that shares no node holds, and has it read no more. */
    void retire() {
        countDiscarded();
        liveStreams().forEach(SourceNode::detach);
    }

    private void countDiscarded() {
        if (!counted) {
            counted = true;
            query.discarded().count(heldRows(), "its open windows");
            query.discarded()
                    .count(
                            sourceNodes.stream()
                                    .mapToLong(SourceNode::unreadRows)
                                    .sum(),
                            "its backlog");
        }
    }

    private long heldRows() {
        return nodes.stream()
                .mapToLong(node -> node instanceof OperatorNode step ? step.heldRows() : 0)
                .sum();
    }

    /** Has a live query that has failed keep what it leaves unread. It must come before the nodes let go of their streams. */
    void noteLeftovers() {
        if (!counted && query.isLive() && query.status().state() == Query.State.FAILED) {
            counted = true;
            sourceNodes.forEach(sourceNode -> sourceNode.subscription().ifPresent(StreamSubscription::keepHistory));
            query.keep(new FailedQueryInput(
                    heldRows(),
                    sourceNodes.stream()
                            .flatMap(sourceNode -> sourceNode.subscriptionEnd().stream())
                            .toList()));
        }
    }

    void disconnect() {
        nodes.forEach(node -> node.queries().remove(query));
        last().removeReader(this);
        heap.remove(this);
    }

    /** Spills if the heap is short. Then it fails the query if its state is too large, and the largest query if that of all together is. */
    void weigh() {
        long bytes = measure();
        if (bytes > maxState / 2 || heap.stateBytes() > maxState / 2) {
            bytes = spill(bytes > maxState ? 0 : maxState / SPILLS_PER_MAX_STATE);
        }
        if (bytes > maxState && query.isRunning()) {
            Options settings = query.planned().environment().settings();
            failForState("the state of " + query.name() + " has passed max_state ("
                    + (settings.has(EngineSettings.MAX_STATE)
                            ? settings.text(EngineSettings.MAX_STATE)
                            : (maxState >> 20) + " MB")
                    + ")");
        }
        heap.enforce(this);
        failIfEvicted();
    }

    private long measure() {
        long bytes = 0;
        for (GraphNode node : nodes) {
            bytes += node.weigh();
        }
        stateBytes = bytes;
        return bytes;
    }

    private long spill(long leastGrowth) {
        nodes.forEach(node -> node.spill(leastGrowth));
        return measure();
    }

    /** One that can spill half of its state is spared, and the next weighing picks the largest anew. */
    private void failIfEvicted() {
        if (evictedAt >= 0 && query.isRunning() && spill(0) <= bytesWhenEvicted / 2) {
            evictedAt = -1;
        }
        if (evictedAt >= 0 && query.isRunning()) {
            failForState(String.format(
                    Locale.ROOT,
                    "the state of all queries together has passed max_state (%,d KB), and %s has the largest (%,d KB)",
                    evictedAt >> 10,
                    query.name(),
                    stateBytes >> 10));
        }
    }

    private void failForState(String excess) {
        query.fail(new RunException(excess + ", most of it in "
                + Collections.max(nodes, Comparator.comparingLong(GraphNode::footprint))
                        .title()
                + "; use a smaller window or fewer keys, or raise max_state and the heap"));
        nodes.stream().filter(OperatorNode.class::isInstance).forEach(GraphNode::retireIfUnread);
    }

    @Override
    public long maxState() {
        return maxState;
    }

    @Override
    public boolean isLeaving() {
        return evictedAt >= 0 || !query.isRunning();
    }

    @Override
    public void evict(long limit) {
        bytesWhenEvicted = stateBytes;
        evictedAt = limit;
    }

    @Override
    public void emit(Batch rows) {
        GraphNode outer = monitor.enter(null);
        try {
            if (sinkIsSlow) {
                monitor.aboutToWait();
            }
            long start = hasSink ? System.nanoTime() : 0;
            query.take(rows);
            sinkIsSlow = hasSink && System.nanoTime() - start > SLOW_NANOS;
        } finally {
            monitor.enter(outer);
        }
    }

    @Override
    public void lose(Losses losses) {}

    @Override
    public List<PluginDependencyTracker> bindings() {
        return nodes.stream().map(GraphNode::binding).toList();
    }

    @Override
    public Optional<String> trouble() {
        return sourceNodes.stream()
                .map(SourceNode::report)
                .filter(intake -> !intake.trouble().isEmpty())
                .map(intake -> intake.name() + " is " + intake.trouble())
                .findFirst();
    }

    @Override
    public long stateBytes() {
        return stateBytes;
    }

    @Override
    public long backlogBytes() {
        return sourceNodes.stream()
                .flatMap(sourceNode -> sourceNode.subscription().stream())
                .mapToLong(StreamSubscription::backlogBytes)
                .sum();
    }

    @Override
    public Query.Load load() {
        return load.figures();
    }

    @Override
    public long watermark() {
        return watermark;
    }

    @Override
    public Map<Plan, Long> given() {
        return nodes.stream().collect(Collectors.toMap(GraphNode::plan, GraphNode::given));
    }
}
