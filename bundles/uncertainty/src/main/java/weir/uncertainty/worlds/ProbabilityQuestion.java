package weir.uncertainty.worlds;

import java.util.List;
import java.util.stream.Stream;

/**
 * What is asked of each row: how a value is distributed, in the worlds in which the row exists. A plan holds it as text.
 *
 * <p>The variables are independent. Any two comparisons that share a continuous one are of the same sum of continuous variables, but
 * for a factor.
 *
 * @param variables how many there are
 * @param conditionalValues exactly one of them applies in each world
 */
public record ProbabilityQuestion(
        int variables, PossibleWorldCondition exists, List<ConditionalValue> conditionalValues) {
    /** The value in the worlds in which a formula holds. */
    public record ConditionalValue(PossibleWorldCondition guard, LinearCombinationOfVariables value) {
        @Override
        public String toString() {
            return guard + " " + value;
        }
    }

    public static ProbabilityQuestion parse(String text) {
        var words = new ProbabilityQuestionTokenizer(text);
        return new ProbabilityQuestion(
                words.number(),
                formula(words),
                words.list(() -> new ConditionalValue(formula(words), LinearCombinationOfVariables.read(words))));
    }

    private static PossibleWorldCondition formula(ProbabilityQuestionTokenizer words) {
        String word = words.word();
        return switch (word) {
            case "all" -> new PossibleWorldCondition.All(words.list(() -> formula(words)));
            case "not" -> new PossibleWorldCondition.Not(formula(words));
            case "known" -> new PossibleWorldCondition.KnownTruth(words.number());
            case "missing" -> new PossibleWorldCondition.Missing(LinearCombinationOfVariables.read(words));
            default ->
                new PossibleWorldCondition.Compare(
                        ComparisonWithZero.valueOf(word), LinearCombinationOfVariables.read(words));
        };
    }

    /** The values that are compared with zero, each once. */
    public List<LinearCombinationOfVariables> compared() {
        return Stream.concat(Stream.of(exists), conditionalValues.stream().map(ConditionalValue::guard))
                .flatMap(PossibleWorldCondition::comparisons)
                .map(PossibleWorldCondition.Compare::value)
                .distinct()
                .toList();
    }

    @Override
    public String toString() {
        return variables + " " + exists + " " + ProbabilityQuestionTokenizer.listed(conditionalValues);
    }
}
