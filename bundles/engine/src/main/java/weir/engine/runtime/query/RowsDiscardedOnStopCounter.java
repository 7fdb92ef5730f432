package weir.engine.runtime.query;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import weir.api.engine.Query;
import weir.api.operator.Loss;
import weir.api.problem.Warnings;
import weir.engine.runtime.output.DroppedRowRecorder;
import weir.engine.runtime.subscription.StreamSubscription;
import weir.engine.runtime.subscription.SubscriptionEndPosition;

/** Counts the rows that a query had taken in, and gives up when it is edited or stopped. Any thread may call it. */
public final class RowsDiscardedOnStopCounter {
    private final Query query;
    private final DroppedRowRecorder dropped;
    private final Warnings warnings;
    private final AtomicReference<@Nullable FailedQueryInput> leftovers = new AtomicReference<>();
    private volatile boolean forgone;

    RowsDiscardedOnStopCounter(Query query, DroppedRowRecorder dropped, Warnings warnings) {
        this.query = query;
        this.dropped = dropped;
        this.warnings = warnings;
    }

    /** @param where in which of the query's parts the rows were */
    public void count(long rows, String where) {
        if (rows > 0 && !forgone) {
            String why = String.format(
                    Locale.ROOT,
                    "%s was edited or stopped with %,d %s in %s, which will be in no result",
                    query.name(),
                    rows,
                    rows == 1 ? "row" : "rows",
                    where);
            dropped.add(Loss.Reason.DISCARDED, rows, why, "");
            if (query.sink().isPresent()) {
                warnings.tell(why);
            }
        }
    }

    /** Counts, once, what the query left if it has failed. A successor gets what comes after the start of its own subscriptions. */
    public void countLeftovers(List<StreamSubscription> ofSuccessor) {
        FailedQueryInput left = leftovers.getAndSet(null);
        if (left != null && !forgone) {
            count(left.held(), "its open windows");
            count(
                    left.streams().stream()
                            .mapToLong(SubscriptionEndPosition::unread)
                            .sum(),
                    "its backlog");
            long missed = left.streams().stream()
                    .mapToLong(stream -> stream.missed(ofSuccessor))
                    .sum();
            if (missed > 0) {
                dropped.add(Loss.Reason.MISSED, missed, "the query had failed while its input went on", "");
            }
        }
    }

    /** Counts nothing from now on, since a successor has all those rows too. */
    public void forgo() {
        forgone = true;
    }

    /** What the query left, if it has failed. */
    public Optional<FailedQueryInput> leftovers() {
        return Optional.ofNullable(leftovers.get());
    }

    void keep(FailedQueryInput left) {
        leftovers.set(left);
    }
}
