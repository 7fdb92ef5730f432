package weir.operators.optimiser;

import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.RowGrouping;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.operators.aggregate.AggregateKind;
import weir.operators.simple.AppendEventTimeKind;

/**
 * Shows a revised aggregate its rows' own times. A window gives its rows in order of time, which FIRST and LAST rely on,
 * but under EMIT CHANGES a straggler comes after them all.
 */
public final class KeepRowTimesForRevisions implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("keep-row-times", "Lets an aggregate that is revised put stragglers in their place.");
    }

    @Override
    public Phase phase() {
        return Phase.IMPLEMENT;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        return plan.transform(
                step -> step.is(Aggregate.KIND) && Aggregate.of(step).extent() == RowGrouping.REVISED
                        ? AggregateToWindowPlanPath.under(Aggregate.of(step))
                                .map(path -> timed(step, path))
                                .orElse(step)
                        : step);
    }

    private static Plan timed(Plan aggregate, AggregateToWindowPlanPath path) {
        var taken = new Schema(aggregate.steps().stream()
                .flatMap(step -> step.schema().names().stream())
                .distinct()
                .map(name -> new Field(name, Type.BIGINT))
                .toList());
        var time = new Field(taken.unusedName("row_time"), Type.BIGINT);
        Plan window = path.window().plan();
        Plan rows = path.over(
                window.withInput(AppendEventTimeKind.plan(window.input(), time)),
                (columns, input) -> Stream.concat(columns.stream(), Stream.of(Assignment.keep(time)))
                        .toList());
        return aggregate
                .withInput(rows)
                .withParameters(aggregate.parameters().with(AggregateKind.TIMED_BY, time.name()));
    }
}
