package weir.uncertainty.worlds;

import java.util.Optional;
import java.util.stream.Stream;

/** How a number may stand to zero. */
public enum ComparisonWithZero {
    LESS("<"),
    AT_MOST("<="),
    EQUAL("="),
    UNEQUAL("<>"),
    MORE(">"),
    AT_LEAST(">=");

    private final String operator;

    ComparisonWithZero(String operator) {
        this.operator = operator;
    }

    public static Optional<ComparisonWithZero> named(String function) {
        return Stream.of(values())
                .filter(comparison -> comparison.operator.equals(function))
                .findFirst();
    }

    public ComparisonWithZero opposite() {
        return switch (this) {
            case LESS -> AT_LEAST;
            case AT_MOST -> MORE;
            case EQUAL -> UNEQUAL;
            case UNEQUAL -> EQUAL;
            case MORE -> AT_MOST;
            case AT_LEAST -> LESS;
        };
    }

    boolean holdsFor(double number) {
        return switch (this) {
            case LESS -> number < 0;
            case AT_MOST -> number <= 0;
            case EQUAL -> number == 0;
            case UNEQUAL -> number != 0;
            case MORE -> number > 0;
            case AT_LEAST -> number >= 0;
        };
    }
}
