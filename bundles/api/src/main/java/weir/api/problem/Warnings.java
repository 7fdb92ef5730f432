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
}
