package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.revision.RevisionStep;
import weir.engine.runtime.compatibility.StepId;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.QueuedSourceIntake;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.query.FailureKeepingNodeOwner;
import weir.engine.runtime.store.ChecksummedSections;

/** The nested plan of a {@link RevisionStep}, run by the operator that feeds it. All its state is in the heap, and is saved in one piece. */
public final class NestedGraph {
    private static final Comparator<SourceNode> TURN =
            Comparator.comparing((SourceNode source) -> !source.scan().table()).thenComparingLong(SourceNode::turn);

    private final OperatorGraph graph = new OperatorGraph(this::weigh);
    private final Map<Plan, StepId> ids;
    private final List<GraphNode> nodes;
    private final GraphNode last;
    private final Map<Integer, QueuedSourceIntake> intakes = new HashMap<>();
    private final Map<Integer, SourceNode> sources = new HashMap<>();
    private final FailureKeepingNodeOwner owner;
    private final long maxState;

    /**
     * @param ids those of the plan's steps
     * @param saved what {@link #save} gave, or null to start empty
     * @throws RunException if a plug-in is missing
     */
    public NestedGraph(
            Plan plan,
            Map<Plan, StepId> ids,
            RuntimeEnvironment environment,
            String name,
            byte @Nullable [] saved,
            Output out) {
        this.ids = ids;
        owner = new FailureKeepingNodeOwner(name, plan.steps());
        maxState = EngineSettings.maxState(environment.settings(), owner.isLive());
        nodes = List.copyOf(
                graph.nodesFor(plan.steps(), environment, scan -> intakeOf(Scan.of(scan), environment), fresh -> {})
                        .values());
        last = nodes.get(nodes.size() - 1);
        for (SourceNode source : graph.sourceNodes()) {
            sources.put(RevisionStep.inputOf(source.scan()), source);
        }
        if (saved != null) {
            SavedQueryGraphState.read(ChecksummedSections.reader(saved)).restoreInto(nodes, ids);
        }
        graph.sourceNodes().stream()
                .filter(source -> owner.isLive() && source.scan().table())
                .forEach(SourceNode::keepRows);
        graph.connect(nodes, environment, owner);
        last.addReader(out);
        graph.operatorNodes().forEach(OperatorNode::swapPlugins);
        owner.throwIfFailed();
        graph.operatorNodes().stream()
                .map(node -> node.binding().obstacle())
                .filter(obstacle -> !obstacle.isEmpty())
                .findFirst()
                .ifPresent(obstacle -> {
                    throw new RunException(obstacle);
                });
    }

    private SourceIntake intakeOf(Scan scan, RuntimeEnvironment environment) {
        var intake = new QueuedSourceIntake(scan, environment);
        intakes.put(RevisionStep.inputOf(scan), intake);
        return intake;
    }

    /** Has an input give a batch at the next {@link #run}. */
    public void offer(int input, IntakeBatch batch) {
        requireNonNull(intakes.get(input)).add(batch);
    }

    /** Works through all that was offered, tables first, and streams in step by their watermarks. */
    public void run() {
        graph.advance();
        var waiting = new ArrayList<>(graph.sourceNodes());
        for (boolean flowed = true; flowed; ) {
            waiting.removeIf(source -> !source.isActive() || source.watermark() == EventTime.END);
            waiting.sort(TURN);
            flowed = false;
            for (int turn = 0; turn < waiting.size() && !flowed; turn++) {
                flowed = waiting.get(turn).fill();
                waiting.get(turn).flow();
            }
            owner.throwIfFailed();
        }
    }

    /** As {@link Operator#refresh}. */
    public Runnable refresh(int input, Batch rows, Map<String, Span> underWay) {
        SourceNode table = requireNonNull(sources.get(input));
        List<Runnable> changes = TableRefreshCoordinator.prepare(table, rows, underWay);
        return () -> {
            changes.forEach(Runnable::run);
            table.replaceKeptRows(rows);
            owner.throwIfFailed();
        };
    }

    /** That of its result. */
    public long watermark() {
        return last.watermark();
    }

    public long inputWatermark(int input) {
        return requireNonNull(sources.get(input)).watermark();
    }

    /** It must have run since the last offer. */
    public byte[] save() {
        byte[] saved = ChecksummedSections.bytesOf(SavedQueryGraphState.of(nodes, ids)::write);
        owner.throwIfFailed();
        return saved;
    }

    public long footprint() {
        return graph.footprint();
    }

    private void weigh(GraphNode node) {
        if (node.footprint() > maxState) {
            owner.fail(new RunException(
                    "putting the results of " + owner.name() + " right takes more than max_state (" + (maxState >> 20)
                            + " MB), in " + node.title() + "; use a shorter LATE, or raise max_state and the heap"));
        }
    }
}
