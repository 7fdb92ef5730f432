package weir.engine.planner.select;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import weir.api.algebra.Rank;
import weir.api.algebra.RowGrouping;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.engine.planner.expression.TermBinder;
import weir.engine.planner.expression.VisibleColumns;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.planner.relation.BoundRelation;

/** ORDER BY, LIMIT and OFFSET, which apply to each window's result. */
final class OrderByBinder {
    private OrderByBinder() {}

    /** Sorts a result by its own columns. */
    static BoundRelation ofResult(QueryPlanningEnvironment environment, BoundRelation result, Select.Ordered order) {
        TermBinder binder = result.binder(environment, "this ORDER BY");
        List<VisibleColumns.VisibleColumn> columns = result.scope().entries();
        return apply(
                result,
                order,
                keys(
                        order.orderBy(),
                        term -> position(term, columns)
                                .<Expression>map(VisibleColumns.VisibleColumn::reference)
                                .orElseGet(() -> binder.bind(term))));
    }

    static BoundRelation apply(BoundRelation input, Select.Ordered order, List<Rank.Key> keys) {
        RowGrouping extent = input.extent(keys.isEmpty() ? "LIMIT" : "ORDER BY", order.place());
        Plan sorted = new Rank(
                        input.plan(),
                        extent,
                        input.bounds().names(),
                        List.of(),
                        keys,
                        null,
                        order.offset(),
                        order.limit())
                .plan();
        return new BoundRelation(
                sorted,
                extent == RowGrouping.WHOLE || keys.isEmpty()
                        ? input.scope()
                        : input.scope().outOfOrder(input.bounds()),
                input.form());
    }

    static List<Rank.Key> keys(List<Term.Ordering> orderBy, Function<Term, Expression> bind) {
        return orderBy.stream()
                .map(ordering ->
                        new Rank.Key(bind.apply(ordering.term()), ordering.descending(), ordering.nullsFirst()))
                .toList();
    }

    static List<Rank.Key> lifted(List<Rank.Key> keys, UnaryOperator<Expression> lift) {
        return keys.stream()
                .map(key -> new Rank.Key(lift.apply(key.expression()), key.descending(), key.nullsFirst()))
                .toList();
    }

    /** The result column that a term means, if it is a whole number. */
    static <T> Optional<T> position(Term term, List<T> columns) {
        if (!(term instanceof Term.Literal literal && literal.value() instanceof Long position)) {
            return Optional.empty();
        }
        if (position < 1 || position > columns.size()) {
            throw new ScriptException(
                    term.place(),
                    "there is no result column " + position + "; they are numbered from 1 to " + columns.size());
        }
        return Optional.of(columns.get(position.intValue() - 1));
    }
}
