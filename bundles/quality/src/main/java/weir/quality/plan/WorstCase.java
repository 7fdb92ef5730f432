package weir.quality.plan;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** The worst-case error of an expression, by interval arithmetic. It is NULL past a function that is not known here. */
record WorstCase(Function<String, Expression> ofColumn) {
    Expression of(Expression value) {
        if (value.columns().isEmpty()) {
            return Formulas.ZERO;
        }
        if (value instanceof Expression.Reference column) {
            return ofColumn.apply(column.name());
        }
        if (!(value instanceof Expression.Call call)
                || !call.arguments().stream()
                        .allMatch(argument -> argument.type().isNumeric())) {
            return Formulas.UNKNOWN;
        }
        List<Expression> arguments = call.arguments();
        Expression first = arguments.get(0);
        Expression last = arguments.get(arguments.size() - 1);
        return switch (call.function()) {
            case "+", "-" -> Formulas.plus(of(first), of(last));
            case "negate", "abs" -> of(first);
            case "cast" -> call.type() == Type.DOUBLE ? of(first) : Formulas.UNKNOWN;
            case "*" -> Formulas.plus(firstOrder(first, last), Formulas.times(of(first), of(last)));
            case "/" -> quotient(first, last);
            case "least", "greatest" -> largest(arguments);
            case "coalesce" -> firstKnown(arguments);
            case "sqrt", "exp", "ln", "log10", "floor", "ceil", "round", "power" -> monotone(call);
            default -> Formulas.UNKNOWN;
        };
    }

    private Expression firstOrder(Expression left, Expression right) {
        return Formulas.plus(Formulas.times(size(left), of(right)), Formulas.times(size(right), of(left)));
    }

    /** There is no bound where the divisor may be zero. */
    private Expression quotient(Expression dividend, Expression divisor) {
        if (of(divisor).equals(Formulas.ZERO)) {
            return Formulas.over(of(dividend), size(divisor));
        }
        Expression least = Formulas.minus(size(divisor), of(divisor));
        return ifPositive(least, Formulas.over(firstOrder(dividend, divisor), Formulas.times(size(divisor), least)));
    }

    private Expression largest(List<Expression> values) {
        List<Expression> errors = values.stream()
                .map(value -> Formulas.choose(Formulas.isNull(value), Formulas.ZERO, of(value)))
                .toList();
        return Formulas.whereKnown(Formulas.sum(errors), Formulas.greatest(errors.toArray(Expression[]::new)));
    }

    private Expression firstKnown(List<Expression> values) {
        Expression first = values.get(0);
        return values.size() == 1
                ? of(first)
                : Formulas.choose(Formulas.isNull(first), firstKnown(values.subList(1, values.size())), of(first));
    }

    /** Such a function is furthest off at an end of its first argument's interval. */
    private Expression monotone(Expression.Call call) {
        Expression argument = call.arguments().get(0);
        Expression error = of(argument);
        List<Expression> others = call.arguments().subList(1, call.arguments().size());
        if (Formulas.isUnknown(error)
                || argument.type() != Type.DOUBLE
                || others.stream().anyMatch(other -> !other.columns().isEmpty())) {
            return Formulas.UNKNOWN;
        }
        Function<Expression, Expression> distance = end -> Formulas.abs(Formulas.minus(
                Formulas.real(new Expression.Call(
                        call.function(),
                        Stream.concat(Stream.of(end), others.stream()).toList(),
                        call.type())),
                Formulas.real(call)));
        Expression below = distance.apply(Formulas.minus(argument, error));
        Expression above = distance.apply(Formulas.plus(argument, error));
        Expression furthest = Formulas.whereKnown(Formulas.plus(below, above), Formulas.greatest(below, above));
        return switch (call.function()) {
            case "power" -> ifPositive(Formulas.minus(size(argument), error), furthest);
            case "sqrt", "ln", "log10" -> ifPositive(Formulas.minus(argument, error), furthest);
            default -> furthest;
        };
    }

    private static Expression ifPositive(Expression test, Expression value) {
        return Formulas.choose(Formulas.compare(test, ">", Formulas.ZERO), value, Formulas.UNKNOWN);
    }

    private static Expression size(Expression value) {
        return Formulas.abs(Formulas.real(value));
    }
}
