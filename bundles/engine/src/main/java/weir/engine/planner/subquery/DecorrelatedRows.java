package weir.engine.planner.subquery;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import weir.api.data.Schema;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/**
 * What a step of a subquery gives for an outer row, told by a plan that reads no outer column. The expressions may read both.
 *
 * @param conditions choose the plan's rows that belong to an outer row
 * @param values each of the step's columns, by its name
 * @param bounds the plan's columns that hold a row's window, if it is stepped
 * @param single whether at most one row is chosen, and a row of NULLs stands in where none is, as under an aggregate with no keys
 * @param having for a single row, the conditions without which the step gives none after all
 * @param readsDomain whether the plan reads the {@link Domain}
 */
record DecorrelatedRows(
        Plan plan,
        List<Expression> conditions,
        Map<String, Expression> values,
        Schema bounds,
        boolean single,
        List<Expression> having,
        boolean readsDomain) {

    DecorrelatedRows(
            Plan plan,
            List<Expression> conditions,
            Map<String, Expression> values,
            Schema bounds,
            boolean readsDomain) {
        this(plan, conditions, values, bounds, false, List.of(), readsDomain);
    }

    DecorrelatedRows with(Plan other) {
        return new DecorrelatedRows(other, conditions, values, bounds, single, having, readsDomain);
    }

    DecorrelatedRows giving(Map<String, Expression> others) {
        return new DecorrelatedRows(plan, conditions, others, bounds, single, having, readsDomain);
    }

    DecorrelatedRows where(List<Expression> more) {
        return single
                ? new DecorrelatedRows(plan, conditions, values, bounds, true, both(having, more), readsDomain)
                : new DecorrelatedRows(plan, both(conditions, more), values, bounds, readsDomain);
    }

    /** An expression over the step's columns as one over the plan's. */
    Expression inline(Expression expression) {
        return expression.transform(
                part -> part instanceof Expression.Reference column ? values.getOrDefault(column.name(), part) : part);
    }

    static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
