package weir.uncertainty.plan;

import static weir.uncertainty.symbolic.StockCalls.TRUE;
import static weir.uncertainty.symbolic.StockCalls.ZERO;
import static weir.uncertainty.symbolic.StockCalls.both;
import static weir.uncertainty.symbolic.StockCalls.isNull;
import static weir.uncertainty.symbolic.StockCalls.test;
import static weir.uncertainty.symbolic.StockCalls.withArguments;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import weir.api.plan.Expression;
import weir.uncertainty.functions.ProbabilityFunction;
import weir.uncertainty.symbolic.QuestionCompiler;
import weir.uncertainty.symbolic.UnsupportedUncertainty;
import weir.uncertainty.symbolic.RandomVariable;

/** What a query's expressions mean over rows that are in doubt. It answers the asks within them. */
final class UncertainExpressions {
    private final RowUncertainty doubt;
    private final QuestionCompiler inquiry;

    /** A condition, as the part that each row is tested for and the part that is left to the worlds. */
    record Split(Expression tested, Expression uncertain) {}

    UncertainExpressions(RowUncertainty doubt, QuestionCompiler inquiry) {
        this.doubt = doubt;
        this.inquiry = inquiry;
    }

    /** The expression over variables that gives the true value. */
    Expression truth(Expression expression) {
        if (UncertaintyMacro.behind(expression).isPresent()) {
            return answer((Expression.Marker) expression);
        }
        if (expression instanceof Expression.Reference column) {
            return doubt.values().getOrDefault(column.name(), column);
        }
        List<Expression> arguments =
                expression.arguments().stream().map(this::truth).toList();
        if (expression instanceof Expression.Call call
                && call.function().equals("is_null")
                && arguments.get(0) instanceof Expression.Reference name) {
            RandomVariable variable = doubt.variables().get(name.name());
            if (variable != null && variable.kind() == RandomVariable.Kind.GAUSSIANS) {
                return isNull(variable.law());
            }
        }
        return withArguments(expression, arguments);
    }

    /** The expression over columns that gives the value as it was recorded. */
    Expression recorded(Expression expression) {
        return UncertaintyMacro.behind(expression).isPresent()
                ? answer((Expression.Marker) expression)
                : withArguments(
                        expression,
                        expression.arguments().stream().map(this::recorded).toList());
    }

    /** @param user what needs the value to be the same in every world */
    Expression certain(Expression expression, String user) {
        Expression truth = truth(expression);
        if (!doubt.isCertain(truth)) {
            throw new UnsupportedUncertainty(user + " cannot take " + expression
                    + ", which is uncertain; put MOST_LIKELY, EXPECTED or RECORDED around it");
        }
        return truth;
    }

    /** A row passes the test unless it fails the condition in every world in which it exists. */
    Split split(Expression condition) {
        Expression truth = truth(condition);
        if (doubt.isCertain(truth)) {
            return new Split(truth, TRUE);
        }
        var tested = new ArrayList<>(
                truth.conjuncts().stream().filter(doubt::isCertain).toList());
        Expression uncertain = Expression.allOf(truth.conjuncts().stream()
                .filter(part -> !doubt.isCertain(part))
                .toList());
        tested.add(test(">", inquiry.chance(both(doubt.present(), uncertain), TRUE), ZERO));
        return new Split(Expression.allOf(tested), uncertain);
    }

    private Expression answer(Expression.Marker marker) {
        List<Expression> arguments = marker.arguments();
        try {
            return switch (UncertaintyMacro.behind(marker).orElseThrow()) {
                case EXISTENCE -> inquiry.chance(doubt.present(), TRUE);
                case PROBABILITY -> givenExistence(arguments.get(0), inquiry::chance);
                case EXPECTED ->
                    givenExistence(arguments.get(0), (value, given) -> inquiry.read(ProbabilityFunction.MEAN, value, given));
                case VARIANCE_OF ->
                    givenExistence(arguments.get(0), (value, given) -> inquiry.read(ProbabilityFunction.VARIANCE, value, given));
                case MOST_LIKELY -> givenExistence(arguments.get(0), inquiry::mode);
                case RECORDED -> recorded(arguments.get(0));
            };
        } catch (UnsupportedUncertainty refusal) {
            throw refusal.at(marker.place());
        }
    }

    /** Only an aggregate speaks of the worlds in which a group behind the row is empty. */
    private Expression givenExistence(Expression argument, BinaryOperator<Expression> question) {
        Expression value = truth(argument);
        List<RandomVariable> variables = inquiry.variablesIn(List.of(value));
        boolean declared = !variables.isEmpty() && variables.stream().noneMatch(RandomVariable::isOfAggregate);
        return question.apply(value, declared ? doubt.present() : doubt.exists());
    }
}
