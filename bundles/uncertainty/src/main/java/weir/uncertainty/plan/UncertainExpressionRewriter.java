package weir.uncertainty.plan;

import static weir.uncertainty.symbolic.FunctionCallBuilder.TRUE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.ZERO;
import static weir.uncertainty.symbolic.FunctionCallBuilder.both;
import static weir.uncertainty.symbolic.FunctionCallBuilder.isNull;
import static weir.uncertainty.symbolic.FunctionCallBuilder.test;
import static weir.uncertainty.symbolic.FunctionCallBuilder.withArguments;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import weir.api.plan.Expression;
import weir.uncertainty.functions.ProbabilityFunction;
import weir.uncertainty.symbolic.ProbabilityQuestionCompiler;
import weir.uncertainty.symbolic.RandomVariable;
import weir.uncertainty.symbolic.UnsupportedUncertaintyException;

/** What a query's expressions mean over rows that are in doubt. It answers the asks within them. */
final class UncertainExpressionRewriter {
    private final RowUncertainty uncertainty;
    private final ProbabilityQuestionCompiler compiler;

    /** A condition, as the part that each row is tested for and the part that is left to the worlds. */
    record SplitCondition(Expression tested, Expression uncertain) {}

    UncertainExpressionRewriter(RowUncertainty uncertainty, ProbabilityQuestionCompiler compiler) {
        this.uncertainty = uncertainty;
        this.compiler = compiler;
    }

    /** The expression over variables that gives the true value. */
    Expression truth(Expression expression) {
        if (UncertaintyMacro.behind(expression).isPresent()) {
            return answer((Expression.Marker) expression);
        }
        if (expression instanceof Expression.Reference column) {
            return uncertainty.values().getOrDefault(column.name(), column);
        }
        List<Expression> arguments =
                expression.arguments().stream().map(this::truth).toList();
        if (expression instanceof Expression.Call call
                && call.function().equals("is_null")
                && arguments.get(0) instanceof Expression.Reference name) {
            RandomVariable variable = uncertainty.variables().get(name.name());
            if (variable != null && variable.kind() == RandomVariable.VariableKind.GAUSSIANS) {
                return isNull(variable.distribution());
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
        if (!uncertainty.isCertain(truth)) {
            throw new UnsupportedUncertaintyException(user + " cannot take " + expression
                    + ", which is uncertain; put MOST_LIKELY, EXPECTED or RECORDED around it");
        }
        return truth;
    }

    /** A row passes the test unless it fails the condition in every world in which it exists. */
    SplitCondition split(Expression condition) {
        Expression truth = truth(condition);
        if (uncertainty.isCertain(truth)) {
            return new SplitCondition(truth, TRUE);
        }
        var tested = new ArrayList<>(
                truth.conjuncts().stream().filter(uncertainty::isCertain).toList());
        Expression uncertain = Expression.allOf(truth.conjuncts().stream()
                .filter(part -> !uncertainty.isCertain(part))
                .toList());
        tested.add(test(">", compiler.chance(both(uncertainty.present(), uncertain), TRUE), ZERO));
        return new SplitCondition(Expression.allOf(tested), uncertain);
    }

    private Expression answer(Expression.Marker marker) {
        List<Expression> arguments = marker.arguments();
        try {
            return switch (UncertaintyMacro.behind(marker).orElseThrow()) {
                case EXISTENCE -> compiler.chance(uncertainty.present(), TRUE);
                case PROBABILITY -> givenExistence(arguments.get(0), compiler::chance);
                case EXPECTED ->
                    givenExistence(
                            arguments.get(0), (value, given) -> compiler.read(ProbabilityFunction.MEAN, value, given));
                case VARIANCE_OF ->
                    givenExistence(
                            arguments.get(0),
                            (value, given) -> compiler.read(ProbabilityFunction.VARIANCE, value, given));
                case MOST_LIKELY -> givenExistence(arguments.get(0), compiler::mode);
                case RECORDED -> recorded(arguments.get(0));
            };
        } catch (UnsupportedUncertaintyException unsupportedUncertainty) {
            throw unsupportedUncertainty.at(marker.place());
        }
    }

    /** Only an aggregate speaks of the worlds in which a group behind the row is empty. */
    private Expression givenExistence(Expression argument, BinaryOperator<Expression> question) {
        Expression value = truth(argument);
        List<RandomVariable> variables = compiler.variablesIn(List.of(value));
        boolean declared = !variables.isEmpty() && variables.stream().noneMatch(RandomVariable::isOfAggregate);
        return question.apply(value, declared ? uncertainty.present() : uncertainty.exists());
    }
}
