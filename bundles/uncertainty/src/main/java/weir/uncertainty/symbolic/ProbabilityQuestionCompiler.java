package weir.uncertainty.symbolic;

import static java.util.Objects.requireNonNull;
import static weir.uncertainty.symbolic.FunctionCallBuilder.ONE;
import static weir.uncertainty.symbolic.FunctionCallBuilder.ZERO;
import static weir.uncertainty.symbolic.FunctionCallBuilder.cast;
import static weir.uncertainty.symbolic.FunctionCallBuilder.choose;
import static weir.uncertainty.symbolic.FunctionCallBuilder.number;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.uncertainty.functions.MostLikelyValueFunction;
import weir.uncertainty.functions.ProbabilityFunction;
import weir.uncertainty.worlds.PossibleWorldCondition;
import weir.uncertainty.worlds.ProbabilityQuestion;

/** Turns questions about expressions over variables into expressions over a row's columns. Each method may throw a {@link UnsupportedUncertaintyException}. */
public final class ProbabilityQuestionCompiler {
    private final Map<String, RandomVariable> variables;
    private final Runnable onShapeRead;

    /** @param onShapeRead told whenever an answer needs more of an aggregate than its mean and its variance */
    public ProbabilityQuestionCompiler(Map<String, RandomVariable> variables, Runnable onShapeRead) {
        this.variables = variables;
        this.onShapeRead = onShapeRead;
    }

    /** The variables that some expressions mention. */
    public List<RandomVariable> variablesIn(List<Expression> expressions) {
        return expressions.stream()
                .flatMap(expression -> expression.columns().stream())
                .distinct()
                .filter(variables::containsKey)
                .map(this::variable)
                .toList();
    }

    public Expression chance(Expression condition, Expression given) {
        return read(ProbabilityFunction.MEAN, choose(condition, ONE, ZERO), given);
    }

    /** A reading of a number, in the worlds in which a condition is true. */
    public Expression read(ProbabilityFunction probabilityFunction, Expression value, Expression given) {
        requireKnown(List.of(value, given));
        var slots = new ProbabilityQuestionInputs();
        var cases = new UncertainExpressionCaseSplitter(variables.keySet(), slots);
        return ask(probabilityFunction, cases.of(value), cases.is(true, given), slots);
    }

    /** The most likely value, of any type. */
    public Expression mode(Expression value, Expression given) {
        requireKnown(List.of(value, given));
        var slots = new ProbabilityQuestionInputs();
        var cases = new UncertainExpressionCaseSplitter(variables.keySet(), slots);
        List<UncertainExpressionCaseSplitter.ExpressionCase> outcomes = cases.of(value);
        PossibleWorldCondition exists = cases.is(true, given);
        if (value.type() == Type.DOUBLE
                || !outcomes.stream().allMatch(outcome -> outcome.value().isCertain())) {
            return cast(ask(ProbabilityFunction.MODE, outcomes, exists, slots), value.type());
        }
        List<UncertainExpressionCaseSplitter.ExpressionCase> positions = IntStream.range(0, outcomes.size())
                .mapToObj(index -> new UncertainExpressionCaseSplitter.ExpressionCase(
                        outcomes.get(index).guard(), AffineExpression.certain(number(index))))
                .toList();
        return MostLikelyValueFunction.PICK.of(
                ask(ProbabilityFunction.LAW, positions, exists, slots),
                outcomes.stream().map(outcome -> outcome.value().constant()).toList());
    }

    private Expression ask(
            ProbabilityFunction probabilityFunction,
            List<UncertainExpressionCaseSplitter.ExpressionCase> cases,
            PossibleWorldCondition given,
            ProbabilityQuestionInputs slots) {
        List<ProbabilityQuestion.ConditionalValue> conditionalValues = cases.stream()
                .map(each -> new ProbabilityQuestion.ConditionalValue(each.guard(), slots.linear(each.value())))
                .toList();
        var question = new ProbabilityQuestion(slots.variables().size(), given, conditionalValues);
        Stream<AffineExpression> compared = question.compared().stream().map(slots::originOf);
        requireAxes(Stream.concat(
                        compared,
                        probabilityFunction == ProbabilityFunction.MODE
                                ? cases.stream().map(UncertainExpressionCaseSplitter.ExpressionCase::value)
                                : Stream.empty())
                .map(value -> value.over(name -> variable(name).isContinuous()))
                .distinct()
                .toList());
        return probabilityFunction.of(
                question,
                slots.variables().stream()
                        .map(name -> variable(name).distribution())
                        .toList(),
                slots.numbers());
    }

    private void requireKnown(List<Expression> expressions) {
        List<RandomVariable> mentioned = variablesIn(expressions);
        for (RandomVariable variable : mentioned) {
            if (variable.obstacle() != null) {
                throw new UnsupportedUncertaintyException(variable.obstacle());
            }
        }
        if (mentioned.size() > ProbabilityFunction.MOST_VARIABLES) {
            throw new UnsupportedUncertaintyException("this rests on more than " + ProbabilityFunction.MOST_VARIABLES
                    + " uncertain values of a row; ask about fewer at once");
        }
        for (int index = 0; index < mentioned.size(); index++) {
            mentioned.subList(0, index).forEach(mentioned.get(index)::requireIndependent);
        }
    }

    /** Sums whose shape is read must be independent or alike, or the answer would be an integral in several dimensions. */
    private void requireAxes(List<AffineExpression> sums) {
        for (AffineExpression sum : sums) {
            if (!sums.stream().allMatch(sum::isAlongOrApartFrom)) {
                throw new UnsupportedUncertaintyException(
                        "a Gaussian or an aggregate stands in two different sums here, as in x > 3 AND x > y, and their joint"
                                + " distribution is not known; keep to one sum of it, or put EXPECTED around the other values");
            }
            if (sum.factors().keySet().stream()
                    .anyMatch(name -> variable(name).kind() == RandomVariable.VariableKind.TOTAL)) {
                onShapeRead.run();
            }
        }
    }

    private RandomVariable variable(String name) {
        return requireNonNull(variables.get(name));
    }
}
