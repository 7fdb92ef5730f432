package weir.engine.planner.subquery;

import static weir.engine.planner.subquery.Conditions.and;
import static weir.engine.planner.subquery.Conditions.isNull;
import static weir.engine.planner.subquery.Conditions.or;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import weir.api.algebra.Project;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.syntax.Name;
import weir.api.syntax.Term;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.relation.BoundRelation;

/** IN, ANY and ALL. That all rows pass a comparison is that none passes its opposite. */
record QuantifiedComparison(
        OverloadResolver overloads, Term.Quantified term, BoundRelation subquery, List<Field> fields) {
    private static final Map<String, String> OPPOSITES =
            Map.of("=", "<>", "<>", "=", "<", ">=", ">=", "<", ">", "<=", "<=", ">");

    /**
     * TRUE if any row passes, else NULL if the comparison is NULL for any, else FALSE.
     *
     * @param onlyTruth whether FALSE will do for NULL
     */
    Expression any(SubqueryJoin join, List<Expression> subjects, boolean onlyTruth) {
        String written = term.operator().text();
        var operator = new Name(term.all() ? OPPOSITES.getOrDefault(written, written) : written, term.place());
        Expression comparison = Expression.allOf(IntStream.range(0, fields.size())
                .mapToObj(index ->
                        overloads.call(operator, List.of(subjects.get(index), value(join, fields.get(index)))))
                .toList());
        Expression passes = join.exists(comparison);
        if (onlyTruth) {
            return passes;
        }
        // For one column, these tests need not try every pair of rows.
        Expression isUnknown = fields.size() > 1
                ? join.exists(isNull(comparison))
                : or(
                        join.exists(isNull(join.column(fields.get(0)))),
                        and(isNull(subjects.get(0)), join.exists(Expression.Literal.TRUE)));
        return or(passes, and(isUnknown, new Expression.Literal(null, Type.BOOLEAN)));
    }

    /** A column that was selected as a constant stays one, so that a bare NULL or a text can take the subject's type. */
    private Expression value(SubqueryJoin join, Field field) {
        return subquery.plan().is(Project.KIND)
                        && Project.of(subquery.plan()).inline(Expression.Reference.to(field))
                                instanceof Expression.Literal constant
                ? constant
                : join.column(field);
    }
}
