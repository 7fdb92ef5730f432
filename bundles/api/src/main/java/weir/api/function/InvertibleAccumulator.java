package weir.api.function;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;
import weir.api.state.Stateful;

/**
 * An aggregate's state for groups whose rows also leave, which keeps none of those rows. A result depends on the rows that stand alone, even
 * in its last digit.
 */
@ConsumerType
public interface InvertibleAccumulator extends Stateful {
    /** As {@link Accumulator#reserve}. */
    void reserve(int groups);

    /**
     * Adds each insertion to its group, and takes each retraction out.
     *
     * @param resultEnds for each wanted result, how many of the rows come before it. They never fall
     * @return an accumulator with a group for each wanted result. It is only asked for its results, and only until the next call
     */
    Accumulator change(int[] groups, Batch arguments, int[] resultGroups, int[] resultEnds);

    /** Gives these groups the numbers from 0. All others are empty. */
    void retain(int[] groups);
}
