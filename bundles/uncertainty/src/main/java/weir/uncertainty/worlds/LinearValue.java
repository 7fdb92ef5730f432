package weir.uncertainty.worlds;

import java.util.List;

/**
 * A sum of variables, each times one of the row's numbers, plus one more number. It is NULL if any of them is.
 *
 * @param constant a position among the row's numbers
 */
public record LinearValue(List<Summand> summands, int constant) {
    /** The positions of a variable, and of the number that it is multiplied by. */
    public record Summand(int variable, int factor) {}

    static LinearValue read(QuestionTokenizer words) {
        return new LinearValue(words.list(() -> new Summand(words.number(), words.number())), words.number());
    }

    @Override
    public String toString() {
        return QuestionTokenizer.listed(summands.stream()
                        .map(summand -> summand.variable + " " + summand.factor)
                        .toList())
                + " " + constant;
    }
}
