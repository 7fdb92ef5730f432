package weir.quality.plan;

import static weir.quality.plan.DoubleExpressionBuilder.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Frame;
import weir.api.algebra.Lag;
import weir.api.algebra.Project;
import weir.api.algebra.Rank;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plan.Plan;

/** Brings a column's error from the relation that states it up to the step that asks for it. */
final class MeasurementErrorPropagation {
    private final QualityAttributePropagation attributes;
    private final SheddingStandardError sampling = new SheddingStandardError();
    private final Map<NeededError, Expression> met = new HashMap<>();

    private record NeededError(MeasurementErrorMacro kind, StepWithAddedColumns rows, String column) {
        String label() {
            return kind.function() + "(" + column + ")";
        }
    }

    MeasurementErrorPropagation(QualityAttributePropagation attributes) {
        this.attributes = attributes;
    }

    /** The error of a value of a step's rows: NULL where that, or the value, is not known. */
    Expression of(MeasurementErrorMacro kind, Expression value, StepWithAddedColumns rows) {
        return whereKnown(value, unguarded(kind, value, rows));
    }

    /** May be anything where the value is NULL. */
    private Expression unguarded(MeasurementErrorMacro kind, Expression value, StepWithAddedColumns rows) {
        Function<String, Expression> ofColumn = column -> meet(new NeededError(kind, rows, column));
        return kind == MeasurementErrorMacro.ERROR_BOUND
                ? new WorstCaseErrorBound(ofColumn).of(value)
                : new FirstOrderStandardError(ofColumn).of(value);
    }

    private Expression meet(NeededError need) {
        Expression known = met.get(need);
        if (known == null) {
            known = need.rows.step().schema().has(need.column) ? derive(need) : UNKNOWN;
            met.put(need, known);
        }
        return known;
    }

    private Expression derive(NeededError need) {
        StepWithAddedColumns rows = need.rows;
        Plan step = rows.step();
        var stated = new ArrayList<Expression>();
        for (MetricDefinition metric : rows.metrics()) {
            for (Assignment error :
                    need.kind == MeasurementErrorMacro.ERROR_BOUND ? metric.errorBounds() : metric.standardErrors()) {
                if (error.name().equals(need.column)) {
                    stated.add(attributes.resolve(error.expression(), metric, rows, need.label()));
                }
            }
        }
        if (!stated.isEmpty()) {
            return stated.stream().reduce((one, other) -> greatest(one, other)).orElseThrow();
        }
        if (step.is(Project.KIND)) {
            Expression value = Project.of(step)
                    .inline(Expression.Reference.to(step.schema().field(need.column)));
            return rows.pass(need.label(), List.of(unguarded(need.kind, value, rows.input())));
        }
        if (rows.aggregates()) {
            return ofGroups(need, Aggregate.of(step));
        }
        if (rows.lineage() instanceof Frame frame && step.own().has(need.column)) {
            return ofFrame(need, frame);
        }
        if (rows.lineage() instanceof Lag lag && step.own().has(need.column)) {
            return rows.lagged(
                    lag,
                    need.label(),
                    unguarded(need.kind, lag.value().expression(), rows.input()),
                    unguarded(need.kind, lag.otherwise(), rows.input()));
        }
        List<Expression> below = rows.feeders().stream()
                .filter(input -> input.step().schema().has(need.column))
                .map(input -> meet(new NeededError(need.kind, input, need.column)))
                .toList();
        return below.isEmpty() ? UNKNOWN : rows.pass(need.label(), below);
    }

    private Expression ofGroups(NeededError need, Aggregate aggregate) {
        for (Assignment key : aggregate.keys()) {
            if (key.name().equals(need.column)) {
                Expression error = unguarded(need.kind, key.expression(), need.rows.input());
                return error instanceof Expression.Literal
                        ? error
                        : need.rows.givesFirstRows()
                                ? need.rows.measure(need.label(), "first", List.of(error), null, Type.DOUBLE)
                                : new AggregatedRows(need, key.expression(), null).largest();
            }
        }
        return aggregate.measures().stream()
                .filter(measure -> measure.name().equals(need.column))
                .findFirst()
                .map(measure -> withSampling(need, measure))
                .orElse(UNKNOWN);
    }

    private Expression ofFrame(NeededError need, Frame frame) {
        AggregateCall call = frame.calls().get(need.rows.step().own().indexOf(need.column));
        if (Expression.columnsOf(frame.orderBy().stream().map(Rank.Key::expression))
                .anyMatch(column -> hasError(need, column))) {
            // Which rows are in the frame is itself in doubt.
            return UNKNOWN;
        }
        if (!call.function().equals(Frame.NTH_VALUE) && !call.function().equals(Frame.LAST_VALUE)) {
            return withSampling(need, call);
        }
        var arguments = new ArrayList<>(call.arguments());
        Expression error = unguarded(need.kind, arguments.get(0), need.rows.input());
        arguments.set(0, error);
        return error instanceof Expression.Literal
                ? error
                : need.rows.measure(need.label(), call.function(), arguments, call.filter(), Type.DOUBLE);
    }

    /** Where no error is stated for what is measured, that of sampling stands alone. */
    private Expression withSampling(NeededError need, AggregateCall measure) {
        Expression measured = ofMeasure(need, measure);
        Expression sampled = need.kind == MeasurementErrorMacro.STANDARD_ERROR ? sampling.of(measure, need.rows) : ZERO;
        if (sampled.equals(ZERO)) {
            return measured;
        }
        return isUnknown(measured) || measured.equals(ZERO)
                ? sampled
                : apply("sqrt", plus(times(measured, measured), times(sampled, sampled)));
    }

    private Expression ofMeasure(NeededError need, AggregateCall measure) {
        Expression filter = measure.filter();
        if (filter != null && filter.columns().stream().anyMatch(column -> hasError(need, column))) {
            // Which rows count is itself in doubt.
            return UNKNOWN;
        }
        if (measure.function().equals("count") && !measure.distinct()) {
            return ZERO;
        }
        if (measure.distinct() || measure.arguments().isEmpty()) {
            return UNKNOWN;
        }
        var group = new AggregatedRows(need, measure.arguments().get(0), measure.filter());
        if (isUnknown(group.error) || group.error.equals(ZERO)) {
            return group.error;
        }
        boolean worstCase = need.kind == MeasurementErrorMacro.ERROR_BOUND;
        return switch (measure.function()) {
            case "sum" -> group.ifAllKnown(worstCase ? group.fold("sum", group.error) : group.rootSumOfSquares());
            case "avg" ->
                group.ifAllKnown(
                        worstCase ? group.fold("avg", group.error) : over(group.rootSumOfSquares(), group.size()));
            case "first", "last" -> group.ifAllKnown(group.fold(measure.function(), group.error));
            // No value of a given rank can move further than the value that moves furthest.
            case "min", "max", "median", "percentile" -> worstCase ? group.largest() : UNKNOWN;
            // A standard deviation is a norm, so the triangle inequality bounds its change.
            case "stddev", "stddev_samp" ->
                worstCase
                        ? group.ifAllKnown(over(
                                group.rootSumOfSquares(), apply("sqrt", greatest(ZERO, minus(group.size(), ONE)))))
                        : UNKNOWN;
            default -> UNKNOWN;
        };
    }

    private boolean hasError(NeededError need, String column) {
        Expression error = meet(new NeededError(need.kind, need.rows.input(), column));
        return !isUnknown(error) && !error.equals(ZERO);
    }

    /** The rows of a group that count towards one measure. */
    private final class AggregatedRows {
        private final NeededError need;
        private final Expression counted;
        private final Expression error;

        AggregatedRows(NeededError need, Expression value, @Nullable Expression filter) {
            this.need = need;
            counted = filter == null ? isKnown(value) : Expression.allOf(List.of(filter, isKnown(value)));
            error = unguarded(need.kind, value, need.rows.input());
        }

        Expression fold(String function, Expression value) {
            return need.rows.measure(need.label(), function, List.of(value), counted, Type.DOUBLE);
        }

        Expression size() {
            return count(List.of());
        }

        Expression largest() {
            return error instanceof Expression.Literal ? error : ifAllKnown(fold("max", error));
        }

        Expression rootSumOfSquares() {
            return apply("sqrt", fold("sum", times(error, error)));
        }

        /** One row whose error is not known makes the group's unknown. */
        Expression ifAllKnown(Expression result) {
            return error instanceof Expression.Literal
                    ? result
                    : choose(compare(count(List.of(error)), "=", size()), result, UNKNOWN);
        }

        private Expression count(List<Expression> arguments) {
            return real(need.rows.measure(need.label(), "count", arguments, counted, Type.BIGINT));
        }
    }
}
