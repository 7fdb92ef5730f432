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
public record ProbabilityQuestion(int variables, WorldCondition exists, List<ConditionalValue> conditionalValues) {
    /** The value in the worlds in which a formula holds. */
    public record ConditionalValue(WorldCondition guard, LinearValue value) {
        @Override
        public String toString() {
            return guard + " " + value;
        }
    }

    public static ProbabilityQuestion parse(String text) {
        var words = new QuestionTokenizer(text);
        return new ProbabilityQuestion(
                words.number(),
                formula(words),
                words.list(() -> new ConditionalValue(formula(words), LinearValue.read(words))));
    }

    private static WorldCondition formula(QuestionTokenizer words) {
        String word = words.word();
        return switch (word) {
            case "all" -> new WorldCondition.All(words.list(() -> formula(words)));
            case "not" -> new WorldCondition.Not(formula(words));
            case "known" -> new WorldCondition.KnownTruth(words.number());
            case "missing" -> new WorldCondition.Missing(LinearValue.read(words));
            default -> new WorldCondition.Compare(SignComparison.valueOf(word), LinearValue.read(words));
        };
    }

    /** The values that are compared with zero, each once. */
    public List<LinearValue> compared() {
        return Stream.concat(Stream.of(exists), conditionalValues.stream().map(ConditionalValue::guard))
                .flatMap(WorldCondition::comparisons)
                .map(WorldCondition.Compare::value)
                .distinct()
                .toList();
    }

    @Override
    public String toString() {
        return variables + " " + exists + " " + QuestionTokenizer.listed(conditionalValues);
    }
}
