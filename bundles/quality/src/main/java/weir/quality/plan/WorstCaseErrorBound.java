package weir.quality.plan;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;

/** The worst-case error of an expression, by interval arithmetic. It is NULL past a function that is not known here. */
record WorstCaseErrorBound(Function<String, Expression> ofColumn) {
    Expression of(Expression value) {
        if (value.columns().isEmpty()) {
            return DoubleExpressionBuilder.ZERO;
        }
        if (value instanceof Expression.Reference column) {
            return ofColumn.apply(column.name());
        }
        if (!(value instanceof Expression.Call call)
                || !call.arguments().stream()
                        .allMatch(argument -> argument.type().isNumber())) {
            return DoubleExpressionBuilder.UNKNOWN;
        }
        List<Expression> arguments = call.arguments();
        Expression first = arguments.get(0);
        Expression last = arguments.get(arguments.size() - 1);
        return switch (call.function()) {
            case "+", "-" -> DoubleExpressionBuilder.plus(of(first), of(last));
            case "negate", "abs" -> of(first);
            case "cast" -> TypeCoercion.widens(first.type(), call.type()) ? of(first) : DoubleExpressionBuilder.UNKNOWN;
            case "*" ->
                DoubleExpressionBuilder.plus(
                        firstOrder(first, last), DoubleExpressionBuilder.times(of(first), of(last)));
            case "/" -> quotient(first, last);
            case "least", "greatest" -> largest(arguments);
            case "coalesce" -> firstKnown(arguments);
            case "sqrt", "exp", "ln", "log10", "floor", "ceil", "round", "power" -> monotone(call);
            default -> DoubleExpressionBuilder.UNKNOWN;
        };
    }

    private Expression firstOrder(Expression left, Expression right) {
        return DoubleExpressionBuilder.plus(
                DoubleExpressionBuilder.times(size(left), of(right)),
                DoubleExpressionBuilder.times(size(right), of(left)));
    }

    /** There is no bound where the divisor may be zero. */
    private Expression quotient(Expression dividend, Expression divisor) {
        if (of(divisor).equals(DoubleExpressionBuilder.ZERO)) {
            return DoubleExpressionBuilder.over(of(dividend), size(divisor));
        }
        Expression least = DoubleExpressionBuilder.minus(size(divisor), of(divisor));
        return ifPositive(
                least,
                DoubleExpressionBuilder.over(
                        firstOrder(dividend, divisor), DoubleExpressionBuilder.times(size(divisor), least)));
    }

    private Expression largest(List<Expression> values) {
        List<Expression> errors = values.stream()
                .map(value -> DoubleExpressionBuilder.choose(
                        DoubleExpressionBuilder.isNull(value), DoubleExpressionBuilder.ZERO, of(value)))
                .toList();
        return DoubleExpressionBuilder.whereKnown(
                DoubleExpressionBuilder.sum(errors),
                DoubleExpressionBuilder.greatest(errors.toArray(Expression[]::new)));
    }

    private Expression firstKnown(List<Expression> values) {
        Expression first = values.get(0);
        return values.size() == 1
                ? of(first)
                : DoubleExpressionBuilder.choose(
                        DoubleExpressionBuilder.isNull(first), firstKnown(values.subList(1, values.size())), of(first));
    }

    /** Such a function is furthest off at an end of its first argument's interval. */
    private Expression monotone(Expression.Call call) {
        Expression given = call.arguments().get(0);
        Expression argument = given.type() instanceof Type.Decimal ? DoubleExpressionBuilder.real(given) : given;
        Expression error = of(argument);
        List<Expression> others = call.arguments().subList(1, call.arguments().size());
        if (DoubleExpressionBuilder.isUnknown(error)
                || argument.type() != Type.DOUBLE
                || others.stream().anyMatch(other -> !other.columns().isEmpty())) {
            return DoubleExpressionBuilder.UNKNOWN;
        }
        Function<Expression, Expression> distance = end -> DoubleExpressionBuilder.abs(DoubleExpressionBuilder.minus(
                DoubleExpressionBuilder.real(new Expression.Call(
                        call.function(),
                        Stream.concat(Stream.of(end), others.stream()).toList(),
                        Type.DOUBLE)),
                DoubleExpressionBuilder.real(call)));
        Expression below = distance.apply(DoubleExpressionBuilder.minus(argument, error));
        Expression above = distance.apply(DoubleExpressionBuilder.plus(argument, error));
        Expression furthest = DoubleExpressionBuilder.whereKnown(
                DoubleExpressionBuilder.plus(below, above), DoubleExpressionBuilder.greatest(below, above));
        return switch (call.function()) {
            case "power" -> ifPositive(DoubleExpressionBuilder.minus(size(argument), error), furthest);
            case "sqrt", "ln", "log10" -> ifPositive(DoubleExpressionBuilder.minus(argument, error), furthest);
            default -> furthest;
        };
    }

    private static Expression ifPositive(Expression test, Expression value) {
        return DoubleExpressionBuilder.choose(
                DoubleExpressionBuilder.compare(test, ">", DoubleExpressionBuilder.ZERO),
                value,
                DoubleExpressionBuilder.UNKNOWN);
    }

    private static Expression size(Expression value) {
        return DoubleExpressionBuilder.abs(DoubleExpressionBuilder.real(value));
    }
}
