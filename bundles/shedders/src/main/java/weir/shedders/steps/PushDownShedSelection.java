package weir.shedders.steps;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.TimeSort;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.OperatorKind;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/**
 * Moves each step that chooses down to just above the columns that it reads. It then sees the same rows in the same order in
 * every query, whatever else that asks for. The step that drops stays above, so a metric's history has all the rows.
 */
public final class PushDownShedSelection implements Rewrite {
    @Override
    public Description describe() {
        return Description.of("place-shedders", "Has each shedder choose as soon as it has the columns that it reads.");
    }

    @Override
    public Phase phase() {
        return Phase.ADD_COLUMNS;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        if (plan.steps().stream().noneMatch(step -> step.is(SheddingSteps.CHOOSE))) {
            return plan;
        }

        return plan.transform(step -> step.is(SheddingSteps.CHOOSE)
                ? lowered(
                        SheddingSteps.isShared(step)
                                ? numbered(step)
                                : SheddingWindowFinder.fitted(step, plan, context),
                        context)
                : step);
    }

    private static Plan numbered(Plan choosing) {
        var number = new Field("$number(" + SheddingSteps.streamOf(choosing) + ")", Type.BIGINT);
        return choosing.withInput(numbered(choosing.input(), number))
                .withParameters(choosing.parameters().with(SheddingSpec.NUMBER, Expression.Reference.to(number)));
    }

    private static Plan numbered(Plan rows, Field number) {
        return rows.is(Scan.KIND)
                ? Plan.carrying(SheddingSteps.NUMBER, Parameters.NONE, List.of(rows), Schema.of(number))
                : rows.withInput(numbered(rows.input(), number));
    }

    private static Plan lowered(Plan choosing, PlanContext context) {
        Set<String> read = choosing.parameters().mentionedNames().collect(Collectors.toCollection(HashSet::new));
        var below = new ArrayDeque<Plan>();
        var above = new ArrayDeque<Plan>();
        var earlier = new ArrayList<Expression>();
        boolean needsOrder = false;
        Plan rows = choosing.input();
        for (; keepsEachRow(rows, context); rows = rows.input()) {
            Lineage lineage = Lineage.of(rows, context);
            if (lineage instanceof Lineage.Shed shed) {
                earlier.add(shed.chance());
                read.add(shed.chance().name());
            }
            if (lineage instanceof TimeSort
                    ? needsOrder
                    : !Collections.disjoint(rows.own().names(), read)) {
                below.addFirst(rows);
                rows.parameters().mentionedNames().forEach(read::add);
                needsOrder |= lineage.history().isPresent();
            } else {
                above.addFirst(rows);
            }
        }
        below.add(choosing.withParameters(choosing.parameters().with(SheddingSpec.EARLIER, earlier)));
        below.addAll(above);
        for (Plan step : below) {
            rows = step.withInput(rows);
        }
        return rows;
    }

    /** Whether a step only adds columns, or sorts, or is a note that no operator runs. An earlier shedder's rows are passed over. */
    private static boolean keepsEachRow(Plan step, PlanContext context) {
        Lineage lineage = Lineage.of(step, context);
        return step.carriedInputs() == 1
                && (lineage.keepsEachRow()
                        || lineage instanceof Lineage.Shed
                        || context.findPlugin(OperatorKind.class, step.kind()).isEmpty());
    }
}
