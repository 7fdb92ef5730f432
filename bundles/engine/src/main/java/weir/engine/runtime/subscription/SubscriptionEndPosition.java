package weir.engine.runtime.subscription;

import java.util.List;

/** Where a reader has left a live stream, which may go on without it. Any thread may ask. */
public final class SubscriptionEndPosition {
    private final StreamLog log;
    private final long rowsBefore;
    private final long unread;

    SubscriptionEndPosition(StreamLog log, long rowsBefore, long unread) {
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
}
