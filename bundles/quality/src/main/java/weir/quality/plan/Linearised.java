package weir.quality.plan;

import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import weir.api.data.Type;
import weir.api.plan.Expression;

/** The standard error of an expression, to first order. Columns are independent, but one that is read twice is itself. */
record Linearised(Function<String, Expression> ofColumn) {
    Expression of(Expression value) {
        List<Expression> terms = new TreeSet<>(value.columns())
                .stream()
                        .map(column -> Formulas.times(slope(value, column), ofColumn.apply(column)))
                        .filter(term -> !term.equals(Formulas.ZERO))
                        .toList();
        return terms.size() <= 1
                ? Formulas.abs(Formulas.sum(terms))
                : Formulas.apply(
                        "sqrt",
                        Formulas.sum(terms.stream()
                                .map(term -> Formulas.times(term, term))
                                .toList()));
    }

    /** The derivative by one column. */
    private static Expression slope(Expression value, String column) {
        if (!value.columns().contains(column)) {
            return Formulas.ZERO;
        }
        if (value instanceof Expression.Reference) {
            return Formulas.ONE;
        }
        if (!(value instanceof Expression.Call call)
                || !call.arguments().stream()
                        .allMatch(argument -> argument.type().isNumeric())) {
            return Formulas.UNKNOWN;
        }
        Expression left = call.arguments().get(0);
        Expression right = call.arguments().get(call.arguments().size() - 1);
        Expression first = Formulas.real(left);
        Expression second = Formulas.real(right);
        Expression ofFirst = slope(left, column);
        Expression ofSecond = call.arguments().size() == 2 ? slope(right, column) : Formulas.ZERO;
        return switch (call.function()) {
            case "+" -> Formulas.plus(ofFirst, ofSecond);
            case "-" -> Formulas.minus(ofFirst, ofSecond);
            case "*" -> Formulas.plus(Formulas.times(ofFirst, second), Formulas.times(first, ofSecond));
            case "/" -> Formulas.over(Formulas.minus(ofFirst, Formulas.times(Formulas.real(call), ofSecond)), second);
            case "negate" -> Formulas.minus(Formulas.ZERO, ofFirst);
            case "cast" -> call.type() == Type.DOUBLE ? ofFirst : Formulas.UNKNOWN;
            case "abs" ->
                Formulas.choose(
                        Formulas.compare(first, "<", Formulas.ZERO), Formulas.minus(Formulas.ZERO, ofFirst), ofFirst);
            case "sqrt" -> Formulas.over(ofFirst, Formulas.times(Formulas.number(2), call));
            case "exp" -> Formulas.times(ofFirst, call);
            case "ln" -> Formulas.over(ofFirst, first);
            case "log10" -> Formulas.over(ofFirst, Formulas.times(first, Formulas.number(Math.log(10))));
            case "power" ->
                ofSecond.equals(Formulas.ZERO)
                        ? Formulas.times(
                                Formulas.times(ofFirst, second),
                                Formulas.apply("power", first, Formulas.minus(second, Formulas.ONE)))
                        : Formulas.UNKNOWN;
            default -> Formulas.UNKNOWN;
        };
    }
}
