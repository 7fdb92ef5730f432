package weir.engine.cluster.task;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.engine.runtime.query.GraphNodeOwner;

/** What the nodes of a task work for. It keeps their first failure, to be thrown, since a cluster restarts or ends the job as a whole. */
final class ClusterTaskNodeOwner implements GraphNodeOwner {
    private final String query;
    private final List<Plan> steps;
    private final boolean live;
    private @Nullable RunException failure;

    /** @param steps the task's, each after its inputs */
    ClusterTaskNodeOwner(String query, List<Plan> steps) {
        this.query = query;
        this.steps = steps;
        live = steps.stream().flatMap(step -> Scan.under(step).stream()).anyMatch(scan -> !scan.finite());
    }

    void throwIfFailed() {
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public String name() {
        return query;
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
