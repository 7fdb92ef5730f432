package weir.engine.runtime.query;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.data.Schema;
import weir.api.engine.Query;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plan.ColumnOrigins;
import weir.engine.planner.plan.PlanPrinter;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plan.ResultKey;
import weir.engine.planner.revision.RevisionStep;
import weir.engine.planner.view.ViewLayout;
import weir.engine.planner.view.ViewScan;

/** The part of a query that its plan alone answers. */
public abstract class PlanBackedQuery implements Query {
    /** The plan that it runs by now. */
    public abstract PlannedQuery planned();

    @Override
    public final String name() {
        return planned().name();
    }

    @Override
    public final boolean isNamed() {
        return planned().named();
    }

    @Override
    public final boolean isLive() {
        return planned().isLive();
    }

    @Override
    public final Schema schema() {
        return planned().plan().schema();
    }

    @Override
    public final List<Query.Origin> origins() {
        return ColumnOrigins.of(
                RevisionStep.unwrap(planned().plan()),
                new PluginBinderContext(planned().environment()));
    }

    @Override
    public final boolean revises() {
        return planned().revises();
    }

    @Override
    public final Optional<List<Integer>> key() {
        if (!revises()) {
            return Optional.empty();
        }
        ResultKey key = ResultKey.of(
                RevisionStep.unwrap(planned().plan()),
                new PluginBinderContext(planned().environment()));
        List<Integer> places = Stream.concat(key.group().stream(), key.times().stream())
                .map(place -> place + 1)
                .toList();
        return places.isEmpty() && !key.unique() ? Optional.empty() : Optional.of(places);
    }

    @Override
    public final boolean keepsView() {
        return ViewLayout.of(planned().plan()).isPresent();
    }

    @Override
    public final ZoneId zone() {
        return planned().environment().zone();
    }

    @Override
    public final Optional<String> sink() {
        return Optional.ofNullable(planned().sink()).map(SinkDefinition::name);
    }

    @Override
    public final List<String> inputs() {
        return Stream.concat(
                        planned().scans().stream().map(Scan::name),
                        ViewScan.namesIn(planned().plan()).stream())
                .distinct()
                .toList();
    }

    @Override
    public final String explain() {
        return PlanPrinter.of(List.of(planned()));
    }
}
