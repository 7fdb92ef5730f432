package weir.operators.optimiser;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.Unnest;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Type;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.syntax.JoinType;

/**
 * Tests conditions as early as they can be. Only a condition that cannot fail is moved to where it sees rows that it
 * would not have seen, and none is moved below a window whose edges depend on its rows.
 */
public final class PushFilters implements Rewrite {
    private static final Set<String> CANNOT_FAIL =
            Set.of("=", "<>", "<", "<=", ">", ">=", "and", "or", "not", "is_null", "is_distinct", "in");

    @Override
    public Description describe() {
        return Description.of("push-filters", "Tests conditions before windows, joins and projections.");
    }

    @Override
    public Phase phase() {
        return Phase.OPTIMISE;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        var consumers = new PlanStepConsumerIndex(plan);
        return plan.transform(step -> step.is(Filter.KIND)
                ? push(step.input(), Filter.of(step).condition().conjuncts(), consumers)
                : step);
    }

    /** The input with all the conditions tested, each as far down as it goes. */
    private static Plan push(Plan input, List<Expression> conditions, PlanStepConsumerIndex consumers) {
        Plan below = input;
        var staying = new ArrayList<Expression>();
        for (Expression condition : conditions) {
            Plan lowered =
                    cannotFail(condition) && !consumers.isShared(input) ? lower(below, condition, consumers) : null;
            if (lowered == null) {
                staying.add(condition);
            } else {
                below = lowered;
            }
        }
        return staying.isEmpty() ? below : new Filter(below, Expression.allOf(staying)).plan();
    }

    /** The step with a condition on its output tested inside it, if that can be. */
    private static @Nullable Plan lower(Plan step, Expression condition, PlanStepConsumerIndex consumers) {
        return switch (step.kind()) {
            case Filter.KIND -> {
                Plan lowered = consumers.isShared(step.input()) ? null : lower(step.input(), condition, consumers);
                yield lowered == null
                        ? new Filter(
                                        step.input(),
                                        Expression.allOf(List.of(Filter.of(step).condition(), condition)))
                                .plan()
                        : step.withInput(lowered);
            }
            case Project.KIND -> {
                Expression inlined = Project.of(step).inline(condition);
                yield cannotFail(inlined) && !step.input().is(Scan.KIND) ? below(step, 0, inlined, consumers) : null;
            }
            case WindowStep.KIND ->
                WindowStep.of(step).shape() == WindowStep.Shape.TIMED && reads(condition, step.input())
                        ? below(step, 0, condition, consumers)
                        : null;
            case Unnest.KIND -> reads(condition, step.input()) ? below(step, 0, condition, consumers) : null;
            case Join.KIND -> intoJoin(step, condition, consumers);
            default -> null;
        };
    }

    private static @Nullable Plan intoJoin(Plan step, Expression condition, PlanStepConsumerIndex consumers) {
        Join join = Join.of(step);
        // The time of a whole input's result, and the first instant, depend on which rows there are.
        boolean timeIsFixed = join.extent() == RowGrouping.STEP || join.isLookup();
        if (timeIsFixed && !join.type().keepsRight() && reads(condition, join.left())) {
            return below(step, 0, condition, consumers);
        }
        if (timeIsFixed && !join.type().keepsLeft() && reads(condition, join.right())) {
            return below(step, 1, condition, consumers);
        }
        if (join.type() != JoinType.INNER) {
            return null;
        }
        List<Expression> all = Stream.concat(join.condition().conjuncts().stream(), Stream.of(condition))
                .filter(conjunct -> !conjunct.equals(Expression.Literal.TRUE))
                .toList();
        return join.with(join.left(), join.right(), Expression.allOf(all)).plan();
    }

    private static Plan below(Plan step, int input, Expression condition, PlanStepConsumerIndex consumers) {
        var inputs = new ArrayList<>(step.inputs());
        inputs.set(input, push(inputs.get(input), List.of(condition), consumers));
        return step.withInputs(inputs);
    }

    private static boolean reads(Expression condition, Plan input) {
        return condition.columns().stream().allMatch(input.schema()::has);
    }

    /** Whether it has a value for any row. */
    public static boolean cannotFail(Expression expression) {
        return expression.parts().stream()
                .allMatch(part -> MergeProjections.isTrivial(part)
                        || (part instanceof Expression.Call call
                                && (CANNOT_FAIL.contains(call.function()) || widensDecimal(call))));
    }

    private static boolean widensDecimal(Expression.Call call) {
        return call.function().equals("cast")
                && (call.type() instanceof Type.Decimal
                        || call.arguments().get(0).type() instanceof Type.Decimal)
                && TypeCoercion.widens(call.arguments().get(0).type(), call.type());
    }
}
