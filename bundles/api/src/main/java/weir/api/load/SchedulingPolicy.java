package weir.api.load;

import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.plugin.Plugin;

/** Says who goes first when more queries have work than there are turns. The setting {@code scheduler} names one. */
@ConsumerType
public interface SchedulingPolicy extends Plugin {
    /**
     * The most urgent claim gets the next turn, and of equal ones, that which has waited longest. It is asked between batches,
     * on the thread that would run, and again now and then while that waits.
     */
    double urgency(Claim claim);

    /** The queries of one thread, which have rows at hand. */
    @ProviderType
    interface Claim {
        List<String> queries();

        /** How long the oldest of those rows has been in the process. */
        double latencyMillis();

        /**
         * The sum of the queries' utilities, each from 0 to 1, if they were held up so much longer. It takes in what their
         * shedders would then drop.
         */
        double utilityAfter(double delayMillis);
    }
}
