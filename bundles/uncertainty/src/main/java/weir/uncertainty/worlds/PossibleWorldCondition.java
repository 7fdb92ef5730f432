package weir.uncertainty.worlds;

import java.util.List;
import java.util.stream.Stream;

/** A condition that is true or false in each world, and never NULL. */
public sealed interface PossibleWorldCondition {
    /** What a formula can ask of a world. */
    interface WorldView {
        boolean isSet(int number);

        boolean isNull(LinearCombinationOfVariables value);

        boolean holds(Compare comparison);
    }

    boolean holdsIn(WorldView world);

    /** The comparisons that it makes. */
    default Stream<Compare> comparisons() {
        return Stream.empty();
    }

    static PossibleWorldCondition always() {
        return new All(List.of());
    }

    static PossibleWorldCondition both(PossibleWorldCondition first, PossibleWorldCondition second) {
        return first.equals(always()) ? second : second.equals(always()) ? first : new All(List.of(first, second));
    }

    static PossibleWorldCondition any(List<PossibleWorldCondition> parts) {
        return parts.size() == 1
                ? parts.get(0)
                : new Not(new All(
                        parts.stream().<PossibleWorldCondition>map(Not::new).toList()));
    }

    /** Every one of some formulas holds. */
    record All(List<PossibleWorldCondition> parts) implements PossibleWorldCondition {
        @Override
        public boolean holdsIn(WorldView world) {
            for (PossibleWorldCondition part : parts) {
                if (!part.holdsIn(world)) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public Stream<Compare> comparisons() {
            return parts.stream().flatMap(PossibleWorldCondition::comparisons);
        }

        @Override
        public String toString() {
            return "all " + ProbabilityQuestionTokenizer.listed(parts);
        }
    }

    /** A formula does not hold. */
    record Not(PossibleWorldCondition part) implements PossibleWorldCondition {
        @Override
        public boolean holdsIn(WorldView world) {
            return !part.holdsIn(world);
        }

        @Override
        public Stream<Compare> comparisons() {
            return part.comparisons();
        }

        @Override
        public String toString() {
            return "not " + part;
        }
    }

    /** One of the row's numbers is 1, so it is the same in every world. */
    record KnownTruth(int number) implements PossibleWorldCondition {
        @Override
        public boolean holdsIn(WorldView world) {
            return world.isSet(number);
        }

        @Override
        public String toString() {
            return "known " + number;
        }
    }

    /** A value is NULL. */
    record Missing(LinearCombinationOfVariables value) implements PossibleWorldCondition {
        @Override
        public boolean holdsIn(WorldView world) {
            return world.isNull(value);
        }

        @Override
        public String toString() {
            return "missing " + value;
        }
    }

    /** A value is not NULL, and stands so to zero. */
    record Compare(ComparisonWithZero comparison, LinearCombinationOfVariables value)
            implements PossibleWorldCondition {
        @Override
        public boolean holdsIn(WorldView world) {
            return world.holds(this);
        }

        @Override
        public Stream<Compare> comparisons() {
            return Stream.of(this);
        }

        @Override
        public String toString() {
            return comparison + " " + value;
        }
    }
}
