package weir.completeness.scope;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.algebra.Aggregate;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.algebra.RelationChanges;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.TimeSort;
import weir.api.algebra.Union;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.operator.Lineage;
import weir.api.plan.Assignment;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/** Finds the columns that a label must cover: those that have a say in a query's result, but for its descriptive columns. */
public final class UsedColumns {
    private UsedColumns() {}

    /** Those of the result itself. */
    public static Set<String> ofResult(Plan query) {
        var columns = new HashSet<>(query.schema().names());
        query.parameters().list(CommonParameters.DESCRIPTIVE, String.class).forEach(columns::remove);
        return columns;
    }

    /** Those of each step of a plan, given those of the last. */
    public static Map<Plan, Set<String>> bySteps(Plan plan, Set<String> ofLast, PlanContext context) {
        var used = new HashMap<Plan, Set<String>>(Map.of(plan, ofLast));
        List<Plan> steps = plan.steps();
        for (int index = steps.size() - 1; index >= 0; index--) {
            Plan step = steps.get(index);
            List<String> read =
                    readBy(step, used.getOrDefault(step, Set.of()), context).toList();
            for (Plan input : step.inputs()) {
                used.computeIfAbsent(input, unused -> new HashSet<>())
                        .addAll(read.stream().filter(input.schema()::has).toList());
            }
        }
        return used;
    }

    /** The columns of its inputs that a plug-in's step reads to work out its own. */
    static Collection<String> behind(Plan step, Lineage lineage) {
        return Objects.requireNonNullElseGet(
                lineage.reads(),
                () -> step.inputs().stream()
                        .flatMap(input -> input.schema().names().stream())
                        .toList());
    }

    private static Stream<String> readBy(Plan step, Set<String> wanted, PlanContext context) {
        return switch (step.kind()) {
            case Project.KIND ->
                columnsOf(Project.of(step).columns().stream()
                        .filter(column -> wanted.contains(column.name()))
                        .map(Assignment::expression));
            case Aggregate.KIND ->
                columnsOf(Stream.concat(
                        Aggregate.of(step).keys().stream().map(Assignment::expression),
                        Aggregate.of(step).measures().stream()
                                .filter(measure -> wanted.contains(measure.name()))
                                .flatMap(measure -> Stream.concat(
                                        measure.arguments().stream(), Stream.ofNullable(measure.filter())))));
            case RelationChanges.KIND ->
                RelationChanges.of(step).give() == RelationChanges.Give.OP
                        ? wanted.stream()
                        : Stream.concat(wanted.stream(), RelationChanges.of(step).columns().names().stream());
            case Filter.KIND,
                    Join.KIND,
                    Lag.KIND,
                    Rank.KIND,
                    TimeSort.KIND,
                    SheddingSteps.KIND,
                    Union.KIND,
                    WindowStep.KIND ->
                Stream.concat(wanted.stream(), columnsOf(step.parameters().expressions().stream()));
            default -> {
                Lineage lineage = context.lineage(step);
                yield lineage instanceof Lineage.Undeclared
                                || !Collections.disjoint(step.own().names(), wanted)
                        ? Stream.concat(wanted.stream(), behind(step, lineage).stream())
                        : wanted.stream();
            }
        };
    }

    private static Stream<String> columnsOf(Stream<Expression> expressions) {
        return expressions.flatMap(expression -> expression.columns().stream());
    }
}
