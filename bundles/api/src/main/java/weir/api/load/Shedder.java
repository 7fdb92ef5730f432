package weir.api.load;

import org.osgi.annotation.versioning.ConsumerType;
import weir.api.plan.Parameters;
import weir.api.plugin.Parameter;
import weir.api.plugin.Plugin;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;

/**
 * Chooses the rows to drop, once the engine has said what share must go. Its parameters are further options of
 * {@code CREATE SHEDDING}, and it reads rows through those that are expressions, which may use roster columns and quality
 * attributes. One that takes over a name under running queries gets the arguments that were bound for its forerunner.
 */
@ConsumerType
public interface Shedder extends Plugin {
    /** The answer for a row that is to be dropped. */
    double DROP = 0;

    /** The answer for a row that is kept, but not by a draw of its own, so that the error of sampling is not known. */
    double CHOSEN = Double.NaN;

    /** A shedder that lists this gets the length of the longest time window of the queries, unless the user gives one. */
    Parameter WINDOW = Parameter.optional(
            "window", Parameter.Kind.DURATION, "the length of a window; by default the longest among the queries");

    /**
     * A new policy with empty state. It is also called to check a script.
     *
     * @param arguments by the parameters' names, with the fallbacks filled in
     * @throws IllegalArgumentException if they will not do. The user sees its message
     */
    Policy policy(Parameters arguments);

    /** One thread calls it at a time. Its answers must not depend on how rows are split into offers. */
    @ConsumerType
    @FunctionalInterface
    interface Policy {
        /**
         * It is not asked while nothing needs to be dropped.
         *
         * @return for each row {@link #DROP}, {@link #CHOSEN}, or else the probability with which a draw kept it
         */
        double[] choose(Offer offer);

        /** Writes all that later answers depend on. */
        default void save(StateWriter out) {}

        /** Reads what a policy of the same name and arguments wrote. If it throws, a new one starts empty, with a warning. */
        default void restore(StateReader in) {}
    }
}
