package weir.engine.planner.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import weir.api.algebra.Scan;
import weir.api.algebra.WindowCall;
import weir.api.engine.Query;
import weir.api.plan.Plan;
import weir.engine.planner.endpoint.SourceDefinition;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.revision.RevisionStep;

/** The plans of a job as a tree for each query, from the result down to the sources. A step that is shared is shown once. */
public final class PlanPrinter {
    private final StringBuilder text = new StringBuilder();
    private final Map<StepSharingKey, Integer> readers = new HashMap<>();
    private final Map<StepSharingKey, Integer> numbers = new HashMap<>();

    private final Function<Plan, String> remarks;

    private PlanPrinter(Function<Plan, String> remarks) {
        this.remarks = remarks;
    }

    public static String of(List<PlannedQuery> queries) {
        return of(queries, step -> "");
    }

    /** @param remarks gives more to say of a step, or the empty text */
    public static String of(List<PlannedQuery> queries, Function<Plan, String> remarks) {
        var printer = new PlanPrinter(remarks);
        queries.forEach(query -> printer.countReaders(StepSharingKey.of(shown(query), query.environment())));
        queries.forEach(printer::add);
        return printer.text.toString();
    }

    /** @param given the rows that each step has given */
    public static List<Query.Step> steps(PlannedQuery query, Map<Plan, Long> given) {
        var steps = new ArrayList<Query.Step>();
        var listed = new HashSet<Plan>();
        PluginRegistrySnapshot plugins = query.environment().plugins();
        var waiting = new ArrayDeque<>(List.of(Map.entry(shown(query), 0)));
        while (!waiting.isEmpty()) {
            int depth = waiting.element().getValue();
            Plan plan = waiting.pop().getKey();
            boolean repeated = !listed.add(plan);
            steps.add(new Query.Step(
                    depth,
                    plan.kind(),
                    query.environment().secrets().hide(details(plan, plugins)),
                    bundleOf(plan, plugins),
                    repeated,
                    given.getOrDefault(plan, 0L)));
            for (int input = plan.inputs().size() - 1; input >= 0 && !repeated; input--) {
                waiting.push(Map.entry(plan.inputs().get(input), depth + 1));
            }
        }
        return steps;
    }

    /** A revision step is shown over the steps that it runs. */
    private static Plan shown(PlannedQuery query) {
        return query.plan()
                .transform(step -> step.is(RevisionStep.KIND)
                        ? step.withInputs(List.of(RevisionStep.of(step).overInputs()))
                        : step);
    }

    private void countReaders(StepSharingKey step) {
        if (readers.merge(step, 1, Integer::sum) == 1) {
            step.inputs().forEach(this::countReaders);
        }
    }

    private void add(PlannedQuery query) {
        text.append(text.isEmpty() ? "" : "\n").append("query ").append(query.name());
        text.append(query.sink() == null ? "" : ", into " + query.sink().name()).append('\n');
        add(StepSharingKey.of(shown(query), query.environment()), new PluginBinderContext(query.environment()), "", "");
        if (!query.rewrites().isEmpty()) {
            text.append("rewrites: ")
                    .append(String.join(", ", query.rewrites()))
                    .append('\n');
        }
    }

    private void add(StepSharingKey step, PluginBinderContext environment, String branch, String indent) {
        PluginRegistrySnapshot plugins = environment.plugins();
        Plan plan = step.plan();
        text.append(branch).append(plan.kind());
        if (numbers.containsKey(step)) {
            text.append(" (shared step ").append(numbers.get(step)).append(", as above)\n");
            return;
        }
        List<String> lines =
                environment.secrets().hide(details(plan, plugins)).lines().toList();
        text.append(lines.isEmpty() ? "" : " " + lines.get(0))
                .append("  [")
                .append(bundleOf(plan, plugins))
                .append(']');
        if (plugins.operatorFor(plan)
                .filter(kind -> kind.growsWithoutBound(plan, environment))
                .isPresent()) {
            text.append(" (state can grow without bound)");
        }
        String remark = remarks.apply(plan);
        text.append(remark.isEmpty() ? "" : " (" + remark + ")");
        if (readers.getOrDefault(step, 0) > 1) {
            numbers.put(step, numbers.size() + 1);
            text.append(" (shared step ").append(numbers.size()).append(')');
        }
        text.append('\n');
        List<StepSharingKey> inputs = step.inputs();
        lines.stream()
                .skip(1)
                .forEach(line -> text.append(indent)
                        .append(inputs.isEmpty() ? "    " : "│   ")
                        .append(line)
                        .append('\n'));
        for (int index = 0; index < inputs.size(); index++) {
            boolean last = index == inputs.size() - 1;
            add(inputs.get(index), environment, indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "));
        }
    }

    private static String details(Plan plan, PluginRegistrySnapshot plugins) {
        if (!plan.is(Scan.KIND)) {
            return plugins.operatorFor(plan).map(kind -> kind.explain(plan)).orElse("");
        }
        // Options are left out, since they may hold secrets.
        Scan scan = Scan.of(plan);
        if (scan.table()) {
            return "table " + scan.name();
        }
        String order = scan.timeColumn() == null
                ? "stamped on arrival"
                : scan.slack() == null
                        ? "sorted by " + scan.timeColumn()
                        : "by " + scan.timeColumn() + " with a slack of " + scan.slack()
                                + (scan.hasLogicalTime() ? "" : " ms");
        String versions = scan.key().isEmpty()
                ? ""
                : ", " + (scan.givesLastVersions() ? "the last version" : "all versions") + " of each "
                        + String.join(", ", scan.key());
        return "stream " + scan.name() + ", " + order + (scan.takesLateRows() ? " for its late rows" : "") + versions;
    }

    /** The operator's bundle, and that of the transport or the window that it runs. */
    private static String bundleOf(Plan plan, PluginRegistrySnapshot plugins) {
        if (plan.is(Scan.KIND)) {
            return plugins.bundleOf(
                    ExtensionPoint.TRANSPORT, SourceDefinition.of(Scan.of(plan)).transport());
        }
        WindowCall window = StepWindowFinder.of(plan).orElse(null);
        return plugins.forStep(plan).bundleOf(ExtensionPoint.OPERATOR, plan.kind())
                + (window == null ? "" : ", " + plugins.bundleOf(ExtensionPoint.WINDOW, window.name()));
    }
}
