package weir.completeness.scope;

import java.util.HashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.bind.PlanContext;
import weir.api.plan.Expression;

/** Finds the periods of a stream's own event time, also behind its computed columns. */
final class StreamPeriods {
    private StreamPeriods() {}

    /** The rules of a demand on the stream, with those periods. */
    static List<TimeRule> rulesOf(Demand demand, Scan stream, PlanContext context) {
        String time = stream.timeColumn();
        if (time == null || !demand.isOfWholeInput()) {
            return demand.rules();
        }
        List<Expression> certain = TimeUses.conjunctsOf(demand.choice().certain());
        UnaryOperator<Expression> overTime = inlining(stream, time);
        return demand.choosing(demand.choice().mapped(value -> Stream.of(overTime.apply(value))))
                .using(demand.uses().mapped(overTime))
                .withPeriods(
                        stream.schema().select(List.of(time)),
                        null,
                        condition -> certain.contains(condition) && TimeBounds.isBound(condition, stream, context))
                .rules();
    }

    /** Puts each computed column's formula in its place, and then the event time in that of its formula. */
    private static UnaryOperator<Expression> inlining(Scan stream, String time) {
        var formulas = new HashMap<String, Expression>();
        UnaryOperator<Expression> inlined = value -> value.transform(part ->
                part instanceof Expression.Reference column ? formulas.getOrDefault(column.name(), part) : part);
        stream.computed().forEach(column -> formulas.put(column.name(), inlined.apply(column.expression())));
        Expression column = Expression.Reference.to(stream.schema().field(time));
        Expression formula = inlined.apply(column);
        return value -> inlined.apply(value).transform(part -> part.equals(formula) ? column : part);
    }
}
