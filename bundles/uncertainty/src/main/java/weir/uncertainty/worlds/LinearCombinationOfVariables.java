package weir.uncertainty.worlds;

import java.util.List;

/**
 * A sum of variables, each times one of the row's numbers, plus one more number. It is NULL if any of them is.
 *
 * @param constant a position among the row's numbers
 */
public record LinearCombinationOfVariables(List<Summand> summands, int constant) {
    /** The positions of a variable, and of the number that it is multiplied by. */
    public record Summand(int variable, int factor) {}

    static LinearCombinationOfVariables read(ProbabilityQuestionTokenizer words) {
        return new LinearCombinationOfVariables(
                words.list(() -> new Summand(words.number(), words.number())), words.number());
    }

    @Override
    public String toString() {
        return ProbabilityQuestionTokenizer.listed(summands.stream()
                        .map(summand -> summand.variable + " " + summand.factor)
                        .toList())
                + " " + constant;
    }
}
