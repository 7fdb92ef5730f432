package weir.uncertainty.worlds;

import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;

/** The numbers that a question takes from one row, which are the same in every world. */
@FunctionalInterface
public interface ProbabilityQuestionConstants {
    /**
     * Null where the number is NULL.
     *
     * @throws RunException if it cannot be computed
     */
    @Nullable
    Double get(int position);
}
