package weir.engine.planner.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Tells the scan of a materialized view which rows are wanted. One that several steps read stays whole, so that all see one moment. */
public final class PushConditionsIntoViews implements Rewrite {
    private static final Map<String, String> MIRRORED = Map.of("=", "=", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

    @Override
    public Description describe() {
        return Description.of("push-into-views", "Looks up the rows of a materialized view by key and by time.");
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        List<Plan> steps = plan.steps();
        if (steps.stream().noneMatch(step -> step.is(ViewScan.KIND))) {
            return plan;
        }
        return plan.transform(step -> step.is(ViewScan.KIND)
                ? new ViewScan(ViewScan.of(step).view(), step.schema(), conditionsOn(step, steps), limitOn(step, steps))
                        .plan()
                : step);
    }

    /** Those of the filters above it, as far as nothing but filters and projections read it. */
    private static List<Expression> conditionsOn(Plan scan, List<Plan> steps) {
        var conditions = new ArrayList<Expression>();
        Function<Expression, Expression> overScan = Function.identity();
        for (Plan step = onlyReaderOf(scan, steps); step != null; step = onlyReaderOf(step, steps)) {
            if (step.is(Project.KIND)) {
                overScan = overScan.compose(Project.of(step)::inline);
            } else if (step.is(Filter.KIND)) {
                overScan.apply(Filter.of(step).condition())
                        .conjuncts()
                        .forEach(condition -> comparison(condition).ifPresent(conditions::add));
            } else {
                break;
            }
        }
        return conditions;
    }

    /** That of a LIMIT which takes its rows as they come. */
    private static @Nullable Long limitOn(Plan scan, List<Plan> steps) {
        Plan step = onlyReaderOf(scan, steps);
        while (step != null && step.is(Project.KIND)) {
            step = onlyReaderOf(step, steps);
        }
        Rank rank = step != null && step.is(Rank.KIND) ? Rank.of(step) : null;
        return rank == null
                        || rank.limit() == null
                        || !rank.orderBy().isEmpty()
                        || !rank.partitionBy().isEmpty()
                        || (rank.number() != null && rank.number().numbering() != Rank.Numbering.ROW_NUMBER)
                        || rank.limit() > Long.MAX_VALUE - rank.offset()
                ? null
                : rank.offset() + rank.limit();
    }

    private static @Nullable Plan onlyReaderOf(Plan step, List<Plan> steps) {
        List<Plan> readers =
                steps.stream().filter(other -> other.inputs().contains(step)).toList();
        return readers.size() == 1 ? readers.get(0) : null;
    }

    /** The condition with its column first, if it compares one with constants. */
    private static Optional<Expression> comparison(Expression condition) {
        if (!(condition instanceof Expression.Call call)) {
            return Optional.empty();
        }
        List<Expression> arguments = call.arguments();
        String mirrored = MIRRORED.get(call.function());
        if (mirrored != null && arguments.get(0) instanceof Expression.Literal) {
            call = new Expression.Call(mirrored, List.of(arguments.get(1), arguments.get(0)), call.type());
        }
        boolean fits = (mirrored != null || call.function().equals("in"))
                && call.arguments().get(0) instanceof Expression.Reference column
                && call.arguments().stream()
                        .skip(1)
                        .allMatch(value -> value instanceof Expression.Literal && value.type() == column.type());
        return fits ? Optional.of(call) : Optional.empty();
    }
}
