package weir.api.problem;

import org.osgi.annotation.versioning.ConsumerType;

/** Where warnings go. */
@ConsumerType
@FunctionalInterface
public interface Warnings {
    /**
     * Reports a warning. Those on one topic fold: the user sees the first few, then a count of the rest.
     *
     * @param topic a plural noun phrase that is the same for all warnings of the kind, such as "strangers in scans"
     */
    void warn(String topic, String message);

    /** Reports a change that users should know of each time that it happens. It never folds. */
    default void tell(String message) {
        warn(message, message);
    }

    /**
     * Reports a local time that a clock change repeats or skips, and gives the reading to take. While a stream computes its columns,
     * that may be the other one.
     */
    default long guess(long usual, long other, String message) {
        warn("ambiguous local times", message);
        return usual;
    }
}
