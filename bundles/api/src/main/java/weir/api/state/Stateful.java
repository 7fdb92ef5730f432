package weir.api.state;

import org.osgi.annotation.versioning.ConsumerType;

/** Something that can be saved, and restored into a new instance that was made the same way. */
@ConsumerType
public interface Stateful {
    /** Writes all that later behaviour depends on, and changes nothing. */
    void save(StateWriter out);

    /** Reads all that {@link #save} wrote. It is called at most once, before anything else. */
    void restore(StateReader in);

    /** A quick estimate of the heap that the state holds, in bytes, which counts towards a query's limit. */
    long footprint();

    /** Memory is short: it puts what it can into its {@link KeyedState}, and lets go of it. That changes no result. */
    default void spill() {}
}
