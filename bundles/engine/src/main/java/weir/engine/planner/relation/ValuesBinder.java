package weir.engine.planner.relation;

import java.util.ArrayList;
import java.util.List;
import weir.api.algebra.Project;
import weir.api.algebra.Union;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.engine.planner.expression.OverloadResolver;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** VALUES, which is a union of selects with no FROM. */
public final class ValuesBinder {
    private ValuesBinder() {}

    /** @param rows each row of the syntax, bound as a select */
    public static BoundRelation bind(
            QueryPlanningEnvironment environment, Select.Values syntax, List<BoundRelation> rows) {
        int width = syntax.rows().get(0).size();
        for (int row = 0; row < rows.size(); row++) {
            List<Term> terms = syntax.rows().get(row);
            if (terms.size() != width) {
                throw new ScriptException(
                        terms.get(0).place(),
                        "this row has " + terms.size() + " values and the first has " + width + "; give each as many");
            }
            if (!rows.get(row).isTable()) {
                throw new ScriptException(
                        terms.get(0).place(), "VALUES is a table, so it reads no stream; write selects with UNION ALL");
            }
        }
        var types = new ArrayList<Type>();
        for (int column = 0; column < width; column++) {
            types.add(commonType(syntax, rows, column));
        }
        var overloads = new OverloadResolver(environment);
        var inputs = new ArrayList<Plan>();
        for (int row = 0; row < rows.size(); row++) {
            var columns = new ArrayList<Assignment>();
            for (int column = 0; column < width; column++) {
                columns.add(new Assignment(
                        "column" + (column + 1),
                        overloads.cast(
                                valueOf(rows.get(row), column),
                                types.get(column),
                                syntax.rows().get(row).get(column).place())));
            }
            inputs.add(new Project(rows.get(row).plan(), columns).plan());
        }
        Plan first = inputs.get(0);
        return BoundRelation.of(inputs.size() == 1 ? first : new Union(inputs, first.schema()).plan());
    }

    private static Type commonType(Select.Values syntax, List<BoundRelation> rows, int column) {
        List<Expression> values = rows.stream().map(row -> valueOf(row, column)).toList();
        return OverloadResolver.commonType(values)
                .orElseThrow(() -> new ScriptException(
                        syntax.rows().get(0).get(column).place(),
                        "the values of this column differ in type: "
                                + values.stream()
                                        .map(Expression::type)
                                        .distinct()
                                        .toList() + "; CAST them to one"));
    }

    private static Expression valueOf(BoundRelation row, int column) {
        return SetOperationBinder.valueOf(row, row.scope().entries().get(column));
    }
}
