package weir.api.function;

import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.state.Stateful;

/**
 * An aggregate's state for groups numbered from 0. Windows are put together by merging, so a value that has left one leaves no trace.
 *
 * <p>The version that its state is read with is that of the step around it. One whose layout may change writes a number of its own.
 */
@ConsumerType
public interface Accumulator extends Stateful {
    /** How many numbers a step of {@link #combine} has. */
    int STEP_LENGTH = 3;

    /** Makes sure of at least this many groups. New ones are empty. It is called often, so it grows by doubling. */
    void reserve(int groups);

    /**
     * Adds each row to its group. Rows come in order of arrival, which need not be that of their times, and how they are
     * split into batches must not change even the last digit of a result.
     */
    void add(int[] groups, Batch arguments);

    /**
     * Adds all that a group of {@code source} holds to one here, as if those rows had arrived after this group's own.
     * The source is made like this accumulator, or is this one; its group stays as it is, and shares nothing mutable.
     * An empty group becomes its equal, to the last digit, since that is how a group is moved to disk and back.
     */
    void merge(int group, Accumulator source, int sourceGroup);

    /**
     * Does the steps from one index up to another. Each is three groups, and makes the first what the second would be with the third merged
     * into it. The first may be the second, and is not the third. Overriding it only saves time.
     */
    default void combine(int[] steps, int from, int to) {
        for (int step = from; step < to; step += STEP_LENGTH) {
            if (steps[step] != steps[step + 1]) {
                clear(steps[step]);
                merge(steps[step], this, steps[step + 1]);
            }
            merge(steps[step], this, steps[step + 2]);
        }
    }

    /** Whether a group is no larger for having more rows. A row of a continuous window then costs a constant number of merges. */
    default boolean hasFixedSize() {
        return false;
    }

    /** Whether its results, but for their last digits, depend neither on the order of rows nor on their times. */
    default boolean ignoresOrder() {
        return false;
    }

    /** A new state of the same aggregate for rows that also leave, if it can take one out again quickly. */
    default Optional<InvertibleAccumulator> invertible() {
        return Optional.empty();
    }

    /**
     * This empty accumulator, or one that holds less because it is promised more: each group's rows come in order of
     * time, and a group is merged only into an empty one.
     */
    default Accumulator forRowsInOrder() {
        return this;
    }

    /** Empties a group. */
    void clear(int group);

    /** The results of the given groups, empty ones too. It changes no later result. */
    Column results(int[] groups);
}
