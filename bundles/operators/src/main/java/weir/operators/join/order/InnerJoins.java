package weir.operators.join.order;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.syntax.JoinType;
import weir.operators.optimiser.PushFilters;

/** Inner joins that read each other, with the filters among them: some inputs, and conditions on all their combinations. */
final class InnerJoins {
    private final List<Plan> inputs = new ArrayList<>();
    private final List<Join> joins = new ArrayList<>();
    private final List<JoinPredicate> conditions = new ArrayList<>();

    /** The conditions that are tested in a join, or will be once filters are pushed. */
    private final List<JoinPredicate> placed = new ArrayList<>();

    /** That of the joins between streams. */
    private @Nullable RowGrouping extent;

    private InnerJoins() {}

    /** Empty unless the step is such a join, or a filter over one. */
    static Optional<InnerJoins> under(Plan step) {
        var found = new InnerJoins();
        if (!found.takes(step)) {
            return Optional.empty();
        }
        found.gather(step);
        return Optional.of(found);
    }

    /** One with bounds on time forgets its rows by them, and so must keep its sides. */
    static boolean canMove(Plan step) {
        return step.is(Join.KIND)
                && Join.of(step).type() == JoinType.INNER
                && Join.of(step).interval() == null;
    }

    private boolean takes(Plan step) {
        if (step.is(Filter.KIND)) {
            return takes(step.input());
        }
        if (!canMove(step)) {
            return false;
        }
        RowGrouping own = Join.of(step).extent();
        return own == null || extent == null || own == extent;
    }

    private void gather(Plan step) {
        if (!takes(step)) {
            inputs.add(step);
        } else if (step.is(Filter.KIND)) {
            gather(step.input());
            add(Filter.of(step).condition(), false);
        } else {
            Join join = Join.of(step);
            extent = extent == null ? join.extent() : extent;
            joins.add(join);
            gather(join.left());
            gather(join.right());
            add(join.condition(), true);
        }
    }

    private void add(Expression condition, boolean isInJoin) {
        for (Expression conjunct : condition.conjuncts()) {
            if (!conjunct.equals(Expression.Literal.TRUE)) {
                JoinPredicate.impliedBy(conjunct).forEach(implied -> conditions.add(new JoinPredicate(implied)));
                var own = new JoinPredicate(conjunct);
                conditions.add(own);
                if (isInJoin || PushFilters.cannotFail(conjunct)) {
                    placed.add(own);
                }
            }
        }
    }

    /** The same steps over changed inputs. */
    Plan asWritten(Plan step, UnaryOperator<Plan> change) {
        return inputs.contains(step)
                ? change.apply(step)
                : step.withInputs(step.inputs().stream()
                        .map(input -> asWritten(input, change))
                        .toList());
    }

    /** Empty unless an order is found that tries fewer pairs. Its columns may come in another order too. */
    Optional<Plan> inBetterOrder(UnaryOperator<Plan> change) {
        int written = joins.stream()
                .mapToInt(join -> JoinPredicate.costOf(placed, columnsOf(join.left()), columnsOf(join.right())))
                .sum();
        if (written == 0) {
            return Optional.empty();
        }
        var left = new ArrayList<>(inputs);
        // A stream goes first, so that tables are looked up by its rows.
        Plan first = left.stream()
                .filter(input -> !Scan.readsOnlyTables(input))
                .findFirst()
                .orElse(left.get(0));
        left.remove(first);
        var order = new ArrayList<>(List.of(first));
        Set<String> joined = columnsOf(first);
        int cost = 0;
        while (!left.isEmpty()) {
            Plan next = left.stream()
                    .min(Comparator.comparingInt(input -> JoinPredicate.costOf(conditions, joined, columnsOf(input))))
                    .orElseThrow();
            cost += JoinPredicate.costOf(conditions, joined, columnsOf(next));
            left.remove(next);
            order.add(next);
            joined.addAll(columnsOf(next));
        }
        return cost < written ? Optional.of(joined(order.stream().map(change).toList())) : Optional.empty();
    }

    /** A condition that may fail stays above them all, unless a join has no better one. */
    private Plan joined(List<Plan> order) {
        var untested = new ArrayList<>(conditions);
        Plan rows = filtered(order.get(0), takeSafe(untested, columnsOf(order.get(0))));
        for (Plan input : order.subList(1, order.size())) {
            Plan right = filtered(input, takeSafe(untested, columnsOf(input)));
            Set<String> leftColumns = columnsOf(rows);
            Set<String> rightColumns = columnsOf(right);
            var both = new HashSet<>(leftColumns);
            both.addAll(rightColumns);
            int least = JoinPredicate.costOf(untested, leftColumns, rightColumns);
            var on = new ArrayList<>(takeSafe(untested, both));
            if (least < JoinPredicate.costOf(on, leftColumns, rightColumns)) {
                // What was written before it may guard it.
                rows = filtered(rows, takeAll(untested, leftColumns));
                right = filtered(right, takeAll(untested, rightColumns));
                on.addAll(takeAll(untested, both));
            }
            rows = join(rows, right, JoinPredicate.allOf(on), order.get(0));
        }
        return filtered(rows, untested);
    }

    private Plan join(Plan left, Plan right, Expression condition, Plan first) {
        if (Scan.readsOnlyTables(right)) {
            return new Join(left, right, JoinType.INNER, condition, null, Join.Side.RIGHT, List.of()).plan();
        }
        List<String> bounds = Stream.of(first, right)
                .flatMap(side -> joins.stream()
                        .flatMap(join -> join.bounds().stream())
                        .filter(side.schema()::has)
                        .distinct())
                .toList();
        return new Join(left, right, JoinType.INNER, condition, extent, Join.Side.NEITHER, bounds).plan();
    }

    private static List<JoinPredicate> takeSafe(List<JoinPredicate> untested, Set<String> columns) {
        List<JoinPredicate> taken = untested.stream()
                .filter(condition -> condition.isOver(columns) && condition.isSafe())
                .toList();
        untested.removeAll(taken);
        return taken;
    }

    private static List<JoinPredicate> takeAll(List<JoinPredicate> untested, Set<String> columns) {
        List<JoinPredicate> taken =
                untested.stream().filter(condition -> condition.isOver(columns)).toList();
        untested.removeAll(taken);
        return taken;
    }

    private static Plan filtered(Plan rows, List<JoinPredicate> conditions) {
        return conditions.isEmpty() ? rows : new Filter(rows, JoinPredicate.allOf(conditions)).plan();
    }

    private static Set<String> columnsOf(Plan plan) {
        return new HashSet<>(plan.schema().names());
    }
}
