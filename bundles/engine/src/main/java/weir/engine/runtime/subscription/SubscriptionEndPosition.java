package weir.engine.runtime.subscription;

import java.util.List;
import weir.api.algebra.Scan;

/** Where a reader has left a live stream, which may go on without it. Any thread may ask. */
public final class SubscriptionEndPosition {
    private final StreamLog log;
    private final long rowsBefore;
    private final long unread;

    private final long rowInHistory;

    SubscriptionEndPosition(StreamLog log, long rowsBefore, long unread) {
        this(
                log,
                rowsBefore,
                unread,
                log.history()
                        .map(kept -> kept.rowInHistory(rowsBefore - unread))
                        .orElse(0L));
    }

    private SubscriptionEndPosition(StreamLog log, long rowsBefore, long unread, long rowInHistory) {
        this.rowInHistory = rowInHistory;
        this.log = log;
        this.rowsBefore = rowsBefore;
        this.unread = unread;
    }

    /** How many rows had come for the reader, and were not read. */
    public long unread() {
        return unread;
    }

    /** How many rows the stream has had since: up to the start of a successor's subscription, if one of them reads it, or else up to now. */
    public long missed(List<StreamSubscription> ofSuccessor) {
        long until = ofSuccessor.stream()
                .filter(subscription -> subscription.publisher().log().equals(log))
                .mapToLong(subscription -> subscription.logReader().firstRow())
                .findFirst()
                .orElseGet(() -> log.progress().rows());
        return Math.max(0, until - rowsBefore);
    }

    SubscriptionEndPosition inHistoryAt(long row) {
        return new SubscriptionEndPosition(log, rowsBefore, unread, row);
    }

    /** The number in the stream's history of the first row whose results the reader has not given. */
    public long rowInHistory() {
        return rowInHistory;
    }

    public Scan scan() {
        return log.scan();
    }

    /** Whether the stream goes on under this definition. */
    public boolean isStillRead() {
        return !log.isOutdated();
    }

    StreamLog log() {
        return log;
    }
}
