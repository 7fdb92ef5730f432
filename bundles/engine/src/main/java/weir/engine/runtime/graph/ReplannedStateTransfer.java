package weir.engine.runtime.graph;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.compatibility.ReplannedStepMatcher;
import weir.engine.runtime.compatibility.StateCompatibility;

/** Gives the steps of a query's new plan the state of its old one. */
final class ReplannedStateTransfer {
    private final PlannedQuery next;
    private final ReplannedStepMatcher matching;
    private final Map<Plan, GraphNode> running = new HashMap<>();
    private final List<OperatorNode> neighbours;

    /**
     * @param neighbours all the steps of the graph
     * @throws RunException if state would be lost that is more than a column's history
     */
    ReplannedStateTransfer(PlannedQuery old, PlannedQuery next, List<GraphNode> nodes, List<OperatorNode> neighbours) {
        this.neighbours = neighbours;
        this.next = next;
        nodes.forEach(node -> running.put(node.plan(), node));
        matching = StateCompatibility.match(
                old.plan(), next, plan -> running.get(plan) instanceof OperatorNode step && step.holdsState());
    }

    void prepare(OperatorNode fresh) {
        if (matching.predecessorOf(fresh.plan()).map(running::get).orElse(null) instanceof OperatorNode predecessor) {
            fresh.takeOver(predecessor);
            if (matching.readsRestartedHistory(fresh.plan())) {
                fresh.historyRestarted();
            }
        } else if (fresh.inputs().stream().anyMatch(input -> input.watermark() == EventTime.END)) {
            fresh.takeOver(neighbours.stream()
                    .filter(step -> matching.holdsTablesOf(step.plan(), fresh.plan()))
                    .findFirst()
                    .orElseThrow(() -> new RunException("a table that it has read would be needed again")));
        } else {
            fresh.startEmpty();
        }
        if (!fresh.binding().obstacle().isEmpty()) {
            throw new RunException(fresh.binding().obstacle());
        }
    }

    void warn() {
        if (matching.dropsHistory()) {
            next.environment()
                    .warnings()
                    .warn(
                            "histories that start anew",
                            "in " + next.name() + ", a metric that has changed starts its history anew");
        }
    }
}
