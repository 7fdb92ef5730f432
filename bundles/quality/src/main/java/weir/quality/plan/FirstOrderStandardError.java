package weir.quality.plan;

import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import weir.api.function.TypeCoercion;
import weir.api.plan.Expression;

/** The standard error of an expression, to first order. Columns are independent, but one that is read twice is itself. */
record FirstOrderStandardError(Function<String, Expression> ofColumn) {
    Expression of(Expression value) {
        List<Expression> terms = new TreeSet<>(value.columns())
                .stream()
                        .map(column -> DoubleExpressionBuilder.times(slope(value, column), ofColumn.apply(column)))
                        .filter(term -> !term.equals(DoubleExpressionBuilder.ZERO))
                        .toList();
        return terms.size() <= 1
                ? DoubleExpressionBuilder.abs(DoubleExpressionBuilder.sum(terms))
                : DoubleExpressionBuilder.apply(
                        "sqrt",
                        DoubleExpressionBuilder.sum(terms.stream()
                                .map(term -> DoubleExpressionBuilder.times(term, term))
                                .toList()));
    }

    /** The derivative by one column. */
    private static Expression slope(Expression value, String column) {
        if (!value.columns().contains(column)) {
            return DoubleExpressionBuilder.ZERO;
        }
        if (value instanceof Expression.Reference) {
            return DoubleExpressionBuilder.ONE;
        }
        if (!(value instanceof Expression.Call call)
                || !call.arguments().stream()
                        .allMatch(argument -> argument.type().isNumber())) {
            return DoubleExpressionBuilder.UNKNOWN;
        }
        Expression left = call.arguments().get(0);
        Expression right = call.arguments().get(call.arguments().size() - 1);
        Expression first = DoubleExpressionBuilder.real(left);
        Expression second = DoubleExpressionBuilder.real(right);
        Expression ofFirst = slope(left, column);
        Expression ofSecond = call.arguments().size() == 2 ? slope(right, column) : DoubleExpressionBuilder.ZERO;
        return switch (call.function()) {
            case "+" -> DoubleExpressionBuilder.plus(ofFirst, ofSecond);
            case "-" -> DoubleExpressionBuilder.minus(ofFirst, ofSecond);
            case "*" ->
                DoubleExpressionBuilder.plus(
                        DoubleExpressionBuilder.times(ofFirst, second), DoubleExpressionBuilder.times(first, ofSecond));
            case "/" ->
                DoubleExpressionBuilder.over(
                        DoubleExpressionBuilder.minus(
                                ofFirst, DoubleExpressionBuilder.times(DoubleExpressionBuilder.real(call), ofSecond)),
                        second);
            case "negate" -> DoubleExpressionBuilder.minus(DoubleExpressionBuilder.ZERO, ofFirst);
            case "cast" -> TypeCoercion.widens(left.type(), call.type()) ? ofFirst : DoubleExpressionBuilder.UNKNOWN;
            case "abs" ->
                DoubleExpressionBuilder.choose(
                        DoubleExpressionBuilder.compare(first, "<", DoubleExpressionBuilder.ZERO),
                        DoubleExpressionBuilder.minus(DoubleExpressionBuilder.ZERO, ofFirst),
                        ofFirst);
            case "sqrt" ->
                DoubleExpressionBuilder.over(
                        ofFirst, DoubleExpressionBuilder.times(DoubleExpressionBuilder.number(2), call));
            case "exp" -> DoubleExpressionBuilder.times(ofFirst, call);
            case "ln" -> DoubleExpressionBuilder.over(ofFirst, first);
            case "log10" ->
                DoubleExpressionBuilder.over(
                        ofFirst, DoubleExpressionBuilder.times(first, DoubleExpressionBuilder.number(Math.log(10))));
            case "power" ->
                ofSecond.equals(DoubleExpressionBuilder.ZERO)
                        ? DoubleExpressionBuilder.times(
                                DoubleExpressionBuilder.times(ofFirst, second),
                                DoubleExpressionBuilder.apply(
                                        "power",
                                        first,
                                        DoubleExpressionBuilder.minus(second, DoubleExpressionBuilder.ONE)))
                        : DoubleExpressionBuilder.UNKNOWN;
            default -> DoubleExpressionBuilder.UNKNOWN;
        };
    }
}
