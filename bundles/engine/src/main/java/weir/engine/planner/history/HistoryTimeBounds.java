package weir.engine.planner.history;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Scan;
import weir.api.algebra.Unnest;
import weir.api.algebra.WindowStep;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.api.window.Slicing;
import weir.engine.planner.expression.ExpressionCompiler;
import weir.engine.planner.expression.PluginBinderContext;
import weir.engine.planner.plugins.QueryPlanningEnvironment;

/** Has the scans of histories read only the times that the conditions above them let through. The conditions stay. */
public final class HistoryTimeBounds {
    private static final Map<String, String> MIRRORED = Map.of("=", "=", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

    private final PluginBinderContext context;
    private final ExpressionCompiler compiler;

    /** Labels and metrics are added later, and read the rows around those that are wanted. */
    private final long margin;

    private HistoryTimeBounds(Plan plan, QueryPlanningEnvironment environment) {
        context = new PluginBinderContext(environment);
        compiler = new ExpressionCompiler(environment);
        margin = plan.steps().stream()
                        .flatMap(step -> step.parameters().expressions().stream())
                        .flatMap(expression -> expression.parts().stream())
                        .anyMatch(Expression.Marker.class::isInstance)
                ? QueryReach.EVIDENCE
                : 0;
    }

    /** @param bound a plan before any rewrite */
    public static Plan pushDown(Plan bound, QueryPlanningEnvironment environment) {
        if (Scan.under(bound).stream()
                .allMatch(scan -> HistoryScan.timesOf(scan).isEmpty())) {
            return bound;
        }
        var bounds = new HistoryTimeBounds(bound, environment);
        return bound.transform(step -> step.is(Filter.KIND) ? bounds.narrowed(step) : step);
    }

    private Plan narrowed(Plan filter) {
        Plan input = filter.input();
        for (Expression condition : Filter.of(filter).condition().conjuncts()) {
            if (condition instanceof Expression.Call call
                    && call.arguments().size() == 2
                    && MIRRORED.containsKey(call.function())) {
                input = narrowed(
                        input,
                        call.arguments().get(0),
                        call.function(),
                        call.arguments().get(1));
                input = narrowed(
                        input,
                        call.arguments().get(1),
                        requireNonNull(MIRRORED.get(call.function())),
                        call.arguments().get(0));
            }
        }
        return filter.withInput(input);
    }

    private Plan narrowed(Plan input, Expression left, String comparison, Expression right) {
        boolean isConstant = right.parts().stream()
                .allMatch(part -> part instanceof Expression.Literal || part instanceof Expression.Call);
        try {
            if (left instanceof Expression.Reference column
                    && isConstant
                    && context.evaluate(right).value() instanceof Long value) {
                long from = comparison.startsWith("<") ? EventTime.BEGINNING : value;
                long until = comparison.startsWith(">")
                        ? EventTime.END
                        : EventTime.plus(value, comparison.equals("<") ? 0 : 1);
                return Math.abs(value) > EventTime.LIMIT
                        ? input
                        : narrowed(input, column.name(), new Span(from, until));
            }
        } catch (RunException noValue) {
            // The filter tells of that when it runs.
        }
        return input;
    }

    /** A step of which only the rows are wanted that have certain values in a column. */
    private Plan narrowed(Plan step, String column, Span values) {
        Lineage lineage = Lineage.of(step, context);
        if (lineage instanceof Scan scan) {
            return column.equals(scan.timeColumn()) ? narrowed(scan, values) : step;
        }
        if (lineage instanceof WindowStep window && window.shape() == WindowStep.Shape.TIMED) {
            int bound = window.bounds().names().indexOf(column);
            return bound < 0
                    ? step.withInput(narrowed(step.input(), column, values))
                    : step.withInput(step.input().schema().names().stream()
                            .filter(context.properties(step.input())::isEventTime)
                            .findFirst()
                            .map(time -> narrowed(step.input(), time, timesOf(window, bound == 0, values)))
                            .orElse(step.input()));
        }
        boolean isRowByRow = (lineage.isPerRow() && lineage.history().isEmpty())
                || lineage instanceof Unnest
                || (lineage instanceof Join join && join.isLookup());
        for (int input = 0; isRowByRow && input < step.inputs().size(); input++) {
            Optional<String> copied = context.properties(step).copyOf(input, column);
            if (copied.isPresent()) {
                var inputs = new ArrayList<>(step.inputs());
                inputs.set(input, narrowed(inputs.get(input), copied.get(), values));
                return step.withInputs(inputs);
            }
        }
        return step;
    }

    /** The times in the windows whose starts, or whose ends, have certain values. */
    private Span timesOf(WindowStep window, boolean ofStarts, Span values) {
        Slicing slicing = compiler.slicing(window.window());
        if (!ofStarts) {
            return new Span(
                    values.start() == EventTime.BEGINNING
                            ? values.start()
                            : slicing.windowEndingAfter(values.start() - 1).start(),
                    EventTime.plus(values.end(), slicing.shift()));
        }
        long end = values.end();
        while (end != EventTime.END && slicing.windowEndingAfter(end).start() < values.end() + slicing.shift()) {
            end = slicing.windowEndingAfter(end).end();
        }
        return new Span(values.start(), EventTime.plus(end, slicing.shift()));
    }

    private Plan narrowed(Scan scan, Span times) {
        return HistoryScan.timesOf(scan)
                .map(known -> HistoryScan.within(
                        scan,
                        new Span(
                                Math.max(known.start(), EventTime.plus(times.start(), -margin)),
                                Math.min(known.end(), EventTime.plus(times.end(), margin)))))
                .orElseGet(scan::plan);
    }
}
