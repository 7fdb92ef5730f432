package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.plan.Plan;
import weir.engine.planner.plan.StepSharingKey;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.query.GraphNodeOwner;

/** Connected nodes, one for each distinct step: those of the queries on one thread, or of one task on a cluster. One thread uses it, but for what is marked. */
public final class OperatorGraph {
    private final StallMonitor monitor = new StallMonitor();
    private final Consumer<GraphNode> weigh;

    /** Each after its inputs. */
    private final Map<StepSharingKey, GraphNode> nodes = new LinkedHashMap<>();

    private final List<SourceNode> sourceNodes = new CopyOnWriteArrayList<>();
    private final List<OperatorNode> operatorNodes = new ArrayList<>();

    /** @param weigh is called now and then with a node that takes rows, and fails its consumers if their state is too large */
    public OperatorGraph(Consumer<GraphNode> weigh) {
        this.weigh = weigh;
    }

    /**
     * Adds a part of a plan. It opens nothing.
     *
     * @param steps each after its inputs, which are among them unless it is remote
     * @param isRemote tells the steps that run elsewhere, each of which gets an {@link ExchangeInputNode}
     */
    public Map<Plan, GraphNode> add(
            List<Plan> steps, Predicate<Plan> isRemote, RuntimeEnvironment environment, GraphNodeOwner consumer) {
        steps.stream()
                .filter(isRemote)
                .forEach(step ->
                        nodes.put(StepSharingKey.of(step, environment), new ExchangeInputNode(step, environment)));
        Map<Plan, GraphNode> own =
                nodesFor(steps, environment, scan -> SourceIntake.of(Scan.of(scan), environment), fresh -> {});
        connect(own.values(), environment, consumer);
        return own;
    }

    /**
     * The nodes that it has for some steps, and new ones that are not yet connected.
     *
     * @param prepare is given each new operator's node
     */
    Map<Plan, GraphNode> nodesFor(
            List<Plan> steps,
            RuntimeEnvironment environment,
            Function<Plan, SourceIntake> inputOf,
            Consumer<OperatorNode> prepare) {
        Map<String, String> settings = environment.settings().toMap();
        var own = new LinkedHashMap<Plan, GraphNode>();
        for (Plan plan : steps) {
            GraphNode node = nodes.get(new StepSharingKey(plan, settings));
            if (node == null && plan.is(Scan.KIND)) {
                var source = new SourceNode(plan, environment, inputOf.apply(plan), monitor, sourceNodes);
                sourceNodes.add(source);
                nodes.put(new StepSharingKey(plan, settings), source);
                node = source;
            } else if (node == null) {
                List<GraphNode> inputs = plan.inputs().stream()
                        .map(input -> requireNonNull(own.get(input)))
                        .toList();
                var fresh = new OperatorNode(plan, environment, inputs, monitor, weigh);
                prepare.accept(fresh);
                node = fresh;
            }
            own.put(plan, node);
        }
        return own;
    }

    /** Connects those of the nodes that are new, and has all of them work for a consumer. */
    void connect(Collection<GraphNode> own, RuntimeEnvironment environment, GraphNodeOwner consumer) {
        Map<String, String> settings = environment.settings().toMap();
        for (GraphNode node : own) {
            node.queries().add(consumer);
            if (nodes.putIfAbsent(new StepSharingKey(node.plan(), settings), node) == null
                    && node instanceof OperatorNode step) {
                step.connect();
                operatorNodes.add(step);
                sourceNodes.stream()
                        .filter(source -> source.leadsTo(step))
                        .forEach(source -> source.downstream().add(step));
            }
        }
        if (own.stream().anyMatch(node -> node.plan().is(SheddingSteps.CHOOSE) || !node.isAlwaysAwaited())) {
            sourceNodes.forEach(SourceNode::noteDownstream);
        }
    }

    /** Any thread may ask. */
    public List<SourceNode> sourceNodes() {
        return sourceNodes;
    }

    List<OperatorNode> operatorNodes() {
        return operatorNodes;
    }

    /** Any thread may ask. */
    StallMonitor monitor() {
        return monitor;
    }

    /** Makes the operators, and opens the sources that are still read. */
    public void open(Runnable wake) {
        operatorNodes.forEach(OperatorNode::swapPlugins);
        for (SourceNode source : sourceNodes) {
            source.retireIfUnread();
            if (source.isActive()) {
                source.open(wake);
            }
        }
    }

    /**
     * Changes over to the plug-ins that are now on offer. A live stream that lacks one merely gives nothing.
     *
     * @return the first other lack, which holds up the whole graph, or else the empty text
     */
    public String swapPlugins() {
        String found = "";
        for (GraphNode node : nodes.values()) {
            if (node.isActive()) {
                node.swapPlugins();
                boolean holdsUp = node.isActive()
                        && !(node instanceof SourceNode source
                                && source.subscription().isPresent());
                found = found.isEmpty() && holdsUp ? node.binding().obstacle() : found;
            }
        }
        return found;
    }

    /** Tells each operator its inputs' watermark. */
    public void advance() {
        operatorNodes.forEach(OperatorNode::advance);
    }

    /** Releases and removes the nodes that no running consumer reads. A source stays listed, for its counts. */
    void retireUnread() {
        nodes.values().forEach(GraphNode::retireIfUnread);
        operatorNodes.stream().filter(step -> !step.isActive()).forEach(OperatorNode::disconnect);
        operatorNodes.removeIf(step -> !step.isActive());
        nodes.values().removeIf(node -> !node.isActive());
        sourceNodes.forEach(source -> source.downstream().removeIf(step -> !step.isActive()));
        sourceNodes.forEach(SourceNode::noteDownstream);
    }

    /** An estimate of the heap that all its state holds, in bytes. */
    public long footprint() {
        return nodes.values().stream().mapToLong(GraphNode::footprint).sum();
    }

    public void close() {
        nodes.values().forEach(GraphNode::release);
    }
}
