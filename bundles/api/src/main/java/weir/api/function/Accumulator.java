package weir.api.function;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.state.Stateful;

/**
 * An aggregate's state for groups numbered from 0. There is no way to take a row out: windows are put together by
 * merging, so a value that has left one leaves no trace.
 *
 * <p>The version that its state is read with is that of the step around it. One whose layout may change writes a number of its own.
 */
@ConsumerType
public interface Accumulator extends Stateful {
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

    /** Empties a group. */
    void clear(int group);

    /** The results of the given groups, empty ones too. It changes no later result. */
    Column results(int[] groups);
}
