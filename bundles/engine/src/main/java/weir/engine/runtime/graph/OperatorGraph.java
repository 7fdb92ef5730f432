package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.SharedStepKey;
import weir.engine.planner.plugins.FailureMessages;
import weir.engine.planner.plugins.PluginBinding;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.intake.IntakeOptions;
import weir.engine.runtime.intake.OrderedInput;
import weir.engine.runtime.load.QueryLoad;
import weir.engine.runtime.query.NodeConsumer;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.source.SourceDefinition;
import weir.engine.runtime.subscription.ConsistentSnapshot;
import weir.engine.runtime.subscription.SavedSubscription;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.subscription.StreamSubscription;
import weir.engine.runtime.subscription.SubscriptionRestorer;

/** The nodes of some queries, with equal steps shared. One thread uses it, but for what is marked. */
public final class OperatorGraph {
    private final SharedSources shared;
    private final StallMonitor monitor = new StallMonitor();

    /** Each after its inputs. */
    private final Map<SharedStepKey, GraphNode> nodes = new LinkedHashMap<>();

    private final Map<RunningQuery, QuerySubgraph> subgraphs = new LinkedHashMap<>();
    private final List<SourceNode> sourceNodes = new CopyOnWriteArrayList<>();

    /** What keeps every query from going on, or the empty text. */
    private volatile String obstacle = "";

    private boolean begun;

    /**
     * It takes its place at each live stream, and opens nothing.
     *
     * @param inherited the places that a query which it replaces had
     */
    public OperatorGraph(List<RunningQuery> queries, SharedSources shared, List<StreamSubscription> inherited) {
        this.shared = shared;
        for (RunningQuery query : queries) {
            try {
                connect(query, query.planned(), nodesFor(query.planned(), inherited));
            } catch (RuntimeException | LinkageError failure) {
                query.fail(FailureMessages.explain(failure, "starting " + query.name()));
            }
        }
    }

    /** One that goes on from a checkpoint, with a node for each step of each query's plan. It opens nothing. */
    public OperatorGraph(
            Map<RunningQuery, List<SavedNode>> saved, SharedSources shared, SubscriptionRestorer subscriptions) {
        this.shared = shared;
        var restored = new HashSet<GraphNode>();
        saved.forEach((query, states) -> {
            PlannedQuery planned = query.planned();
            List<Plan> steps = planned.plan().steps();
            List<GraphNode> own = nodesFor(planned, fresh -> {}, plan -> {
                Supplier<SavedSubscription> savedSubscription =
                        states.get(steps.indexOf(plan)).subscription();
                return savedSubscription == null
                        ? OrderedInput.of(Scan.of(plan), planned.environment())
                        : subscriptions.subscription(savedSubscription.get(), Scan.of(plan), planned.environment());
            });
            for (int index = 0; index < own.size(); index++) {
                if (restored.add(own.get(index))) {
                    own.get(index).restore(states.get(index));
                }
            }
            connect(query, planned, own);
        });
    }

    /** The nodes behind each query that is wanted. While tables are read, which may change meanwhile, all starts anew but for the streams. */
    public Map<RunningQuery, List<SavedNode>> save(ConsistentSnapshot snapshot) {
        boolean startsAnew =
                sourceNodes.stream().anyMatch(sourceNode -> !sourceNode.scan().table())
                        && sourceNodes.stream()
                                .anyMatch(table ->
                                        table.scan().table() && table.isActive() && table.watermark() != EventTime.END)
                        && subgraphs.keySet().stream().noneMatch(RunningQuery::hasGivenRows);
        idle(false);
        var saved = new HashMap<GraphNode, SavedNode>();
        var byQuery = new HashMap<RunningQuery, List<SavedNode>>();
        subgraphs.forEach((query, subgraph) -> {
            if (query.isWanted()) {
                byQuery.put(
                        query,
                        subgraph.nodes.stream()
                                .map(node -> saved.computeIfAbsent(
                                        node,
                                        first -> startsAnew
                                                        && !(node instanceof SourceNode sourceNode
                                                                && !sourceNode
                                                                        .scan()
                                                                        .table())
                                                ? SavedNode.FRESH
                                                : node.save(snapshot)))
                                .toList());
            }
        });
        return byQuery;
    }

    /** Any thread may ask. */
    public List<SourceNode> sourceNodes() {
        return sourceNodes;
    }

    /** Any thread may ask. */
    public StallMonitor monitor() {
        return monitor;
    }

    /** By the queries' names. */
    public Map<String, QueryLoad> loads() {
        var loads = new LinkedHashMap<String, QueryLoad>();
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
        steps().forEach(OperatorNode::refit);
        for (SourceNode sourceNode : sourceNodes) {
            sourceNode.retireIfUnread();
            if (sourceNode.isActive()) {
                sourceNode.open(wake);
            }
        }
        refit();
    }

    /**
     * Changes over to the plug-ins that are now on offer. A live stream that lacks one merely gives nothing, and any other lack holds
     * up the whole graph.
     */
    public void refit() {
        String found = "";
        for (GraphNode node : nodes.values()) {
            if (node.isActive()) {
                node.refit();
                boolean holdsUp = node.isActive()
                        && !(node instanceof SourceNode sourceNode
                                && sourceNode.subscription().isPresent());
                found = found.isEmpty() && holdsUp ? node.fitting().obstacle() : found;
            }
        }
        for (RunningQuery query : subgraphs.keySet()) {
            String ofSink = query.refit();
            found = found.isEmpty() ? ofSink : found;
        }
        obstacle = found;
        for (QuerySubgraph subgraph : subgraphs.values()) {
            subgraph.obstacle = subgraph.fittings().stream()
                    .map(PluginBinding::obstacle)
                    .filter(own -> !own.isEmpty())
                    .findFirst()
                    .orElse(obstacle);
        }
        if (!begun && obstacle.isEmpty()) {
            begun = true;
            steps().forEach(OperatorNode::advance);
        }
    }

    /** Lets each query act on what was asked of it, and retires what no query reads any more. */
    public void settle() {
        boolean changed = false;
        for (var each = subgraphs.values().iterator(); each.hasNext(); ) {
            QuerySubgraph subgraph = each.next();
            subgraph.settle();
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
                refit();
            }
        }
    }

    /** As {@link QuerySubgraph#retire}. With any other query here, it does nothing. */
    public List<StreamSubscription> retire(RunningQuery query, PlannedQuery successor) {
        QuerySubgraph subgraph = subgraphs.get(query);
        if (subgraph == null || subgraphs.size() > 1) {
            return List.of();
        }
        // One that was restored may not have made its operators yet, which know what they hold.
        steps().forEach(OperatorNode::refit);
        return subgraph.retire(successor);
    }

    public void retireUnread() {
        nodes.values().forEach(GraphNode::retireIfUnread);
        steps().stream().filter(step -> !step.isActive()).forEach(OperatorNode::disconnect);
        nodes.values().removeIf(node -> !node.isActive());
        sourceNodes.forEach(sourceNode -> sourceNode.downstream().removeIf(step -> !step.isActive()));
        sourceNodes.forEach(SourceNode::noteShedders);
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
        for (NodeConsumer query : node.queries()) {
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
        var transfer = new StateTransfer(query.planned(), next, old.nodes, steps());
        List<SourceNode> known = List.copyOf(sourceNodes);
        List<GraphNode> own;
        try {
            own = nodesFor(next, transfer::prepare, plan -> furtherTable(Scan.of(plan), next.environment()));
        } catch (RuntimeException refusal) {
            retireUnread();
            sourceNodes.retainAll(known);
            throw refusal;
        }
        old.disconnect();
        connect(query, next, own);
        retireUnread();
        transfer.warn();
        sourceNodes.stream().filter(sourceNode -> !known.contains(sourceNode)).forEach(SourceNode::readWhole);
        steps().forEach(OperatorNode::advance);
    }

    private static OrderedInput furtherTable(Scan table, QueryEnvironment environment) {
        if (IntakeOptions.refreshOf(SourceDefinition.of(table).options()).isPresent()) {
            throw new RunException("it would have to begin to follow the table " + table.name());
        }
        return OrderedInput.of(table, environment);
    }

    List<OperatorNode> steps() {
        return nodes.values().stream()
                .filter(OperatorNode.class::isInstance)
                .map(OperatorNode.class::cast)
                .toList();
    }

    /** The nodes that it has for a plan, and new ones that are not yet connected. */
    private List<GraphNode> nodesFor(PlannedQuery planned, List<StreamSubscription> inherited) {
        return nodesFor(planned, fresh -> {}, plan -> {
            Scan scan = Scan.of(plan);
            return scan.finite()
                    ? OrderedInput.of(scan, planned.environment())
                    : inherited.stream()
                            .filter(subscription -> subscription.serves(scan, planned.environment()))
                            .findFirst()
                            .orElseGet(() -> shared.subscription(scan, planned.environment()));
        });
    }

    private List<GraphNode> nodesFor(
            PlannedQuery planned, Consumer<OperatorNode> prepare, Function<Plan, OrderedInput> feedOf) {
        QueryEnvironment environment = planned.environment();
        Map<String, String> settings = environment.settings().toMap();
        var own = new LinkedHashMap<Plan, GraphNode>();
        for (Plan plan : planned.plan().steps()) {
            GraphNode node = nodes.get(new SharedStepKey(plan, settings));
            if (node == null && plan.is(Scan.KIND)) {
                var sourceNode = new SourceNode(plan, environment, feedOf.apply(plan), monitor);
                sourceNodes.add(sourceNode);
                nodes.put(new SharedStepKey(plan, settings), sourceNode);
                node = sourceNode;
            } else if (node == null) {
                var step = new OperatorNode(
                        plan,
                        environment,
                        plan.inputs().stream()
                                .map(input -> requireNonNull(own.get(input)))
                                .toList(),
                        monitor,
                        this::weigh);
                prepare.accept(step);
                node = step;
            }
            own.put(plan, node);
        }
        return List.copyOf(own.values());
    }

    private void connect(RunningQuery query, PlannedQuery planned, List<GraphNode> own) {
        Map<String, String> settings = planned.environment().settings().toMap();
        for (GraphNode node : own) {
            if (nodes.putIfAbsent(new SharedStepKey(node.plan(), settings), node) == null
                    && node instanceof OperatorNode step) {
                step.connect();
                sourceNodes.stream()
                        .filter(sourceNode -> sourceNode.leadsTo(step))
                        .forEach(sourceNode -> sourceNode.downstream().add(step));
            }
        }
        var subgraph = new QuerySubgraph(query, planned, own, monitor);
        subgraph.connect(planned);
        subgraphs.put(query, subgraph);
        if (own.stream().anyMatch(node -> node.plan().is(SheddingSteps.CHOOSE))) {
            sourceNodes.forEach(SourceNode::noteShedders);
        }
    }
}
