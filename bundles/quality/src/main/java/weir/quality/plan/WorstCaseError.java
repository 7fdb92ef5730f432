package weir.quality.plan;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** The worst-case error of an expression, by interval arithmetic. It is NULL past a function that is not known here. */
record WorstCaseError(Function<String, Expression> ofColumn) {
    Expression of(Expression value) {
        if (value.columns().isEmpty()) {
            return DoubleExpressions.ZERO;
        }
        if (value instanceof Expression.Reference column) {
            return ofColumn.apply(column.name());
        }
        if (!(value instanceof Expression.Call call)
                || !call.arguments().stream()
                        .allMatch(argument -> argument.type().isNumeric())) {
            return DoubleExpressions.UNKNOWN;
        }
        List<Expression> arguments = call.arguments();
        Expression first = arguments.get(0);
        Expression last = arguments.get(arguments.size() - 1);
        return switch (call.function()) {
            case "+", "-" -> DoubleExpressions.plus(of(first), of(last));
            case "negate", "abs" -> of(first);
            case "cast" -> call.type() == Type.DOUBLE ? of(first) : DoubleExpressions.UNKNOWN;
            case "*" -> DoubleExpressions.plus(firstOrder(first, last), DoubleExpressions.times(of(first), of(last)));
            case "/" -> quotient(first, last);
            case "least", "greatest" -> largest(arguments);
            case "coalesce" -> firstKnown(arguments);
            case "sqrt", "exp", "ln", "log10", "floor", "ceil", "round", "power" -> monotone(call);
            default -> DoubleExpressions.UNKNOWN;
        };
    }

    private Expression firstOrder(Expression left, Expression right) {
        return DoubleExpressions.plus(
                DoubleExpressions.times(size(left), of(right)), DoubleExpressions.times(size(right), of(left)));
    }

    /** There is no bound where the divisor may be zero. */
    private Expression quotient(Expression dividend, Expression divisor) {
        if (of(divisor).equals(DoubleExpressions.ZERO)) {
            return DoubleExpressions.over(of(dividend), size(divisor));
        }
        Expression least = DoubleExpressions.minus(size(divisor), of(divisor));
        return ifPositive(
                least,
                DoubleExpressions.over(firstOrder(dividend, divisor), DoubleExpressions.times(size(divisor), least)));
    }

    private Expression largest(List<Expression> values) {
        List<Expression> errors = values.stream()
                .map(value ->
                        DoubleExpressions.choose(DoubleExpressions.isNull(value), DoubleExpressions.ZERO, of(value)))
                .toList();
        return DoubleExpressions.whereKnown(
                DoubleExpressions.sum(errors), DoubleExpressions.greatest(errors.toArray(Expression[]::new)));
    }

    private Expression firstKnown(List<Expression> values) {
        Expression first = values.get(0);
        return values.size() == 1
                ? of(first)
                : DoubleExpressions.choose(
                        DoubleExpressions.isNull(first), firstKnown(values.subList(1, values.size())), of(first));
    }

    /** Such a function is furthest off at an end of its first argument's interval. */
    private Expression monotone(Expression.Call call) {
        Expression argument = call.arguments().get(0);
        Expression error = of(argument);
        List<Expression> others = call.arguments().subList(1, call.arguments().size());
        if (DoubleExpressions.isUnknown(error)
                || argument.type() != Type.DOUBLE
                || others.stream().anyMatch(other -> !other.columns().isEmpty())) {
            return DoubleExpressions.UNKNOWN;
        }
        Function<Expression, Expression> distance = end -> DoubleExpressions.abs(DoubleExpressions.minus(
                DoubleExpressions.real(new Expression.Call(
                        call.function(),
                        Stream.concat(Stream.of(end), others.stream()).toList(),
                        call.type())),
                DoubleExpressions.real(call)));
        Expression below = distance.apply(DoubleExpressions.minus(argument, error));
        Expression above = distance.apply(DoubleExpressions.plus(argument, error));
        Expression furthest = DoubleExpressions.whereKnown(
                DoubleExpressions.plus(below, above), DoubleExpressions.greatest(below, above));
        return switch (call.function()) {
            case "power" -> ifPositive(DoubleExpressions.minus(size(argument), error), furthest);
            case "sqrt", "ln", "log10" -> ifPositive(DoubleExpressions.minus(argument, error), furthest);
            default -> furthest;
        };
    }

    private static Expression ifPositive(Expression test, Expression value) {
        return DoubleExpressions.choose(
                DoubleExpressions.compare(test, ">", DoubleExpressions.ZERO), value, DoubleExpressions.UNKNOWN);
    }

    private static Expression size(Expression value) {
        return DoubleExpressions.abs(DoubleExpressions.real(value));
    }
}
