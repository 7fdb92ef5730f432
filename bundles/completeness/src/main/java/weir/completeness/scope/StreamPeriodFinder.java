package weir.completeness.scope;

import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import weir.api.algebra.Scan;
import weir.api.bind.PlanContext;
import weir.api.data.Schema;
import weir.api.plan.Expression;

/** Finds the periods of a stream's own event time, also behind its computed columns and in the columns that it is made from. */
final class StreamPeriodFinder {
    private StreamPeriodFinder() {}

    /** The rules of a demand on the stream, with those periods. Empty if they cannot be found. */
    static Optional<List<ScopeTimeRangeMapping>> rulesOf(
            ResultRowDependencies requiredRows,
            Scan stream,
            Schema rosterColumns,
            TablePeriodPlanner tables,
            PlanContext context) {
        String name = stream.timeColumn();
        if (name == null || !requiredRows.isOfWholeInput()) {
            return Optional.of(requiredRows.rules());
        }
        Expression.Reference time = Expression.Reference.to(stream.schema().field(name));
        UnaryOperator<Expression> inlined = inlining(stream);
        Expression formula = inlined.apply(time);
        var parts = new EventTimeColumnFinder(stream, time, formula.columns(), rosterColumns);
        UnaryOperator<Expression> overTime =
                value -> parts.marked(inlined.apply(value).transform(part -> part.equals(formula) ? time : part));
        List<Expression> certain =
                GroupedTimeExpressions.conjunctsOf(requiredRows.selector().certain());
        Schema times = stream.schema().select(List.of(name));
        List<TimePeriodExpression> periods = requiredRows
                .uses()
                .mapped(overTime)
                .periods(
                        times.plus(parts.columns()),
                        requiredRows.selector().mapped(value -> Stream.of(overTime.apply(value))),
                        condition -> certain.contains(condition)
                                && ConstantTimeBoundFinder.isBound(condition, stream, context));
        boolean narrows = requiredRows.rules().size() == 1
                && requiredRows.uses().narrowing() == GroupedTimeExpressions.Narrowing.ALL;
        List<JoinedTableTests> ofTables = requiredRows.uses().tables().stream()
                .map(tests -> tests.mapped(overTime))
                .map(tests -> {
                    JoinedTableTests ofTime = tests.mapped(parts::datesOverTime);
                    return narrows && ofTime.equals(tests) ? ofTime : ofTime.widening();
                })
                .toList();
        return tables.over(times, ofTables)
                .map(named -> requiredRows
                        .with(new TimePeriodSet(
                                times,
                                null,
                                periods.stream().map(parts::overTime).distinct().toList(),
                                named))
                        .rules());
    }

    /** Puts each computed column's formula in its place. */
    private static UnaryOperator<Expression> inlining(Scan stream) {
        var formulas = new HashMap<String, Expression>();
        UnaryOperator<Expression> inlined = value -> value.transform(part ->
                part instanceof Expression.Reference column ? formulas.getOrDefault(column.name(), part) : part);
        stream.computed().forEach(column -> formulas.put(column.name(), inlined.apply(column.expression())));
        return inlined;
    }
}
