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
import weir.engine.runtime.intake.OrderedInput;
import weir.engine.runtime.intake.IntakeOptions;
import weir.engine.runtime.source.SourceDefinition;
import weir.engine.runtime.load.QueryLoad;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.SharedStepKey;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.planner.plugins.FailureMessages;
import weir.engine.planner.plugins.PluginBinding;
import weir.engine.runtime.query.NodeConsumer;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.subscription.ConsistentSnapshot;
import weir.engine.runtime.subscription.SubscriptionRestorer;
import weir.engine.runtime.subscription.SavedSubscription;
import weir.engine.runtime.subscription.SharedSources;
import weir.engine.runtime.subscription.StreamSubscription;

/** The nodes of some queries, with equal steps shared. One thread uses it, but for what is marked. */
public final class OperatorGraph {
    private final SharedSources shared;
    private final StallMonitor pulse = new StallMonitor();

    /** Each after its inputs. */
    private final Map<SharedStepKey, GraphNode> nodes = new LinkedHashMap<>();

    private final Map<RunningQuery, QuerySubgraph> branches = new LinkedHashMap<>();
    private final List<SourceNode> springs = new CopyOnWriteArrayList<>();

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
    public OperatorGraph(Map<RunningQuery, List<SavedNode>> saved, SharedSources shared, SubscriptionRestorer taps) {
        this.shared = shared;
        var restored = new HashSet<GraphNode>();
        saved.forEach((query, states) -> {
            PlannedQuery planned = query.planned();
            List<Plan> steps = planned.plan().steps();
            List<GraphNode> own = nodesFor(planned, fresh -> {}, plan -> {
                Supplier<SavedSubscription> tap = states.get(steps.indexOf(plan)).tap();
                return tap == null
                        ? OrderedInput.of(Scan.of(plan), planned.environment())
                        : taps.tap(tap.get(), Scan.of(plan), planned.environment());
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
    public Map<RunningQuery, List<SavedNode>> save(ConsistentSnapshot cut) {
        boolean startsAnew = springs.stream().anyMatch(spring -> !spring.scan().table())
                && springs.stream()
                        .anyMatch(
                                table -> table.scan().table() && table.isActive() && table.watermark() != EventTime.END)
                && branches.keySet().stream().noneMatch(RunningQuery::hasGivenRows);
        idle(false);
        var saved = new HashMap<GraphNode, SavedNode>();
        var byQuery = new HashMap<RunningQuery, List<SavedNode>>();
        branches.forEach((query, branch) -> {
            if (query.isWanted()) {
                byQuery.put(
                        query,
                        branch.nodes.stream()
                                .map(node -> saved.computeIfAbsent(
                                        node,
                                        first -> startsAnew
                                                        && !(node instanceof SourceNode spring
                                                                && !spring.scan()
                                                                        .table())
                                                ? SavedNode.FRESH
                                                : node.save(cut)))
                                .toList());
            }
        });
        return byQuery;
    }

    /** Any thread may ask. */
    public List<SourceNode> springs() {
        return springs;
    }

    /** Any thread may ask. */
    public StallMonitor pulse() {
        return pulse;
    }

    /** By the queries' names. */
    public Map<String, QueryLoad> standings() {
        var standings = new LinkedHashMap<String, QueryLoad>();
        branches.forEach((query, branch) -> standings.put(query.name(), branch.standing));
        return standings;
    }

    /** Whether any query still runs. */
    public boolean isAlive() {
        return !branches.isEmpty();
    }

    /** Whether it must read nothing for now, since a plug-in is missing, all its queries are paused, or results cannot be passed on. */
    public boolean isHeld() {
        boolean anyReads = false;
        for (RunningQuery query : branches.keySet()) {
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
        for (SourceNode spring : springs) {
            spring.retireIfUnread();
            if (spring.isActive()) {
                spring.open(wake);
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
                        && !(node instanceof SourceNode spring && spring.tap().isPresent());
                found = found.isEmpty() && holdsUp ? node.fitting().obstacle() : found;
            }
        }
        for (RunningQuery query : branches.keySet()) {
            String ofSink = query.refit();
            found = found.isEmpty() ? ofSink : found;
        }
        obstacle = found;
        for (QuerySubgraph branch : branches.values()) {
            branch.obstacle = branch.fittings().stream()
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
        for (var each = branches.values().iterator(); each.hasNext(); ) {
            QuerySubgraph branch = each.next();
            branch.settle();
            if (!branch.query.isRunning()) {
                branch.noteLeftovers();
                branch.disconnect();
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
        QuerySubgraph branch = branches.get(query);
        if (branch == null || branches.size() > 1) {
            return List.of();
        }
        // One that was restored may not have made its operators yet, which know what they hold.
        steps().forEach(OperatorNode::refit);
        return branch.retire(successor);
    }

    public void retireUnread() {
        nodes.values().forEach(GraphNode::retireIfUnread);
        steps().stream().filter(step -> !step.isActive()).forEach(OperatorNode::disconnect);
        nodes.values().removeIf(node -> !node.isActive());
        springs.forEach(spring -> spring.downstream().removeIf(step -> !step.isActive()));
        springs.forEach(SourceNode::noteShedders);
    }

    /** @param lasting whether sinks should commit */
    public void idle(boolean lasting) {
        branches.keySet().forEach(query -> query.idle(lasting));
    }

    /** The queries whose sinks have something to do. */
    public List<RunningQuery> deliveries() {
        var due = new ArrayList<RunningQuery>();
        for (RunningQuery query : branches.keySet()) {
            if (query.hasDelivery()) {
                due.add(query);
            }
        }
        return due;
    }

    public void weigh() {
        branches.values().forEach(QuerySubgraph::weigh);
    }

    /** One query stands for all that share a node, since there may be thousands. Each has its own steps weighed too. */
    private void weigh(GraphNode node) {
        for (NodeConsumer query : node.queries()) {
            QuerySubgraph branch = query instanceof RunningQuery running ? branches.get(running) : null;
            if (branch != null && query.isRunning()) {
                branch.weigh();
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
        QuerySubgraph old = branches.get(query);
        if (old == null) {
            return;
        }
        if (isSuspended()) {
            throw new RunException("it is suspended");
        }
        var handover = new StateTransfer(query.planned(), next, old.nodes, steps());
        List<SourceNode> known = List.copyOf(springs);
        List<GraphNode> own;
        try {
            own = nodesFor(next, handover::prepare, plan -> furtherTable(Scan.of(plan), next.environment()));
        } catch (RuntimeException refusal) {
            retireUnread();
            springs.retainAll(known);
            throw refusal;
        }
        old.disconnect();
        connect(query, next, own);
        retireUnread();
        handover.warn();
        springs.stream().filter(spring -> !known.contains(spring)).forEach(SourceNode::readWhole);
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
                            .filter(tap -> tap.serves(scan, planned.environment()))
                            .findFirst()
                            .orElseGet(() -> shared.tap(scan, planned.environment()));
        });
    }

    private List<GraphNode> nodesFor(PlannedQuery planned, Consumer<OperatorNode> prepare, Function<Plan, OrderedInput> feedOf) {
        QueryEnvironment environment = planned.environment();
        Map<String, String> settings = environment.settings().toMap();
        var own = new LinkedHashMap<Plan, GraphNode>();
        for (Plan plan : planned.plan().steps()) {
            GraphNode node = nodes.get(new SharedStepKey(plan, settings));
            if (node == null && plan.is(Scan.KIND)) {
                var spring = new SourceNode(plan, environment, feedOf.apply(plan), pulse);
                springs.add(spring);
                nodes.put(new SharedStepKey(plan, settings), spring);
                node = spring;
            } else if (node == null) {
                var step = new OperatorNode(
                        plan,
                        environment,
                        plan.inputs().stream()
                                .map(input -> requireNonNull(own.get(input)))
                                .toList(),
                        pulse,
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
            if (nodes.putIfAbsent(new SharedStepKey(node.plan(), settings), node) == null && node instanceof OperatorNode step) {
                step.connect();
                springs.stream()
                        .filter(spring -> spring.leadsTo(step))
                        .forEach(spring -> spring.downstream().add(step));
            }
        }
        var branch = new QuerySubgraph(query, planned, own, pulse);
        branch.connect(planned);
        branches.put(query, branch);
        if (own.stream().anyMatch(node -> node.plan().is(SheddingSteps.CHOOSE))) {
            springs.forEach(SourceNode::noteShedders);
        }
    }
}
