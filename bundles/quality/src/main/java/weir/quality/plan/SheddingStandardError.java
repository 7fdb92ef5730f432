package weir.quality.plan;

import static weir.quality.plan.DoubleExpressionBuilder.*;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.AsofJoin;
import weir.api.algebra.Join;
import weir.api.algebra.Rank;
import weir.api.algebra.Unnest;
import weir.api.algebra.WindowStep;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;

/**
 * The error that comes of rows being shed. Results are not scaled up, so it is the spread of what the kept rows give, over
 * the draws that could have been made.
 */
final class SheddingStandardError {
    private static final String LABEL = "risk()";

    private final Map<StepWithAddedColumns, Expression> risks = new HashMap<>();

    /** Whether a shedder has a say in a step's rows. */
    static boolean liesUnder(StepWithAddedColumns rows) {
        return rows.lineage() instanceof Lineage.Shed
                || rows.feeders().stream().anyMatch(SheddingStandardError::liesUnder);
    }

    /** The standard error of one of an aggregate's measures. It is ZERO if its rows are not sampled. */
    Expression of(AggregateCall measure, StepWithAddedColumns groups) {
        Expression risk = riskOf(groups.input());
        if (risk.equals(ZERO)) {
            // A group of which every row was shed is absent. That changes no sum, but it does change a count of groups.
            return measure.function().equals("count") && liesUnder(groups) ? UNKNOWN : ZERO;
        }
        Expression filter = measure.filter();
        Expression counted = Expression.allOf(Stream.concat(
                        Stream.ofNullable(filter), measure.arguments().stream().map(DoubleExpressionBuilder::isKnown))
                .toList());
        BiFunction<String, Expression, Expression> fold =
                (function, value) -> groups.measure(LABEL, function, List.of(value), counted, Type.DOUBLE);
        Expression size = real(groups.measure(LABEL, "count", List.of(), counted, Type.BIGINT));
        Expression risks = fold.apply("sum", risk);
        Supplier<Expression> value = () -> real(measure.arguments().get(0));
        Expression error = switch (measure.distinct() ? "" : measure.function()) {
            case "count" -> apply("sqrt", risks);
            case "sum" -> apply("sqrt", fold.apply("sum", times(risk, times(value.get(), value.get()))));
            case "avg" -> over(times(fold.apply("stddev", value.get()), apply("sqrt", risks)), size);
            default -> UNKNOWN;
        };
        Expression known = real(groups.measure(LABEL, "count", List.of(risk), counted, Type.BIGINT));
        return choose(compare(known, "=", size), choose(compare(risks, "=", ZERO), ZERO, error), UNKNOWN);
    }

    /** The probability with which each of a step's rows might have been shed: NULL if that was no draw of its own. */
    private Expression riskOf(StepWithAddedColumns rows) {
        Expression risk = risks.get(rows);
        if (risk == null) {
            risk = derive(rows);
            risks.put(rows, risk);
        }
        return risk;
    }

    private Expression derive(StepWithAddedColumns rows) {
        if (rows.aggregates() || !liesUnder(rows)) {
            return ZERO;
        }
        List<Expression> below = rows.feeders().stream().map(this::riskOf).toList();
        if (rows.lineage() instanceof Lineage.Shed shed) {
            Expression earlier = below.get(0);
            return minus(ONE, times(shed.chance(), earlier.equals(ZERO) ? ONE : minus(ONE, earlier)));
        }
        Expression risk = rows.joins() ? plus(below.get(0), below.get(1)) : rows.pass(LABEL, below);
        return risk.equals(ZERO) || !tiesRowsTogether(rows.lineage())
                ? risk
                : choose(compare(risk, "=", ZERO), ZERO, UNKNOWN);
    }

    /** Whether it depends on other rows of a stream that it gives a row. */
    private static boolean tiesRowsTogether(Lineage lineage) {
        return (lineage instanceof Join join && join.table() == Join.Side.NEITHER)
                || (lineage instanceof AsofJoin asof && asof.mode() != AsofJoin.Mode.LOOKUP)
                || (lineage instanceof WindowStep window && window.shape() == WindowStep.Shape.STEPPED)
                || lineage instanceof Unnest
                || (lineage instanceof Rank rank && rank.rowsCompete())
                || (lineage.dropsRows() && lineage.history().isPresent());
    }
}
