package weir.api.operator;

import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;
import weir.api.data.Batch;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.state.Stateful;
import weir.api.time.EventTime;

/**
 * One running step. The runtime calls it on one thread at a time; it starts no thread and never blocks. An exception
 * fails the queries that read it, and no others.
 *
 * <p><b>Order.</b> Every table has ended before any stream gives a row. Each input's rows come in their order, and so do
 * its losses; how the inputs, and rows and losses, interleave between two calls of {@link #advance} is not defined. What
 * an operator emits must depend neither on that, nor on how rows are split into batches, nor on which watermarks short
 * of its {@link #deadline} it is told of.
 *
 * <p><b>State.</b> It may be saved between any two calls, and a new operator restored to go on in its place. That is also how a
 * plug-in is swapped, so one that takes over a name must read the state of its forerunner, or throw.
 */
@ConsumerType
public interface Operator extends Stateful {
    /** As a deadline: the operator is advanced after every row that its sources read. {@link MomentHandling#READ} is far faster. */
    long EVERY_ROW = EventTime.BEGINNING;

    /** Takes at least one row. None is earlier than the last watermark. */
    void accept(int input, Batch rows, Output out);

    /** Learns of rows that were lost upstream. By default, the first input's losses travel on. */
    default void lose(int input, Losses losses, Output out) {
        if (input == 0) {
            out.lose(losses);
        }
    }

    /**
     * Learns that no input will give a row earlier than the watermark, which never falls. It is {@link EventTime#END}
     * when they have all ended, and the operator then emits all that it holds.
     *
     * @return its own watermark: no later output is earlier than this. It never falls, and is at most the one given
     */
    default long advance(long watermark, Output out) {
        return watermark;
    }

    /**
     * The next watermark that it must be told of at once. The runtime cuts its sources' batches after the row that
     * takes them there, and advances before it reads another. It is asked before a batch, so it must hold whatever rows
     * come. An operator that gives the same output however late it is told needs none.
     */
    default long deadline() {
        return EventTime.END;
    }

    /**
     * Whether a step that {@linkplain MomentHandling#READ reads moments} may be given rows of later runs than its next, and keeps them until
     * then. The runtime need then not hold all that a large window gives at one moment.
     */
    default boolean takesRowsAhead() {
        return false;
    }

    /**
     * Gets ready for new rows of a table that is read again while the streams run. It changes nothing yet: the action is run at once if
     * every step that reads the table has got ready. With none, the step keeps the old rows, and users are told so.
     *
     * @throws RunException if the rows will not do. No step then gets them
     */
    default Optional<Runnable> refresh(int input, Refresh table) {
        return Optional.empty();
    }

    /** How many input rows it holds in open windows, or has yet to pass on. They count as discarded if its query is edited or dropped. */
    default long heldRows() {
        return 0;
    }

    /**
     * Learns that its query has been planned again, and that a step upstream whose lineage is a {@link Lineage.History} goes on without
     * the rows so far.
     */
    default void historyRestarted() {}

    /** The version of what {@link #save} writes. {@link #restore} reads this one and every earlier one. */
    default int stateVersion() {
        return 1;
    }

    /**
     * An operator that keeps nothing from one batch to the next. If it throws a {@link RunException} before it has emitted anything, a live
     * query gives it the batch again in pieces, and sets aside only the rows that fail alone.
     */
    @ConsumerType
    @FunctionalInterface
    interface Stateless extends Operator {
        @Override
        default void save(StateWriter out) {}

        @Override
        default void restore(StateReader in) {}

        @Override
        default long footprint() {
            return 0;
        }
    }
}
