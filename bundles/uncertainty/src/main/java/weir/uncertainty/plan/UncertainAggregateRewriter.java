package weir.uncertainty.plan;

import static weir.uncertainty.symbolic.FunctionCallBuilder.ONE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.TRUE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.ZERO;
import static weir.uncertainty.symbolic.FunctionCallBuilder.both;
import static weir.uncertainty.symbolic.FunctionCallBuilder.choose;
import static weir.uncertainty.symbolic.FunctionCallBuilder.isNull;
import static weir.uncertainty.symbolic.FunctionCallBuilder.nullOf;
import static weir.uncertainty.symbolic.FunctionCallBuilder.real;
import static weir.uncertainty.symbolic.FunctionCallBuilder.test;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.RowGrouping;
import weir.api.data.Type;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.property.TemporalForm;
import weir.uncertainty.functions.DistributionSumAggregate;
import weir.uncertainty.symbolic.FunctionCallBuilder;
import weir.uncertainty.symbolic.ProbabilityQuestionCompiler;
import weir.uncertainty.symbolic.RandomVariable;
import weir.uncertainty.symbolic.RandomVariableSharing;
import weir.uncertainty.symbolic.UnsupportedUncertaintyException;

/**
 * Gives each uncertain COUNT, SUM and AVG a hidden measure, whose result is its distribution. What cannot be worked out is refused only when
 * something asks about it.
 */
final class UncertainAggregateRewriter {
    private final Aggregate aggregate;
    private final RowUncertainty rows;
    private final UncertaintyRewriteContext lowering;
    private final UncertainExpressionRewriter expressions;
    private final String group;
    private final List<AggregateCall> measures = new ArrayList<>();
    private final List<AggregateCall> hidden = new ArrayList<>();
    private RowUncertainty groups = RowUncertainty.NONE;

    private UncertainAggregateRewriter(Aggregate aggregate, RowUncertainty rows, UncertaintyRewriteContext lowering) {
        this.aggregate = aggregate;
        this.rows = rows;
        this.lowering = lowering;
        expressions = lowering.uncertainExpressions(rows);
        group = lowering.fresh("group", Type.STRING).name();
    }

    /** @param aggregate over the plan of {@code input} */
    static StepWithUncertainty lower(
            Aggregate aggregate, StepWithUncertainty input, UncertaintyRewriteContext lowering) {
        return new UncertainAggregateRewriter(aggregate, input.uncertainty(), lowering).lower();
    }

    private StepWithUncertainty lower() {
        List<Assignment> keys = aggregate.keys().stream()
                .map(key -> new Assignment(key.name(), expressions.certain(key.expression(), "GROUP BY or DISTINCT")))
                .toList();
        Expression filled = rows.mayBeAbsent()
                ? test("=", total(DistributionSumAggregate.PRESENCE, ONE, Type.DOUBLE, false), ONE)
                : TRUE;
        boolean alwaysHasRow = aggregate.includeEmpty() != null || (keys.isEmpty() && !isStepped());
        groups = groups.filledWhere(alwaysHasRow ? TRUE : filled);
        aggregate.measures().forEach(measure -> add(measure, filled));
        measures.addAll(hidden);
        return new StepWithUncertainty(
                aggregate.with(aggregate.input(), keys, measures).plan(), groups);
    }

    private void add(AggregateCall measure, Expression filled) {
        boolean counts = measure.function().equals("count") && !measure.distinct();
        Expression counted = measure.filter() == null ? TRUE : expressions.truth(measure.filter());
        List<Expression> arguments =
                measure.arguments().stream().map(expressions::truth).toList();
        if (counts && !arguments.stream().allMatch(rows::isCertain)) {
            counted = both(
                    counted,
                    expressions.truth(test("not", isNull(measure.arguments().get(0)))));
            arguments = List.of();
        }
        if (!rows.mayBeAbsent() && rows.isCertain(counted) && arguments.stream().allMatch(rows::isCertain)) {
            measures.add(over(measure, arguments, counted));
            return;
        }
        measures.add(over(
                measure,
                measure.arguments().stream().map(expressions::recorded).toList(),
                measure.filter() == null ? TRUE : expressions.recorded(measure.filter())));
        boolean recorded = !rows.mayBeAbsent()
                && rows.isRecorded(counted)
                && arguments.stream().allMatch(rows::isRecorded);
        if (measure.distinct()
                || !measure.type().isNumber()
                || !Set.of("count", "sum", "avg").contains(measure.function())) {
            String name = measure.function().toUpperCase(Locale.ROOT) + (measure.distinct() ? " with DISTINCT" : "");
            groups = lowering.withUnknown(
                    groups,
                    measure.field(),
                    "the distribution of " + name
                            + " is not known; use COUNT, SUM or AVG, as in PROBABILITY(COUNT(*) FILTER (WHERE x > 3) > 0),"
                            + " or put RECORDED around it",
                    recorded);
            return;
        }
        Expression none = nullOf(Type.DOUBLE);
        Expression added = arguments.isEmpty()
                ? ONE
                : counts ? choose(isNull(arguments.get(0)), none, ONE) : real(arguments.get(0));
        boolean averages = measure.function().equals("avg");
        Expression total = total(
                DistributionSumAggregate.of(averages, lowering.isShaped()),
                choose(counted, added, none),
                measure.type(),
                recorded);
        Expression ofNoRows = averages
                ? none
                : measure.type() == Type.BIGINT
                        ? new Expression.Literal(0L, Type.BIGINT)
                        : FunctionCallBuilder.cast(ZERO, measure.type());
        groups = groups.withValue(measure.name(), choose(filled, total, ofNoRows));
    }

    private static AggregateCall over(AggregateCall measure, List<Expression> arguments, Expression filter) {
        return new AggregateCall(
                measure.name(),
                measure.function(),
                arguments,
                measure.distinct(),
                filter.equals(TRUE) ? null : filter,
                measure.type());
    }

    /** A new variable of the groups, for the total of what each row adds. */
    private Expression total(DistributionSumAggregate sumAggregate, Expression added, Type type, boolean recorded) {
        RandomVariable variable;
        try {
            variable = measured(sumAggregate, added, recorded);
        } catch (UnsupportedUncertaintyException unsupportedUncertainty) {
            variable = RandomVariable.unknown(unsupportedUncertainty.reason(), recorded);
        }
        Expression.Reference name = lowering.fresh("variable", type);
        groups = groups.with(name.name(), variable);
        return name;
    }

    private RandomVariable measured(DistributionSumAggregate sumAggregate, Expression added, boolean recorded) {
        if (lowering.context().properties(aggregate.plan()).form() == TemporalForm.GROWING_RELATION) {
            throw new UnsupportedUncertaintyException(
                    "DISTINCT on a live stream gives a row before all that could make it exist have come; add a window");
        }
        ProbabilityQuestionCompiler compiler = lowering.compiler(rows);
        List<RandomVariable> behind = compiler.variablesIn(List.of(added, rows.present()));
        RandomVariableSharing sharing = behind.stream()
                .map(RandomVariable::sharing)
                .max(Comparator.naturalOrder())
                .orElse(RandomVariableSharing.NONE);
        if (sharing != RandomVariableSharing.NONE
                && (sharing != RandomVariableSharing.ACROSS_WINDOWS || aggregate.extent() == RowGrouping.WHOLE)) {
            throw sharing.unsupportedUncertainty();
        }
        Expression argument = choose(
                Expression.allOf(rows.checks()),
                compiler.read(sumAggregate.reading(), added, rows.present()),
                nullOf(Type.STRING));
        Expression.Reference distribution = lowering.fresh("law", Type.STRING);
        hidden.add(sumAggregate.measure(distribution.name(), argument));
        Set<String> sources =
                behind.stream().flatMap(variable -> variable.sources().stream()).collect(Collectors.toSet());
        return new RandomVariable(
                sumAggregate == DistributionSumAggregate.PRESENCE
                        ? RandomVariable.VariableKind.PRESENCE
                        : RandomVariable.VariableKind.TOTAL,
                distribution,
                sources,
                group,
                Map.of(),
                sharing,
                recorded,
                null);
    }

    private boolean isStepped() {
        return aggregate.extent() == RowGrouping.STEP || aggregate.extent() == RowGrouping.REVISED;
    }
}
