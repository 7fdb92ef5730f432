package weir.api.function;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.state.Stateful;

/**
 * An aggregate's state for groups whose rows also leave, which can take a row out again. A result depends on the rows that stand alone, even
 * in its last digit.
 */
@ConsumerType
public interface InvertibleAccumulator extends Stateful {
    /** As {@link Accumulator#results}. */
    @FunctionalInterface
    interface GroupResults {
        Column of(int[] numbers);
    }

    /** As {@link Accumulator#reserve}. */
    void reserve(int groups);

    /**
     * Adds each insertion to its group, and takes each retraction out.
     *
     * @param resultEnds for each wanted result, how many of the rows come before it. They never fall
     * @return the wanted results, which are asked for by their numbers, and only until the next call
     */
    GroupResults change(int[] groups, Batch arguments, int[] resultGroups, int[] resultEnds);

    /** Gives these groups the numbers from 0. All others are empty. */
    void retain(int[] groups);
}
