package weir.engine.planner.subquery;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.data.Field;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.Place;
import weir.engine.planner.expression.VisibleColumns;

/**
 * The columns of the select around a subquery. The subquery is first bound to a plan that reads them under names which no step makes.
 *
 * @param prefix begins those names. It differs at each depth, so the columns of selects further out pass for constants
 */
record OuterColumns(String prefix) {
    private static final String MARK = "\u0001";

    static OuterColumns of(VisibleColumns scope, Place subquery) {
        int depth = 0;
        for (VisibleColumns further = scope.enclosing(); further != null; further = further.enclosing()) {
            depth++;
        }
        return new OuterColumns(MARK + depth + " " + subquery + MARK);
    }

    /** Whether a column is one of any select further out. */
    static boolean isOuter(String column) {
        return column.startsWith(MARK);
    }

    /** The outer select's columns, as the subquery sees them. */
    VisibleColumns scope(VisibleColumns outer) {
        return outer.map(entry -> entry.with(
                        new Field(prefix + entry.field().name(), entry.field().type())))
                .within(outer.enclosing());
    }

    boolean has(String column) {
        return column.startsWith(prefix);
    }

    boolean areIn(Expression expression) {
        return expression.columns().stream().anyMatch(this::has);
    }

    /** Whether the step itself reads any. */
    boolean areReadBy(Plan step) {
        return step.parameters().expressions().stream().anyMatch(this::areIn);
    }

    /** Whether a plan reads a column of any select further out. */
    static boolean anyUnder(Plan plan) {
        return columnsUnder(plan).anyMatch(OuterColumns::isOuter);
    }

    /** Whether it reads one of a select beyond this one. */
    boolean othersUnder(Plan plan) {
        return columnsUnder(plan).anyMatch(column -> isOuter(column) && !has(column));
    }

    private static Stream<String> columnsUnder(Plan plan) {
        return plan.steps().stream().flatMap(step -> Expression.columnsOf(step.parameters().expressions().stream()));
    }

    /** Plans that only show instants, as their greatest parts that read streams and no outer column. */
    static List<Plan> instantsOf(List<Plan> plans) {
        return plans.stream()
                .filter(plan -> !Scan.readsOnlyTables(plan))
                .flatMap(plan -> anyUnder(plan) ? instantsOf(plan.inputs()).stream() : Stream.of(plan))
                .distinct()
                .toList();
    }

    /** Those that a plan reads, each with the column of the outer select that it stands for. */
    Map<Expression.Reference, Expression.Reference> readUnder(Plan plan) {
        var read = new LinkedHashMap<Expression.Reference, Expression.Reference>();
        for (Plan step : plan.steps()) {
            for (Expression expression : step.parameters().expressions()) {
                for (Expression part : expression.parts()) {
                    if (part instanceof Expression.Reference column && has(column.name())) {
                        read.put(
                                column,
                                new Expression.Reference(column.name().substring(prefix.length()), column.type()));
                    }
                }
            }
        }
        return read;
    }
}
