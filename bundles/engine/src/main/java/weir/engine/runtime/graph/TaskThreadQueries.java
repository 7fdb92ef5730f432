package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.compatibility.StepId;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.load.QueryLoadMonitor;
import weir.engine.runtime.query.GraphNodeOwner;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.subscription.CheckpointedStreamSubscription;
import weir.engine.runtime.subscription.ConsistentStreamSnapshot;
import weir.engine.runtime.subscription.HistoryReplay;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.subscription.SubscriptionRestorer;

/** The queries of one thread, on one graph in which they share equal steps. That thread uses it, but for what is marked. */
public final class TaskThreadQueries {
    private final OperatorGraph graph = new OperatorGraph(this::weigh);
    private final Map<RunningQuery, QuerySubgraph> subgraphs = new LinkedHashMap<>();

    /** What keeps every query from going on, or the empty text. */
    private volatile String obstacle = "";

    private boolean begun;

    /** Whether a replay may have yet to get to its barrier. */
    private boolean replaying = true;

    /** It takes its place at each live stream, and opens nothing. */
    public TaskThreadQueries(List<RunningQuery> queries, SharedSources shared) {
        for (RunningQuery query : queries) {
            try {
                PlannedQuery planned = query.planned();
                connect(
                        query,
                        planned,
                        nodesFor(
                                query,
                                planned,
                                scan -> inputOf(Scan.of(scan), query.environment(), shared),
                                fresh -> {}));
            } catch (RuntimeException | LinkageError failure) {
                query.fail(FailureMessages.explain(failure, "starting " + query.name()));
            }
        }
    }

    /** One that goes on from a checkpoint, with a node for each step of each query's plan. It opens nothing. */
    public TaskThreadQueries(Map<RunningQuery, SavedQueryGraphState> saved, SubscriptionRestorer subscriptions) {

        var restored = new HashSet<GraphNode>();
        saved.forEach((query, states) -> {
            PlannedQuery planned = query.planned();
            Map<Plan, StepId> ids = StepId.ofSteps(planned.plan());
            states.requireSteps(query.name(), planned.plan().steps(), ids);
            List<GraphNode> own = nodesFor(
                    query,
                    planned,
                    scan -> {
                        Supplier<CheckpointedStreamSubscription> subscription =
                                states.nodeOf(scan, ids).subscription();
                        return subscription == null
                                ? subscriptions.shared().finiteIntake(Scan.of(scan), query.environment())
                                : subscriptions.subscription(subscription.get(), Scan.of(scan), query.environment());
                    },
                    fresh -> {});
            states.restoreInto(own.stream().filter(restored::add).toList(), ids);
            connect(query, planned, own);
        });
    }

    /** The state of each query that is wanted. While tables are read, which may change meanwhile, all starts anew but for the streams. */
    public Map<RunningQuery, SavedQueryGraphState> save(ConsistentStreamSnapshot snapshot) {
        boolean startsAnew = sourceNodes().stream().anyMatch(TaskThreadQueries::isStream)
                && sourceNodes().stream()
                        .anyMatch(
                                source -> !isStream(source) && source.isActive() && source.watermark() != EventTime.END)
                && subgraphs.keySet().stream().noneMatch(RunningQuery::hasGivenRows);
        idle(false);
        var saved = new HashMap<GraphNode, SavedGraphNode>();
        Function<GraphNode, SavedGraphNode> save =
                node -> startsAnew && !isStream(node) ? SavedGraphNode.FRESH : node.save(snapshot);
        var byQuery = new HashMap<RunningQuery, SavedQueryGraphState>();
        subgraphs.forEach((query, subgraph) -> {
            if (query.isWanted()) {
                byQuery.put(
                        query,
                        SavedQueryGraphState.of(
                                subgraph.nodes, subgraph.ids(), node -> saved.computeIfAbsent(node, save)));
            }
        });
        return byQuery;
    }

    private static boolean isStream(GraphNode node) {
        return node instanceof SourceNode source && !source.scan().table();
    }

    /** Any thread may ask. */
    public List<SourceNode> sourceNodes() {
        return graph.sourceNodes();
    }

    /** Any thread may ask. */
    public StallMonitor monitor() {
        return graph.monitor();
    }

    /** By the queries' names. */
    public Map<String, QueryLoadMonitor> loads() {
        var loads = new LinkedHashMap<String, QueryLoadMonitor>();
        subgraphs.forEach((query, subgraph) -> loads.put(query.name(), subgraph.load));
        return loads;
    }

    /** Whether any query still runs. */
    public boolean isAlive() {
        return !subgraphs.isEmpty();
    }

    /** Whether it must read nothing for now, since a plug-in is missing, all its queries are paused, or results cannot be passed on. */
    public boolean isHeld() {
        boolean anyReads = false;
        for (RunningQuery query : subgraphs.keySet()) {
            if (query.holdsIntake()) {
                return true;
            }
            anyReads |= !query.isPaused() && query.isWanted();
        }
        return !obstacle.isEmpty() || !anyReads;
    }

    /** Whether a plug-in that it needs is missing. Any thread may ask. */
    public boolean isSuspended() {
        return !obstacle.isEmpty();
    }

    /** Makes the operators, and opens the sources and then the sinks. */
    public void open(Runnable wake) {
        graph.open(wake);
        swapPlugins();
    }

    /** Changes over to the plug-ins that are now on offer. If one is missing, all the queries are suspended. */
    public void swapPlugins() {
        String found = graph.swapPlugins();
        for (RunningQuery query : subgraphs.keySet()) {
            String ofSink = query.swapPlugins();
            found = found.isEmpty() ? ofSink : found;
        }
        obstacle = found;
        for (QuerySubgraph subgraph : subgraphs.values()) {
            subgraph.obstacle = subgraph.bindings().stream()
                    .map(PluginDependencyTracker::obstacle)
                    .filter(own -> !own.isEmpty())
                    .findFirst()
                    .orElse(obstacle);
        }
        if (!begun && obstacle.isEmpty()) {
            begun = true;
            graph.advance();
        }
    }

    /** Lets each query act on what was asked of it, and retires what no query reads any more. */
    public void settle() {
        if (replaying
                && sourceNodes().stream()
                        .flatMap(source -> source.replay().stream())
                        .noneMatch(HistoryReplay::isBeforeBarrier)) {
            replaying = false;
            sourceNodes().forEach(source -> source.replay().ifPresent(HistoryReplay::passBarrier));
        }
        boolean changed = false;
        for (var each = subgraphs.values().iterator(); each.hasNext(); ) {
            QuerySubgraph subgraph = each.next();
            subgraph.settle(replaying);
            if (!subgraph.query.isRunning()) {
                subgraph.noteLeftovers();
                subgraph.disconnect();
                each.remove();
                changed = true;
            }
        }
        if (changed) {
            retireUnread();
            if (isSuspended()) {
                swapPlugins();
            }
        }
    }

    public List<SourceNode> liveStreams() {
        return sourceNodes().stream()
                .filter(source -> source.isActive() && source.subscription().isPresent())
                .toList();
    }

    public List<SourceNode> liveStreamsOf(RunningQuery query) {
        return Optional.ofNullable(subgraphs.get(query))
                .map(QuerySubgraph::liveStreams)
                .orElse(List.of());
    }

    /** Empty if the query is over. */
    public Optional<QueryPosition> positionOf(RunningQuery query) {
        return Optional.ofNullable(subgraphs.get(query)).map(QuerySubgraph::position);
    }

    /** As {@link QuerySubgraph#passBacklog}. With any other query here, it does nothing. */
    public void passBacklog(RunningQuery query, TaskThreadQueries successor) {
        if (subgraphs.keySet().equals(Set.of(query))) {
            requireNonNull(subgraphs.get(query)).passBacklog(successor.liveStreams());
        }
    }

    /** As {@link QuerySubgraph#retire}. With any other query here, it does nothing. */
    public void retire(List<RunningQuery> queries) {
        if (queries.containsAll(subgraphs.keySet())) {
            // One that was restored may not have made its operators yet, which know what they hold.
            graph.operatorNodes().forEach(OperatorNode::swapPlugins);
            subgraphs.values().forEach(QuerySubgraph::retire);
        }
    }

    /** Whether all that a query has yet to read is live. */
    public boolean canCopy(RunningQuery query) {
        QuerySubgraph subgraph = subgraphs.get(query);
        return subgraph != null
                && subgraph.nodes.stream()
                        .allMatch(node -> !(node instanceof SourceNode source)
                                || (source.scan().table()
                                        ? source.watermark() == EventTime.END
                                        : source.subscription().isPresent()));
    }

    /** Adds a query that goes on from where one with the same plan stands in another graph, which stays as it is. */
    public void addCopy(RunningQuery copy, TaskThreadQueries other, RunningQuery original, SharedSources shared) {
        QuerySubgraph from = requireNonNull(other.subgraphs.get(original));
        List<GraphNode> own =
                nodesFor(copy, copy.planned(), scan -> inputOf(Scan.of(scan), copy.environment(), shared), fresh -> {});
        try (var unsaved = new ConsistentStreamSnapshot()) {
            for (int index = 0; index < own.size(); index++) {
                GraphNode node = from.nodes.get(index);
                own.get(index).restore(node.save(unsaved));
                if (own.get(index) instanceof SourceNode source && node instanceof SourceNode earlier) {
                    source.subscription()
                            .ifPresent(live ->
                                    live.continueFrom(earlier.subscription().orElseThrow()));
                }
            }
        }
        connect(copy, copy.planned(), own);
        // Their state may lie in files that go with the original's steps.
        own.stream().filter(OperatorNode.class::isInstance).forEach(GraphNode::swapPlugins);
    }

    public void retireUnread() {
        graph.retireUnread();
    }

    /** @param lasting whether sinks should commit */
    public void idle(boolean lasting) {
        subgraphs.keySet().forEach(query -> query.idle(lasting));
    }

    /** The queries whose sinks have something to do. */
    public List<RunningQuery> deliveries() {
        var due = new ArrayList<RunningQuery>();
        for (RunningQuery query : subgraphs.keySet()) {
            if (query.hasDelivery()) {
                due.add(query);
            }
        }
        return due;
    }

    public void weigh() {
        subgraphs.values().forEach(QuerySubgraph::weigh);
    }

    /** One query stands for all that share a node, since there may be thousands. Each has its own steps weighed too. */
    private void weigh(GraphNode node) {
        for (GraphNodeOwner query : node.queries()) {
            QuerySubgraph subgraph = query instanceof RunningQuery running ? subgraphs.get(running) : null;
            if (subgraph != null && query.isRunning()) {
                subgraph.weigh();
                if (query.isRunning()) {
                    return;
                }
            }
        }
    }

    /**
     * Has a query go on by another plan of the same select.
     *
     * @throws RunException if its state cannot go along. Nothing has changed then
     */
    public void replan(RunningQuery query, PlannedQuery next) {
        QuerySubgraph old = subgraphs.get(query);
        if (old == null) {
            return;
        }
        if (isSuspended()) {
            throw new RunException("it is suspended");
        }
        var transfer = new ReplannedStateTransfer(query.planned(), next, old.nodes, graph.operatorNodes());
        List<SourceNode> known = List.copyOf(sourceNodes());
        List<GraphNode> own;
        try {
            own = nodesFor(query, next, scan -> furtherTable(Scan.of(scan), query.environment()), transfer::prepare);
        } catch (RuntimeException refusal) {
            retireUnread();
            sourceNodes().retainAll(known);
            throw refusal;
        }
        old.disconnect();
        connect(query, next, own);
        retireUnread();
        transfer.warn();
        sourceNodes().stream().filter(sourceNode -> !known.contains(sourceNode)).forEach(SourceNode::readWhole);
        graph.advance();
    }

    private static SourceIntake furtherTable(Scan table, RuntimeEnvironment environment) {
        if (table.isRefreshed()) {
            throw new RunException("it would have to begin to follow the table " + table.name());
        }
        return SourceIntake.of(table, environment);
    }

    private static SourceIntake inputOf(Scan scan, RuntimeEnvironment environment, SharedSources shared) {
        return scan.finite() ? shared.finiteIntake(scan, environment) : shared.subscription(scan, environment);
    }

    private List<GraphNode> nodesFor(
            RunningQuery query,
            PlannedQuery planned,
            Function<Plan, SourceIntake> inputOf,
            Consumer<OperatorNode> prepare) {
        return List.copyOf(graph.nodesFor(planned.plan().steps(), query.environment(), inputOf, prepare)
                .values());
    }

    private void connect(RunningQuery query, PlannedQuery planned, List<GraphNode> own) {
        var subgraph = new QuerySubgraph(query, planned, own, graph.monitor());
        subgraph.connect(planned);
        graph.connect(own, query.environment(), query);
        subgraphs.put(query, subgraph);
    }
}
