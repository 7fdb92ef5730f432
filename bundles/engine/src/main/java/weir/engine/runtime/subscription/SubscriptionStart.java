package weir.engine.runtime.subscription;

import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import weir.api.time.EventTime;
import weir.engine.runtime.history.HistoryPosition;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.history.StreamHistory;

/** Where a new subscription has started in its stream, and what it can learn of the time before that. */
public final class SubscriptionStart {
    private final StreamLog log;
    private final StreamLogReader.Start start;

    SubscriptionStart(StreamLog log, StreamLogReader.Start start) {
        this.log = log;
        this.start = start;
    }

    public long watermark() {
        return start.progress().watermark();
    }

    /** The end of the times that the stream had had. */
    public long unseen() {
        return start.progress().unseen();
    }

    /** The time from which the history and the backlog together have every row. */
    public long knownFrom() {
        return history().map(kept -> kept.log().forgottenUntil()).orElse(unseen());
    }

    /** The end of the times, from one on, whose kept rows cannot all be read. */
    public long damagedUntil(long from, Consumer<String> damage) {
        return history()
                .map(kept -> Math.min(unseen(), kept.log().damagedUntil(from, damage)))
                .orElse(EventTime.BEGINNING);
    }

    /** Whether anything from before it is kept. */
    public boolean hasHistory() {
        HistoryPosition end = start.history();
        return end != null
                && history().filter(kept -> kept.log().start().isBefore(end)).isPresent();
    }

    /** A barrier after all that is kept. */
    public long barrierAtEnd() {
        HistoryPosition end = start.history();
        return end == null ? 0 : end.rows() + 1;
    }

    /** Whether kept rows from a time on lack one of some columns. */
    public boolean lacks(Set<String> columns, long from) {
        return log.history()
                .filter(kept -> kept.history().lacks(columns, kept.layout(), from))
                .isPresent();
    }

    /** Has the stream's rows kept from now on, without waiting for the next checkpoint to find that they are wanted. */
    public void wantHistory() {
        history().ifPresent(kept -> kept.setWanted(true));
    }

    public boolean isOnConnectionOf(SubscriptionEndPosition earlier) {
        return log.equals(earlier.log());
    }

    /** Whether its stream's rows are numbered on from an earlier reader's. */
    public boolean continues(SubscriptionEndPosition earlier) {
        return isOnConnectionOf(earlier)
                || (history().isPresent()
                        && history().equals(earlier.log().history().map(StreamHistoryWriter::history)));
    }

    /** Whether the history has all that an earlier reader had yet to read. */
    public boolean keepsBacklogOf(SubscriptionEndPosition earlier) {
        return continues(earlier)
                && history()
                        .filter(kept -> kept.log().start().rows() <= earlier.rowInHistory())
                        .isPresent();
    }

    /** Whether it begins anew with another source than an earlier reader's, whose times need have nothing to do with that one's. */
    public boolean isUnrelatedTo(SubscriptionEndPosition earlier) {
        return !continues(earlier)
                && (log.scan().hasLogicalTime() != earlier.scan().hasLogicalTime()
                        || (earlier.log().isRereadable()
                                && !KeptHistories.sourceOf(log.scan()).equals(KeptHistories.sourceOf(earlier.scan()))));
    }

    /** As {@link #knownFrom}, where rows have also gone to an earlier reader. */
    public long knownFrom(SubscriptionEndPosition earlier) {
        return continues(earlier) || earlier.log().isRereadable()
                ? knownFrom()
                : earlier.log().progress().unseen();
    }

    private Optional<StreamHistory> history() {
        return log.history().map(StreamHistoryWriter::history);
    }
}
