package weir.completeness.scope;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import weir.api.bind.PlanContext;
import weir.api.plan.CommonParameters;
import weir.api.plan.Plan;

/** Finds the columns that a label must cover: those that have a say in a query's result, but for its descriptive columns. */
public final class LabelledColumnFinder {
    private LabelledColumnFinder() {}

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
            Set<String> read = context.properties(step).columnsRead(used.getOrDefault(step, Set.of()));
            for (Plan input : step.inputs()) {
                used.computeIfAbsent(input, unused -> new HashSet<>())
                        .addAll(read.stream().filter(input.schema()::has).toList());
            }
        }
        return used;
    }
}
