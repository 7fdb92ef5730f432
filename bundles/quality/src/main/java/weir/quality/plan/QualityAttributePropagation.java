package weir.quality.plan;

import static weir.quality.plan.DoubleExpressionBuilder.*;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import weir.api.algebra.Join;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.quality.metric.Combine;
import weir.quality.steps.ExpressionMetricOperator;

/** Brings an attribute from the relation that declares it up to the step that asks for it. */
final class QualityAttributePropagation {
    private static final Expression NO_REASON = new Expression.Literal(null, Type.STRING);

    private final Map<NeededAttribute, Expression> met = new HashMap<>();
    private final Map<List<Object>, Expression> stepColumns = new HashMap<>();
    private final MeasurementErrorPropagation errors = new MeasurementErrorPropagation(this);

    /** What there is to know of an attribute. */
    private enum Aspect {
        VALUE("quality"),
        /** The number of rows that a mean stands for. It is of no use where the value is NULL. */
        WEIGHT("weight"),
        REASON("reason");

        final String word;

        Aspect(String word) {
            this.word = word;
        }
    }

    private record NeededAttribute(StepWithAddedColumns rows, QualityAttributeReference request, Aspect aspect) {
        String label() {
            return aspect.word + "(" + request.name() + ")";
        }

        Expression lacking() {
            return aspect == Aspect.REASON ? NO_REASON : aspect == Aspect.WEIGHT ? ONE : UNKNOWN;
        }
    }

    /** An expression over a step's rows, with the markers of this bundle replaced. */
    Expression resolve(Expression expression, StepWithAddedColumns rows) {
        return expression.transform(part -> {
            if (!(part instanceof Expression.Marker marker)) {
                return part;
            }
            Aspect aspect = marker.type() == Type.STRING ? Aspect.REASON : Aspect.VALUE;
            return QualityAttributeReference.in(marker)
                    .map(request -> meet(new NeededAttribute(rows, request, aspect)))
                    .or(() -> MeasurementErrorMacro.behind(marker)
                            .map(macro -> errors.of(macro, marker.arguments().get(0), rows)))
                    .orElse(part);
        });
    }

    /** One of a metric's expressions, over the rows of its note and the steps that it reads. */
    Expression resolve(Expression expression, MetricDefinition metric, StepWithAddedColumns note, String label) {
        return resolve(
                expression.transform(part -> metric.stepFor(part)
                        .map(step -> {
                            List<Object> key = List.of(note, metric.header(), step.column());
                            Expression column = stepColumns.get(key);
                            if (column == null) {
                                Parameters parameters =
                                        step.parameters().mapExpressions(inner -> resolve(inner, metric, note, label));
                                if (step.inOrder()) {
                                    note.order();
                                }
                                column = note.append(
                                        label,
                                        step.operator(),
                                        parameters,
                                        step.column().type());
                                stepColumns.put(key, column);
                            }
                            return column;
                        })
                        .orElse(part)),
                note);
    }

    private Expression meet(NeededAttribute need) {
        Expression known = met.get(need);
        if (known == null) {
            known = need.rows
                    .header(need.request.name())
                    .map(header -> derive(need, header))
                    .orElse(need.lacking());
            met.put(need, known);
        }
        return known;
    }

    private Expression derive(NeededAttribute need, MetricSignature header) {
        StepWithAddedColumns rows = need.rows;
        Optional<MetricDefinition> declared = rows.metrics().stream()
                .filter(metric -> metric.header().equals(header))
                .findFirst();
        if (declared.isPresent() && need.request.sides().isEmpty()) {
            return declared(need, declared.get());
        }
        if (rows.aggregates()) {
            return folded(need, header);
        }
        if (rows.lineage() instanceof Join join && join.subquery() != null) {
            return meet(new NeededAttribute(rows.input(), need.request, need.aspect));
        }
        return rows.joins()
                ? joined(need, header)
                : rows.pass(
                        need.label(),
                        rows.feeders().stream()
                                .map(input -> meet(new NeededAttribute(input, need.request, need.aspect)))
                                .toList());
    }

    /** A value is made a column here, so that it is NULL where an outer join finds no row. */
    private Expression declared(NeededAttribute need, MetricDefinition metric) {
        if (need.aspect == Aspect.WEIGHT) {
            return rowsBehind(need.rows);
        }
        Expression formula = need.aspect == Aspect.VALUE ? metric.value() : metric.reason();
        Expression value = resolve(formula, metric, need.rows, need.label());
        Type type = need.lacking().type();
        return value instanceof Expression.Reference && value.type() == type
                ? value
                : need.rows.append(
                        need.label(),
                        ExpressionMetricOperator.KIND,
                        ExpressionMetricOperator.parameters(value.type().isNumber() ? real(value) : value),
                        type);
    }

    private Expression folded(NeededAttribute need, MetricSignature header) {
        StepWithAddedColumns groups = need.rows;
        Function<Aspect, Expression> below = aspect -> meet(new NeededAttribute(groups.input(), need.request, aspect));
        BiFunction<String, Expression, Expression> fold =
                (function, value) -> groups.measure(need.label(), function, List.of(value), null, value.type());
        if (groups.givesFirstRows()) {
            return fold.apply("first", below.apply(need.aspect));
        }
        Expression value = below.apply(Aspect.VALUE);
        if (need.aspect == Aspect.REASON) {
            Expression badness = header.isWorseWhenGreater() ? value : apply("negate", value);
            return groups.measure(
                    need.label(),
                    WorstReasonAggregate.NAME,
                    List.of(badness, below.apply(Aspect.REASON)),
                    null,
                    Type.STRING);
        }
        if (need.aspect == Aspect.VALUE && header.combine() != Combine.MEAN) {
            return fold.apply(header.combine().name().toLowerCase(Locale.ROOT), value);
        }
        Expression weight = below.apply(Aspect.WEIGHT);
        if (need.aspect == Aspect.WEIGHT) {
            return weight.equals(ONE)
                    ? real(groups.measure(need.label(), "count", List.of(value), null, Type.BIGINT))
                    : fold.apply("sum", whereKnown(value, weight));
        }
        return weight.equals(ONE)
                ? fold.apply("avg", value)
                : over(
                        fold.apply("sum", times(value, weight)),
                        meet(new NeededAttribute(groups, need.request, Aspect.WEIGHT)));
    }

    /** A row of a join stands on both sides, so an attribute that both have is folded like that of a group. */
    private Expression joined(NeededAttribute need, MetricSignature header) {
        QualityAttributeReference request = need.request.belowJoin();
        List<StepWithAddedColumns> sides = IntStream.range(0, 2)
                .filter(need.request::follows)
                .mapToObj(need.rows.feeders()::get)
                .filter(side -> side.header(request.name()).isPresent())
                .toList();
        Function<Aspect, List<Expression>> below = aspect -> sides.stream()
                .map(side -> meet(new NeededAttribute(side, request, aspect)))
                .toList();
        if (sides.size() == 1) {
            return below.apply(need.aspect).get(0);
        }
        Expression left = below.apply(Aspect.VALUE).get(0);
        Expression right = below.apply(Aspect.VALUE).get(1);
        if (need.aspect == Aspect.REASON) {
            List<Expression> reasons = below.apply(Aspect.REASON);
            Expression worst = header.isWorseWhenGreater() ? greatest(left, right) : least(left, right);
            return choose(compare(left, "=", worst), reasons.get(0), firstKnown(reasons.get(1), reasons.get(0)));
        }
        if (need.aspect == Aspect.VALUE && header.combine() != Combine.MEAN) {
            return header.combine() == Combine.MIN
                    ? least(left, right)
                    : header.combine() == Combine.MAX
                            ? greatest(left, right)
                            : firstKnown(plus(left, right), firstKnown(left, right));
        }
        Expression leftWeight =
                choose(isNull(left), ZERO, below.apply(Aspect.WEIGHT).get(0));
        Expression rightWeight =
                choose(isNull(right), ZERO, below.apply(Aspect.WEIGHT).get(1));
        Expression weight = plus(leftWeight, rightWeight);
        return need.aspect == Aspect.WEIGHT
                ? weight
                : over(
                        plus(times(firstKnown(left, ZERO), leftWeight), times(firstKnown(right, ZERO), rightWeight)),
                        weight);
    }

    /** The number of a stream's or a table's rows that each row stands for. */
    private Expression rowsBehind(StepWithAddedColumns rows) {
        var need = new NeededAttribute(rows, new QualityAttributeReference("", ""), Aspect.WEIGHT);
        Expression behind = met.get(need);
        if (behind == null) {
            List<Expression> below =
                    rows.feeders().stream().map(this::rowsBehind).toList();
            if (below.isEmpty() || rows.givesFirstRows()) {
                behind = ONE;
            } else if (rows.aggregates()) {
                behind = rows.measure("rows()", "sum", below, null, Type.DOUBLE);
            } else if (rows.joins()) {
                behind = below.stream().allMatch(ONE::equals) ? ONE : greatest(below.get(0), below.get(1));
            } else {
                behind = rows.pass("rows()", below);
            }
            met.put(need, behind);
        }
        return behind;
    }
}
