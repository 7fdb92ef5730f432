package weir.engine.runtime.query;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.problem.RunException;

/** What the nodes of a task on a cluster, or of a nested graph, work for. It keeps their first failure, for whoever runs them to throw. */
public final class FailureKeepingNodeOwner implements GraphNodeOwner {
    private final String query;
    private final List<Plan> steps;
    private final boolean live;
    private @Nullable RunException failure;

    /** @param steps each after its inputs */
    public FailureKeepingNodeOwner(String query, List<Plan> steps) {
        this.query = query;
        this.steps = steps;
        live = steps.stream().flatMap(step -> Scan.under(step).stream()).anyMatch(scan -> !scan.finite());
    }

    public void throwIfFailed() {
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

    /** The warnings count them, and they travel on as losses. */
    @Override
    public void countFailedRow(String why, String row) {}

    @Override
    public void fail(RunException cause) {
        failure = failure == null ? cause : failure;
    }
}
