package weir.completeness.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.RowGrouping;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.completeness.scope.PlanRowKinds;

/** A label that a continuous relation selects is that of the instant at which its row entered. No later instant's result may show it. */
final class ContinuousLabelRewrite {
    private ContinuousLabelRewrite() {}

    /** A join whose sides' labels are asked for above it, as those of the joined row. A side that is absent still has NULLs. */
    static Plan aboveJoin(Plan step) {
        Join join = Join.of(step);
        var inputs = new ArrayList<>(step.inputs());
        var above = new ArrayList<>(Project.keeping(step).columns());
        for (int side = 0; side < 2; side++) {
            Plan input = inputs.get(side);
            if (!input.is(Project.KIND) || !LabelMarkers.areIn(input) || !PlanRowKinds.stands(input)) {
                continue;
            }
            var below = new ArrayList<Assignment>();
            for (Assignment column : Project.of(input).columns()) {
                Expression value = column.expression();
                if (!LabelMarkers.asksForLabel(value)
                        || !value.columns().isEmpty()
                        || join.condition().columns().contains(column.name())) {
                    below.add(column);
                    continue;
                }
                below.add(new Assignment(column.name(), Expression.Literal.TRUE));
                Expression isPresent = Expression.Reference.to(new Field(column.name(), Type.BOOLEAN));
                Expression label = new Expression.Call(
                        "if", List.of(isPresent, value, new Expression.Literal(null, value.type())), value.type());
                above.set(step.schema().indexOf(column.name()), new Assignment(column.name(), label));
            }
            inputs.set(side, new Project(input.input(), below).plan());
        }
        return inputs.equals(step.inputs()) ? step : new Project(step.withInputs(inputs), above).plan();
    }

    /**
     * @param used the columns of each step that have a say in the result
     * @throws ScriptException if such a label is left under a step that reads its row at later instants
     */
    static void requireFresh(Plan placed, Map<Plan, Set<String>> used) {
        Optional<Expression.Marker> stale = placed.steps().stream()
                .flatMap(ContinuousLabelRewrite::readLaterBy)
                .flatMap(
                        input -> used.getOrDefault(input, Set.of()).stream().flatMap(column -> labelsIn(input, column)))
                .findFirst();
        if (stale.isPresent()) {
            throw new ScriptException(
                    stale.get().place(),
                    "this label speaks of the instant at which its row enters the window, but the query reads it at later ones;"
                            + " ask for it in the outer select, or write SELECT ISTREAM here");
        }
    }

    private static Stream<Plan> readLaterBy(Plan step) {
        boolean readsLater = isGrouping(step)
                ? Aggregate.of(step).extent() == RowGrouping.INSTANT
                : step.is(Join.KIND) && Join.of(step).extent() == RowGrouping.INSTANT;
        return readsLater ? step.inputs().stream() : Stream.empty();
    }

    /** The labels that come up through DISTINCT and set operations are asked for anew. */
    private static boolean isGrouping(Plan step) {
        return step.is(Aggregate.KIND) && !LabelPlacement.isSetOperation(Aggregate.of(step));
    }

    private static Stream<Expression.Marker> labelsIn(Plan rows, String column) {
        if (!rows.schema().has(column) || !PlanRowKinds.stands(rows) || isGrouping(rows)) {
            return Stream.empty();
        }
        if (!rows.is(Project.KIND)) {
            return rows.inputs().stream().flatMap(input -> labelsIn(input, column));
        }
        Expression value =
                Project.of(rows).inline(Expression.Reference.to(rows.schema().field(column)));
        return Stream.concat(
                LabelMarkers.labelsIn(value), value.columns().stream().flatMap(read -> labelsIn(rows.input(), read)));
    }
}
