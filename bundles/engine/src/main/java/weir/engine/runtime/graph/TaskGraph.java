package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.intake.OrderedInput;
import weir.engine.runtime.query.NodeConsumer;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.StoredBytes;
import weir.engine.runtime.subscription.ConsistentSnapshot;

/** The nodes of one task on a cluster. Whatever fails in them is thrown, since the cluster restarts or ends the job as a whole. */
public final class TaskGraph {
    private final Map<Plan, GraphNode> nodes = new LinkedHashMap<>();
    private final List<OperatorNode> steps = new ArrayList<>();
    private final List<SourceNode> sourceNodes = new ArrayList<>();
    private final QueryEnvironment environment;
    private final TaskConsumer consumer;

    /**
     * @param own its steps, each after those of its inputs that are among them
     * @param comesFromOutside tells the steps whose rows it is given
     */
    public TaskGraph(String query, List<Plan> own, Predicate<Plan> comesFromOutside, QueryEnvironment environment) {
        this.environment = environment;
        consumer = new TaskConsumer(query, own);
        var monitor = new StallMonitor();
        for (Plan plan : own) {
            GraphNode node;
            if (comesFromOutside.test(plan)) {
                node = new ExchangeInputNode(plan, environment);
            } else if (plan.is(Scan.KIND)) {
                var sourceNode =
                        new SourceNode(plan, environment, OrderedInput.of(Scan.of(plan), environment), monitor);
                sourceNodes.add(sourceNode);
                node = sourceNode;
            } else {
                node = connect(new OperatorNode(
                        plan,
                        environment,
                        plan.inputs().stream().map(this::node).toList(),
                        monitor,
                        heavy -> weigh()));
            }
            node.queries().add(consumer);
            nodes.put(plan, node);
        }
    }

    private OperatorNode connect(OperatorNode step) {
        step.connect();
        steps.add(step);
        sourceNodes.stream()
                .filter(sourceNode -> sourceNode.leadsTo(step))
                .forEach(sourceNode -> sourceNode.downstream().add(step));
        return step;
    }

    public GraphNode node(Plan step) {
        return requireNonNull(nodes.get(step));
    }

    public List<SourceNode> sourceNodes() {
        return sourceNodes;
    }

    /** Makes the operators, and opens the sources. */
    public void open(Runnable wake) {
        steps.forEach(OperatorNode::refit);
        sourceNodes.forEach(sourceNode -> sourceNode.open(wake));
        sourceNodes.forEach(SourceNode::noteShedders);
        nodes.values().stream()
                .map(node -> node.fitting().obstacle())
                .filter(obstacle -> !obstacle.isEmpty())
                .forEach(obstacle -> consumer.fail(new RunException(obstacle)));
        check();
    }

    /** Gives it rows, losses or a watermark of a step that runs elsewhere. */
    public void give(Plan step, Consumer<ExchangeInputNode> news) {
        try {
            news.accept((ExchangeInputNode) node(step));
        } catch (CancellationException afterFailure) {
            check();
            throw afterFailure;
        }
        check();
    }

    /** Tells each step its inputs' watermark. */
    public void advance() {
        steps.forEach(OperatorNode::advance);
        check();
    }

    /** Reads one piece of the stream that is furthest behind, among those that have any. */
    public boolean read() {
        for (SourceNode sourceNode : sourceNodes.stream()
                .sorted(Comparator.comparingLong(SourceNode::watermark))
                .toList()) {
            if (sourceNode.watermark() != EventTime.END) {
                boolean hasNews = sourceNode.fill();
                if (hasNews) {
                    sourceNodes.forEach(SourceNode::doubtCaughtUp);
                }
                sourceNode.flow();
                check();
                if (hasNews) {
                    return true;
                }
            }
        }
        return false;
    }

    public long footprint() {
        return nodes.values().stream().mapToLong(GraphNode::footprint).sum();
    }

    public void save(StateWriter out) {
        var snapshot = new ConsistentSnapshot();
        for (GraphNode node : nodes.values()) {
            SavedNode saved = node.save(snapshot);
            SavedOperatorState state = saved.state();
            out.writeLong(saved.told());
            out.writeLong(saved.watermark());
            out.writeInt(state == null ? 0 : state.version());
            ChecksummedSections.writeOptional(
                    out, state == null ? null : state.bytes().array());
        }
        check();
    }

    /** It is called before it is opened. */
    public void restore(StateReader in) {
        for (GraphNode node : nodes.values()) {
            long told = in.readLong();
            long watermark = in.readLong();
            int version = in.readInt();
            byte[] state = ChecksummedSections.readOptional(in);
            node.restore(new SavedNode(
                    told,
                    watermark,
                    state == null ? null : new SavedOperatorState(new StoredBytes(state), version),
                    null));
        }
    }

    public void close() {
        nodes.values().forEach(GraphNode::release);
    }

    private void weigh() {
        if (footprint() > environment.settings().size(EngineSettings.MAX_STATE)) {
            consumer.fail(new RunException("the state of one shard of " + consumer.name + " has passed max_state ("
                    + environment.settings().text(EngineSettings.MAX_STATE)
                    + "); use more shards, a smaller window or fewer keys"));
        }
    }

    private void check() {
        if (consumer.failure != null) {
            throw consumer.failure;
        }
    }

    private static final class TaskConsumer implements NodeConsumer {
        final String name;
        final List<Plan> steps;
        final boolean live;

        @Nullable
        RunException failure;

        TaskConsumer(String name, List<Plan> steps) {
            this.name = name;
            this.steps = steps;
            live = steps.stream().flatMap(step -> Scan.under(step).stream()).anyMatch(scan -> !scan.finite());
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Plan plan() {
            return steps.get(steps.size() - 1);
        }

        @Override
        public boolean isRunning() {
            return failure == null;
        }

        @Override
        public boolean isWanted() {
            return failure == null;
        }

        @Override
        public boolean isLive() {
            return live;
        }

        /** The warnings count them, and reach the submitter. */
        @Override
        public void countFailedRow(String why, String row) {}

        @Override
        public void fail(RunException cause) {
            failure = failure == null ? cause : failure;
        }
    }
}
