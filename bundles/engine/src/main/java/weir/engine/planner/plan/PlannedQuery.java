package weir.engine.planner.plan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.plan.CommonParameters;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/**
 * A query that is ready to run.
 *
 * @param bound its plan before any rewrite; null for one that was restored with its plan
 * @param rewrites the names of those that changed its plan
 * @param revises whether its first column is the op of EMIT CHANGES
 */
public record PlannedQuery(
        String name,
        boolean named,
        @Nullable Plan bound,
        Plan plan,
        List<String> rewrites,
        boolean revises,
        @Nullable SinkDefinition sink,
        QueryPlanningEnvironment environment) {
    public PlannedQuery replanned(QueryPlanner.OptimisedPlan other) {
        return new PlannedQuery(name, named, other.bound(), other.plan(), other.rewrites(), revises, sink, environment);
    }

    public PlannedQuery withPlan(Plan other) {
        return new PlannedQuery(name, named, bound, other, rewrites, revises, sink, environment);
    }

    public PlannedQuery writingTo(@Nullable SinkDefinition other) {
        return new PlannedQuery(name, named, bound, plan, rewrites, revises, other, environment);
    }

    public PlannedQuery in(QueryPlanningEnvironment other) {
        return new PlannedQuery(name, named, bound, plan, rewrites, revises, sink, other);
    }

    /** Whether a step of its plan is marked as one that should be planned again. */
    public boolean isOutdated() {
        return plan.steps().stream().anyMatch(step -> step.parameters().flag(CommonParameters.OUTDATED));
    }

    public boolean isLive() {
        return scans().stream().anyMatch(scan -> !scan.finite());
    }

    /** Whether two queries of one script would do just the same. What other scripts have set since has no say, but for the zone. */
    public boolean isSameAs(PlannedQuery other, String script) {
        return name.equals(other.name)
                && plan.transform(step -> step.withParameters(step.parameters().with(CommonParameters.OUTDATED, null)))
                        .equals(other.plan)
                && environment.zone().equals(other.environment.zone())
                && settingsOf(script).equals(other.settingsOf(script))
                && (sink == null ? other.sink == null : other.sink != null && sink.isWrittenAs(other.sink));
    }

    /** A variable counts only through the options that it has filled in. */
    private Map<String, String> settingsOf(String script) {
        List<Parameter> known = EngineSettings.known(environment.plugins());
        return new Options(
                        environment.settings().entries().stream()
                                .filter(entry -> entry.keyPlace().file().equals(script))
                                .filter(entry ->
                                        known.stream().map(Parameter::name).anyMatch(entry.key()::equalsIgnoreCase))
                                .toList(),
                        Place.NOWHERE)
                .toMap();
    }

    public List<Scan> scans() {
        return plan.steps().stream()
                .filter(step -> step.is(Scan.KIND))
                .map(Scan::of)
                .toList();
    }
}
