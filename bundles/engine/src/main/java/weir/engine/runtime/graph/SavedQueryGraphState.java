package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.runtime.compatibility.StateCompatibility;
import weir.engine.runtime.compatibility.StepId;
import weir.engine.runtime.state.KeyedStateSnapshot;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.subscription.ConsistentStreamSnapshot;

/** The state of one query's steps, or of those in one task on a cluster, by their ids. */
public record SavedQueryGraphState(Map<StepId, SavedGraphNode> nodes) {
    /** That of a query which has not begun, or is over. */
    public static final SavedQueryGraphState NONE = new SavedQueryGraphState(Map.of());

    /** It leaves out the optional steps that hold nothing. */
    public SavedQueryGraphState {
        nodes = new LinkedHashMap<>(nodes);
        nodes.entrySet()
                .removeIf(step -> step.getKey().isOptional() && !step.getValue().holdsState());
    }

    /** The state of nodes that read no shared stream. */
    public static SavedQueryGraphState of(Collection<GraphNode> nodes, Map<Plan, StepId> ids) {
        var snapshot = new ConsistentStreamSnapshot();
        return of(nodes, ids, node -> node.save(snapshot));
    }

    static SavedQueryGraphState of(
            Collection<GraphNode> nodes, Map<Plan, StepId> ids, Function<GraphNode, SavedGraphNode> save) {
        var saved = new LinkedHashMap<StepId, SavedGraphNode>();
        for (GraphNode node : nodes) {
            saved.put(requireNonNull(ids.get(node.plan())), save.apply(node));
        }
        return new SavedQueryGraphState(saved);
    }

    /** Writes all of it in one piece, as for a task on a cluster, which has no subscriptions. */
    public void write(StateWriter out) {
        out.writeList(nodes.entrySet(), step -> {
            SavedOperatorState state = step.getValue().state();
            out.writeString(step.getKey().text());
            out.writeLong(step.getValue().told());
            out.writeLong(step.getValue().watermark());
            out.writeBoolean(state != null);
            if (state != null) {
                out.writeBytes(state.bytes().array());
                out.writeInt(state.version());
                state.keyed().write(out);
            }
        });
    }

    public static SavedQueryGraphState read(StateReader in) {
        var nodes = new LinkedHashMap<StepId, SavedGraphNode>();
        for (int left = in.readInt(); left > 0; left--) {
            nodes.put(
                    new StepId(in.readString()),
                    new SavedGraphNode(
                            in.readLong(),
                            in.readLong(),
                            in.readBoolean()
                                    ? new SavedOperatorState(
                                            new ImmutableStateBytes(in.readBytes()),
                                            in.readInt(),
                                            KeyedStateSnapshot.read(in))
                                    : null,
                            null));
        }
        return new SavedQueryGraphState(nodes);
    }

    /** The state files that it refers to. */
    public Stream<String> files() {
        return nodes.values().stream()
                .flatMap(node -> Stream.ofNullable(node.state()))
                .flatMap(state -> state.keyed().files().stream());
    }

    public boolean isEmpty() {
        return nodes.isEmpty();
    }

    /** @throws RunException unless it is the state of just these steps */
    public void requireSteps(String query, Collection<Plan> steps, Map<Plan, StepId> ids) {
        StateCompatibility.requireSameSteps(
                query,
                nodes.keySet(),
                steps.stream().map(step -> requireNonNull(ids.get(step))).collect(Collectors.toSet()));
    }

    SavedGraphNode nodeOf(Plan step, Map<Plan, StepId> ids) {
        return requireNonNull(nodes.get(ids.get(step)));
    }

    /** @param targets each after its inputs, and none yet opened. One that was left out is as far as its input */
    public void restoreInto(Collection<GraphNode> targets, Map<Plan, StepId> ids) {
        for (GraphNode node : targets) {
            if (nodes.containsKey(ids.get(node.plan()))) {
                node.restore(nodeOf(node.plan(), ids));
            } else {
                long watermark = ((OperatorNode) node).inputs().get(0).watermark();
                node.restore(new SavedGraphNode(watermark, watermark, null, null));
            }
        }
    }
}
