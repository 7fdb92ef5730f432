package weir.engine.cluster.task;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.engine.cluster.layout.ClusterPlacedPlan;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.runtime.compatibility.SavedClusterQueryPlan;
import weir.engine.runtime.compatibility.StateCompatibility;
import weir.engine.runtime.compatibility.StepId;
import weir.engine.runtime.migration.V1SavepointPlanFinder;

/** How a query is laid out on a cluster, and what is saved of that with its state. */
record ClusterQueryLayout(
        PlannedQuery query, ClusterCompatibility cluster, ClusterPlacedPlan layout, SavedClusterLayout saved) {
    /** That of a query which starts anew. */
    static ClusterQueryLayout of(PlannedQuery query, ClusterCompatibility cluster, int shards) {
        ClusterPlacedPlan layout = layOut(query, cluster);
        List<String> stageIds = IntStream.rangeClosed(0, layout.stages())
                .mapToObj(stage -> query.name() + "/"
                        + StepId.nameOf(layout.stepsAt(location -> location.stage() == stage).stream()
                                .map(step -> requireNonNull(layout.stepIds().get(step)))
                                .toList()))
                .toList();
        SavedClusterQueryPlan plan = SavedClusterQueryPlan.of(
                query, List.of(cluster.consumer().name(), cluster.sinkKey()), shards, layout.plan());
        return new ClusterQueryLayout(
                query, cluster, layout, new SavedClusterLayout(plan, layout.dividedStreams(), stageIds, false));
    }

    private static ClusterPlacedPlan layOut(PlannedQuery query, ClusterCompatibility cluster) {
        return ClusterPlacedPlan.of(
                query.plan(),
                query.environment().plugins(),
                cluster::isDivisible,
                cluster.consumer(),
                cluster.sinkKey());
    }

    /**
     * The layout under which the query goes on from saved state. Users are told if that has another plan.
     *
     * @param position the query's among those of its job
     * @throws RunException if the state does not fit
     */
    ClusterQueryLayout resumed(int position, String text) {
        if (text.equals(saved.plan().fingerprint())) {
            return this;
        }
        SavedClusterLayout earlier = V1SavepointPlanFinder.isFingerprint(text)
                ? ofFormat1(position, text)
                : SavedClusterLayout.of(text).orElseThrow(StateCompatibility::otherQueries);
        boolean fits = StateCompatibility.fitsTodaysPlan(earlier.plan(), saved.plan());
        Plan plan =
                fits && !earlier.fromFormat1() ? layout.plan() : earlier.plan().planFor(query);
        if (!query.withPlan(plan).scans().stream()
                .filter(scan -> earlier.dividedStreams().contains(scan.name()))
                .allMatch(cluster::isDivisible)) {
            throw new RunException("it has several readers of a stream that " + query.name()
                    + " can now read only in one; put its options and files back, or start anew in another folder");
        }
        if (!fits) {
            query.environment()
                    .warnings()
                    .tell(query.name() + " goes on with the plan that it was saved with"
                            + (query.withPlan(plan).isOutdated()
                                    ? ", and labels nothing COMPLETE, since its labels are of version 1.0"
                                    : "")
                            + "; start it anew in another folder for today's plan");
        }
        return new ClusterQueryLayout(
                query,
                cluster,
                new ClusterPlacedPlan(plan, earlier.dividedStreams()),
                new SavedClusterLayout(
                        saved.plan().with(plan), earlier.dividedStreams(), earlier.stageIds(), earlier.fromFormat1()));
    }

    private SavedClusterLayout ofFormat1(int position, String fingerprint) {
        PlannedQuery found = V1SavepointPlanFinder.planAgain(
                query,
                saved.plan().shards(),
                fingerprint,
                candidate -> layOut(candidate, cluster).plan());
        ClusterPlacedPlan earlier = layOut(found, cluster);
        return new SavedClusterLayout(
                saved.plan().with(earlier.plan()),
                earlier.dividedStreams(),
                V1SavepointPlanFinder.stageIds(position, earlier.stages()),
                true);
    }
}
