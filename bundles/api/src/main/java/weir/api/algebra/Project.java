package weir.api.algebra;

import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;

/** One row of computed columns for each row. */
public record Project(Plan input, List<Assignment> columns) implements Lineage {
    public static final String KIND = "project";

    public static Project of(Plan plan) {
        return new Project(plan.input(), plan.parameters().list("columns", Assignment.class));
    }

    /** All the input's columns, unchanged. */
    public static Project keeping(Plan input) {
        return new Project(
                input, input.schema().fields().stream().map(Assignment::keep).toList());
    }

    public Project plus(Assignment column) {
        return new Project(
                input, Stream.concat(columns.stream(), Stream.of(column)).toList());
    }

    /** Rewrites an expression over this step's output as one over its input. */
    public Expression inline(Expression expression) {
        var byName = new HashMap<String, Expression>();
        columns.forEach(column -> byName.putIfAbsent(column.name(), column.expression()));
        return expression.transform(part ->
                part instanceof Expression.Reference reference ? byName.getOrDefault(reference.name(), part) : part);
    }

    public Plan plan() {
        Schema schema = new Schema(columns.stream().map(Assignment::field).toList());
        return Plan.making(KIND, Parameters.NONE.with("columns", columns), List.of(input), schema);
    }

    @Override
    public boolean isPerRow() {
        return true;
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        properties.keepsOrder().ignoresOtherColumns();
    }

    @Override
    public Optional<Expression> valueOf(Plan step, int from, String column) {
        return Assignment.find(columns, column);
    }

    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        return Expression.columnsOf(columns.stream()
                .filter(column -> wanted.contains(column.name()))
                .map(Assignment::expression));
    }
}
