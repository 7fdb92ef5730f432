package weir.engine.runtime.compatibility;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.stored.PlanCodec;

/**
 * The plan that made the state of a query on a cluster, which is saved with that state.
 *
 * @param query a digest of the query before any rewrite, and so the same whatever the optimiser makes of it
 * @param surroundings a digest of all else that its state depends on
 * @param plan with its exchanges, and without the options of its sources, which may hold secrets
 */
public record SavedClusterQueryPlan(String query, String surroundings, int shards, Plan plan) {
    /** @param sinkLayout all that its sink has said of how rows must reach it */
    public static SavedClusterQueryPlan of(PlannedQuery query, List<?> sinkLayout, int shards, Plan plan) {
        SinkDefinition sink = query.sink();
        return new SavedClusterQueryPlan(
                new PlanDigest(requireNonNull(query.bound())).ofResult(),
                PlanDigest.digestOf(
                        List.of(query.environment().zone().getId(), sink == null ? "" : sink.transport(), sinkLayout)),
                shards,
                withoutOptions(plan));
    }

    public SavedClusterQueryPlan with(Plan other) {
        return new SavedClusterQueryPlan(query, surroundings, shards, withoutOptions(other));
    }

    public static Plan withoutOptions(Plan plan) {
        return plan.transform(PlanDigest::withoutOptions);
    }

    /** A digest of all but its plan. */
    public String fingerprint() {
        return PlanDigest.digestOf(List.of(query, surroundings, shards));
    }

    public void write(StateWriter out) {
        out.writeString(query);
        out.writeString(surroundings);
        out.writeInt(shards);
        out.writeBytes(PlanCodec.write(plan));
    }

    public static SavedClusterQueryPlan read(StateReader in) {
        return new SavedClusterQueryPlan(
                in.readString(), in.readString(), in.readInt(), PlanCodec.read(in.readBytes()));
    }

    /** Its plan, with the options that its sources now have in a query. */
    public Plan planFor(PlannedQuery today) {
        var sources = new HashMap<String, SourceDefinition>();
        Stream.concat(today.withPlan(requireNonNull(today.bound())).scans().stream(), today.scans().stream())
                .forEach(scan -> sources.put(scan.name(), SourceDefinition.of(scan)));
        return plan.transform(step -> {
            if (!step.is(Scan.KIND)) {
                return step;
            }
            SourceDefinition source = sources.get(Scan.of(step).name());
            if (source == null) {
                throw StateCompatibility.otherQueries();
            }
            return SourceDefinition.withOptions(step, source.options(), source.folder());
        });
    }
}
