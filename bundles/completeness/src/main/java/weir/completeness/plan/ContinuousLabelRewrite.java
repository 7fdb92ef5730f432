package weir.completeness.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.RowGrouping;
import weir.api.data.Field;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.ScriptException;
import weir.api.property.PlanProperties;
import weir.api.property.PlanPropertyLookup;
import weir.api.property.TemporalForm;

/** A label that a continuous relation selects is that of the instant at which its row entered. No later instant's result may show it. */
final class ContinuousLabelRewrite {
    private ContinuousLabelRewrite() {}

    /** A join whose sides' labels are asked for above it, as those of the joined row. A side that is absent still has NULLs. */
    static Plan aboveJoin(Plan step, PlanPropertyLookup lookup) {
        Join join = Join.of(step);
        var inputs = new ArrayList<>(step.inputs());
        var above = new ArrayList<>(Project.keeping(step).columns());
        for (int side = 0; side < 2; side++) {
            Plan input = inputs.get(side);
            if (!input.is(Project.KIND)
                    || !LabelCallFinder.areIn(input)
                    || !lookup.properties(input).isRelation()) {
                continue;
            }
            var below = new ArrayList<Assignment>();
            for (Assignment column : Project.of(input).columns()) {
                Expression value = column.expression();
                if (!LabelCallFinder.asksForLabel(value)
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
    static void requireFresh(Plan placed, Map<Plan, Set<String>> used, PlanPropertyLookup lookup) {
        Optional<Expression.Marker> stale = placed.steps().stream()
                .filter(step -> readsLater(Lineage.of(step, lookup)))
                .flatMap(step -> step.inputs().stream())
                .flatMap(input ->
                        used.getOrDefault(input, Set.of()).stream().flatMap(column -> labelsIn(input, column, lookup)))
                .findFirst();
        if (stale.isPresent()) {
            throw new ScriptException(
                    stale.get().place(),
                    "this label speaks of the instant at which its row enters the window, but the query reads it at later ones;"
                            + " ask for it in the outer select, or write SELECT ISTREAM here");
        }
    }

    /** @throws ScriptException if a label would stay in the net of EMIT CHANGES after the instant that it speaks of */
    static void refuseStanding(Plan placed, PlanPropertyLookup lookup) {
        for (Plan step : placed.steps()) {
            if (Lineage.of(step, lookup) instanceof RelationChanges changes
                    && changes.give() == RelationChanges.Give.OP
                    && changes.extent() == RowGrouping.INSTANT) {
                standingLabels(changes.input(), lookup).findFirst().ifPresent(label -> {
                    throw new ScriptException(
                            label.place(),
                            "this label speaks of the instant at which its row appears, but under EMIT CHANGES the row stands on;"
                                    + " use a window that steps, such as [TUMBLE 1 HOUR] or [LANDMARK RESET 1 DAY SLIDE 1 MINUTE], or write SELECT ISTREAM");
                });
            }
        }
    }

    private static Stream<Expression.Marker> standingLabels(Plan rows, PlanPropertyLookup lookup) {
        return Stream.concat(
                LabelCallFinder.labelsIn(rows).stream()
                        .filter(label -> lookup.properties(rows.input()).form() == TemporalForm.CHANGING_RELATION),
                rows.inputs().stream()
                        .filter(input -> lookup.properties(input).isRelation())
                        .distinct()
                        .flatMap(input -> standingLabels(input, lookup)));
    }

    private static boolean readsLater(Lineage lineage) {
        return lineage instanceof Aggregate aggregate
                ? isGrouping(aggregate) && aggregate.extent() == RowGrouping.INSTANT
                : lineage instanceof Join join && join.extent() == RowGrouping.INSTANT;
    }

    /** The labels that come up through DISTINCT and set operations are asked for anew. */
    private static boolean isGrouping(Lineage lineage) {
        return lineage instanceof Aggregate aggregate && !LabelPlacement.isSetOperation(aggregate);
    }

    private static Stream<Expression.Marker> labelsIn(Plan rows, String column, PlanPropertyLookup lookup) {
        PlanProperties properties = lookup.properties(rows);
        if (!properties.isRelation() || isGrouping(Lineage.of(properties))) {
            return Stream.empty();
        }
        return IntStream.range(0, rows.inputs().size())
                .boxed()
                .flatMap(input -> properties.valueOf(input, column).stream()
                        .flatMap(value -> Stream.concat(
                                LabelCallFinder.labelsIn(value),
                                value.columns().stream()
                                        .flatMap(read -> labelsIn(rows.inputs().get(input), read, lookup)))));
    }
}
