package weir.uncertainty.symbolic;

import static java.util.Objects.requireNonNull;
import static weir.uncertainty.symbolic.FunctionCallBuilder.TRUE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.real;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.plan.Expression;
import weir.uncertainty.worlds.LinearCombinationOfVariables;
import weir.uncertainty.worlds.PossibleWorldCondition;

/** Numbers the variables and the certain expressions that one question needs of a row. */
final class ProbabilityQuestionInputs {
    private final List<String> variables = new ArrayList<>();
    private final List<Expression> numbers = new ArrayList<>();
    private final Map<LinearCombinationOfVariables, AffineExpression> origins = new HashMap<>();

    PossibleWorldCondition known(Expression condition) {
        return condition.equals(TRUE)
                ? PossibleWorldCondition.always()
                : new PossibleWorldCondition.KnownTruth(positionIn(numbers, real(condition)));
    }

    LinearCombinationOfVariables linear(AffineExpression value) {
        List<LinearCombinationOfVariables.Summand> summands = value.factors().entrySet().stream()
                .map(entry -> new LinearCombinationOfVariables.Summand(
                        positionIn(variables, entry.getKey()), positionIn(numbers, entry.getValue())))
                .toList();
        var linear = new LinearCombinationOfVariables(summands, positionIn(numbers, real(value.constant())));
        origins.put(linear, value);
        return linear;
    }

    AffineExpression originOf(LinearCombinationOfVariables linear) {
        return requireNonNull(origins.get(linear));
    }

    List<String> variables() {
        return variables;
    }

    List<Expression> numbers() {
        return numbers;
    }

    private static <T> int positionIn(List<T> list, T element) {
        if (!list.contains(element)) {
            list.add(element);
        }
        return list.indexOf(element);
    }
}
