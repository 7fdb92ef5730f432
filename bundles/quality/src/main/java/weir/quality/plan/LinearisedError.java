package weir.quality.plan;

import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** The standard error of an expression, to first order. Columns are independent, but one that is read twice is itself. */
record LinearisedError(Function<String, Expression> ofColumn) {
    Expression of(Expression value) {
        List<Expression> terms = new TreeSet<>(value.columns())
                .stream()
                        .map(column -> DoubleExpressions.times(slope(value, column), ofColumn.apply(column)))
                        .filter(term -> !term.equals(DoubleExpressions.ZERO))
                        .toList();
        return terms.size() <= 1
                ? DoubleExpressions.abs(DoubleExpressions.sum(terms))
                : DoubleExpressions.apply(
                        "sqrt",
                        DoubleExpressions.sum(terms.stream()
                                .map(term -> DoubleExpressions.times(term, term))
                                .toList()));
    }

    /** The derivative by one column. */
    private static Expression slope(Expression value, String column) {
        if (!value.columns().contains(column)) {
            return DoubleExpressions.ZERO;
        }
        if (value instanceof Expression.Reference) {
            return DoubleExpressions.ONE;
        }
        if (!(value instanceof Expression.Call call)
                || !call.arguments().stream()
                        .allMatch(argument -> argument.type().isNumeric())) {
            return DoubleExpressions.UNKNOWN;
        }
        Expression left = call.arguments().get(0);
        Expression right = call.arguments().get(call.arguments().size() - 1);
        Expression first = DoubleExpressions.real(left);
        Expression second = DoubleExpressions.real(right);
        Expression ofFirst = slope(left, column);
        Expression ofSecond = call.arguments().size() == 2 ? slope(right, column) : DoubleExpressions.ZERO;
        return switch (call.function()) {
            case "+" -> DoubleExpressions.plus(ofFirst, ofSecond);
            case "-" -> DoubleExpressions.minus(ofFirst, ofSecond);
            case "*" ->
                DoubleExpressions.plus(
                        DoubleExpressions.times(ofFirst, second), DoubleExpressions.times(first, ofSecond));
            case "/" ->
                DoubleExpressions.over(
                        DoubleExpressions.minus(
                                ofFirst, DoubleExpressions.times(DoubleExpressions.real(call), ofSecond)),
                        second);
            case "negate" -> DoubleExpressions.minus(DoubleExpressions.ZERO, ofFirst);
            case "cast" -> call.type() == Type.DOUBLE ? ofFirst : DoubleExpressions.UNKNOWN;
            case "abs" ->
                DoubleExpressions.choose(
                        DoubleExpressions.compare(first, "<", DoubleExpressions.ZERO),
                        DoubleExpressions.minus(DoubleExpressions.ZERO, ofFirst),
                        ofFirst);
            case "sqrt" -> DoubleExpressions.over(ofFirst, DoubleExpressions.times(DoubleExpressions.number(2), call));
            case "exp" -> DoubleExpressions.times(ofFirst, call);
            case "ln" -> DoubleExpressions.over(ofFirst, first);
            case "log10" ->
                DoubleExpressions.over(ofFirst, DoubleExpressions.times(first, DoubleExpressions.number(Math.log(10))));
            case "power" ->
                ofSecond.equals(DoubleExpressions.ZERO)
                        ? DoubleExpressions.times(
                                DoubleExpressions.times(ofFirst, second),
                                DoubleExpressions.apply(
                                        "power", first, DoubleExpressions.minus(second, DoubleExpressions.ONE)))
                        : DoubleExpressions.UNKNOWN;
            default -> DoubleExpressions.UNKNOWN;
        };
    }
}
