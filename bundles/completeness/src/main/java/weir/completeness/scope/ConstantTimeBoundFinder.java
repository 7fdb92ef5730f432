package weir.completeness.scope;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.bind.PlanContext;
import weir.api.plan.Expression;
import weir.api.problem.RunException;
import weir.api.time.EventTime;
import weir.api.time.Span;

/** Finds the conditions that compare a stream's event time with a constant. */
final class ConstantTimeBoundFinder {
    private static final Map<String, String> MIRRORED = Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=", "=", "=");

    private ConstantTimeBoundFinder() {}

    /** The times that the conditions let through. */
    static Span of(List<Expression> conditions, Scan stream, PlanContext context) {
        long from = EventTime.BEGINNING;
        long to = EventTime.END;
        for (Expression condition :
                conditions.stream().flatMap(each -> each.conjuncts().stream()).toList()) {
            for (int side = 0;
                    side < 2 && condition instanceof Expression.Call call && MIRRORED.containsKey(call.function());
                    side++) {
                Long time = isTime(call.arguments().get(side), stream)
                        ? constant(call.arguments().get(1 - side), context)
                        : null;
                if (time != null) {
                    String comparison = side == 0 ? call.function() : MIRRORED.getOrDefault(call.function(), "");
                    from = comparison.startsWith("<")
                            ? from
                            : Math.max(from, comparison.equals(">") ? EventTime.plus(time, 1) : time);
                    to = comparison.startsWith(">")
                            ? to
                            : Math.min(to, comparison.equals("<") ? time : EventTime.plus(time, 1));
                }
            }
        }
        return new Span(from, Math.max(from, to));
    }

    static boolean isBound(Expression condition, Scan stream, PlanContext context) {
        return !of(List.of(condition), stream, context).equals(new Span(EventTime.BEGINNING, EventTime.END));
    }

    private static boolean isTime(Expression expression, Scan stream) {
        return expression instanceof Expression.Reference column
                && column.name().equals(stream.timeColumn());
    }

    private static @Nullable Long constant(Expression expression, PlanContext context) {
        if (!expression.parts().stream()
                .allMatch(part -> part instanceof Expression.Literal || part instanceof Expression.Call)) {
            return null;
        }
        try {
            return context.evaluate(expression).value() instanceof Long time ? time : null;
        } catch (RunException hasNoValue) {
            return null;
        }
    }
}
