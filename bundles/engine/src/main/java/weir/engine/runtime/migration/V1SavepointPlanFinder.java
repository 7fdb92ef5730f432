package weir.engine.runtime.migration;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.algebra.Join;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.CommonParameters;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.QueryPlanner;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.stored.PlanCodec;
import weir.engine.runtime.compatibility.SavedClusterQueryPlan;
import weir.engine.runtime.store.ChecksummedSections;

/**
 * Finds the plan of a query in a savepoint of format 1, which holds only a checksum of it. The query is planned again with less and less
 * of what has been added since, until the checksum is the same. That cannot undo a change to how a script is parsed or bound.
 */
public final class V1SavepointPlanFinder {
    private static final Pattern FINGERPRINT = Pattern.compile("[0-9a-f]{1,8}");

    /** Today's labels rest on it. */
    private static final String ORDER_HISTORIES = "order-histories";

    private static final Set<String> REWRITES_OF_VERSION_1 = Set.of(
            "add-labels",
            "add-quality-attributes",
            "fold-constants",
            "keep-row-times",
            "merge-projections",
            "place-shedders",
            "prune-columns",
            "push-filters",
            "shed-early",
            "skip-reordering",
            "slice-aggregates");

    private V1SavepointPlanFinder() {}

    public static boolean isFingerprint(String text) {
        return FINGERPRINT.matcher(text).matches();
    }

    /** Version 1.0 named them by their places. */
    public static List<String> stageIds(int query, int stages) {
        return IntStream.rangeClosed(0, stages)
                .mapToObj(stage -> query + "/" + stage)
                .toList();
    }

    /**
     * The query with the plan that it was saved with. If that does not have today's labels, they are marked as {@link OutdatedLabelStepMarker}.
     *
     * @param layOut gives a query's plan with its exchanges
     * @throws RunException if no plan has the fingerprint
     */
    public static PlannedQuery planAgain(
            PlannedQuery query, int shards, String fingerprint, Function<PlannedQuery, Plan> layOut) {
        Predicate<PlannedQuery> isSaved = candidate ->
                fingerprintOf(candidate, layOut.apply(candidate), shards).equals(fingerprint);
        if (isSaved.test(query)) {
            return query;
        }
        List<Rewrite> all = query.environment().plugins().all(ExtensionPoint.REWRITE);
        List<Rewrite> stock = named(all, name -> REWRITES_OF_VERSION_1.contains(name) || name.equals(ORDER_HISTORIES));
        // The job may have had rewrites of its own, or they may have been added since.
        for (List<Rewrite> rewrites : List.of(stock, all)) {
            List<Rewrite> earlier = named(rewrites, name -> !name.equals(ORDER_HISTORIES));
            Optional<PlannedQuery> found = planned(query, rewrites)
                    .filter(isSaved)
                    .or(() -> planned(
                                    query,
                                    Stream.concat(earlier.stream(), Stream.of(new CoverNoColumn()))
                                            .toList())
                            .filter(isSaved)
                            .map(saved -> saved.withPlan(OutdatedLabelStepMarker.marked(saved.plan()))));
            if (found.isPresent()) {
                return found.get();
            }
        }
        throw new RunException(
                "it has the state of other queries, time zone or --shards, or version 1.0 gave " + query.name()
                        + " a plan that this version has corrected; put those back, give --set plan_as=1.0, or start anew in another folder");
    }

    private static List<Rewrite> named(List<Rewrite> rewrites, Predicate<String> isWanted) {
        return rewrites.stream()
                .filter(rewrite -> isWanted.test(rewrite.describe().name()))
                .toList();
    }

    /** Empty if the query cannot do with those rewrites. */
    private static Optional<PlannedQuery> planned(PlannedQuery query, List<Rewrite> rewrites) {
        try {
            return Optional.of(
                    query.replanned(new QueryPlanner(query.environment().quiet(), rewrites)
                            .plan(requireNonNull(query.bound()), Place.NOWHERE)));
        } catch (ScriptException needsAnother) {
            return Optional.empty();
        }
    }

    /** The labels of version 1.0 covered the conditions on rows, and no value of a column. */
    private static final class CoverNoColumn implements Rewrite {
        @Override
        public Description describe() {
            return Description.of("cover-no-column", "Gives labels the scopes of version 1.0.");
        }

        @Override
        public Phase phase() {
            return Phase.ADD_COLUMNS;
        }

        @Override
        public Plan apply(Plan plan, PlanContext context) {
            return plan.withParameters(plan.parameters()
                    .with(CommonParameters.DESCRIPTIVE, plan.schema().names()));
        }
    }

    /** It leaves out what has been added to plans with no change to their state. */
    private static String fingerprintOf(PlannedQuery query, Plan layout, int shards) {
        SinkDefinition sink = query.sink();
        Plan plan = SavedClusterQueryPlan.withoutOptions(layout)
                .transform(step -> step.is(Join.KIND) && !Join.of(step).waitsForMatches()
                        ? step.withParameters(step.parameters().with(Join.INTERVAL, null))
                        : step)
                .transform(step -> step.withParameters((Parameters) withoutStateless(step.parameters())));
        return Integer.toHexString(ChecksummedSections.checksumOf(ChecksummedSections.bytesOf(out -> {
            out.writeBytes(PlanCodec.write(plan));
            out.writeInt(shards);
            out.writeString(query.environment().zone().getId());
            out.writeString(sink == null ? "" : sink.transport());
        })));
    }

    private static Object withoutStateless(Object value) {
        if (value instanceof Parameters parameters) {
            Parameters kept = parameters.with(CommonParameters.STATELESS, null);
            for (var entry : kept.asMap().entrySet()) {
                kept = kept.with(entry.getKey(), withoutStateless(entry.getValue()));
            }
            return kept;
        }
        return value instanceof List<?> list
                ? list.stream().map(V1SavepointPlanFinder::withoutStateless).toList()
                : value;
    }
}
