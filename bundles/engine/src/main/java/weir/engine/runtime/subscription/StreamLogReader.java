package weir.engine.runtime.subscription;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.state.StateReader;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.runtime.history.HistoryPosition;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.log.LostLogEntriesException;

/**
 * One subscription's position in the log of a stream. Whatever it cannot give, because it started later, overflowed or met damage, it replaces
 * by a loss, which comes before any watermark that passes those rows.
 */
final class StreamLogReader {
    private final StreamLog stream;

    /** Guards all that is not volatile. */
    private final Object lock;

    private final Owner owner;
    private final SubscriptionBacklog backlog;
    private final MissedRowCounter missed = new MissedRowCounter();
    private volatile long firstRow;

    /** How far the stream had got when it last had nothing left to give. With that, idle readers take no lock. */
    private volatile StreamLog.@Nullable Progress emptyAt;

    /** How many rows the stream had before the next that comes. */
    private long rows;

    /** The number in the log of the last entry that it gave. */
    private long taken = -1;

    private long watermark = EventTime.BEGINNING;
    private boolean onlyTheClock;

    private Start start;

    /**
     * How far the stream had got when it started or was restored.
     *
     * @param history the end of the stream's history then, unless it has none or the reader was restored
     */
    record Start(StreamLog.Progress progress, @Nullable HistoryPosition history) {}

    /** It is called under the lock, on the thread of any reader of the stream. */
    interface Owner {
        /** Whether the next entry is to be missed. */
        boolean overflows();

        void warnOfOverflow();

        void warnOfDamage(long rows, String why);
    }

    StreamLogReader(StreamLog stream, Owner owner) {
        this.stream = stream;
        this.owner = owner;
        lock = stream.entries();
        start = new Start(stream.progress(), null);
        backlog = new SubscriptionBacklog(stream.entries());
    }

    /** The times that the stream has had so far are void for it. */
    void startAtEnd() {
        synchronized (lock) {
            StreamLog.Progress now = stream.progress();
            firstRow = now.rows();
            start = new Start(
                    now,
                    stream.history().map(writer -> writer.history().log().end()).orElse(null));
            if (now.unseen() != EventTime.BEGINNING) {
                backlog.add(lateStart(now.watermark(), firstRow));
            }
            attach();
        }
    }

    Start start() {
        return start;
    }

    /** Takes back the loss of the times before its start, since a replay tells what is missing. It has given nothing yet. */
    void forgoLateStart() {
        synchronized (lock) {
            if (start.progress.unseen() != EventTime.BEGINNING) {
                backlog.removeFirstOwn();
            }
        }
    }

    /** Goes on from where another reader of the stream stands. It has given nothing yet. */
    void continueFrom(StreamLogReader other) {
        synchronized (lock) {
            backlog.clear();
            backlog.addAll(other.backlog);
            watermark = other.watermark;
            taken = other.taken;
            emptyAt = null;
        }
    }

    /** Goes on from a checkpoint. The stream may have gone on without it, after its query failed. */
    void restore(CheckpointedStreamSubscription saved, StateReader in) {
        synchronized (lock) {
            watermark = in.readLong();
            long rowsThen = in.readLong();
            long watermarkThen = in.readLong();
            backlog.restore(in);
            StreamLog.Progress now = stream.progress();
            if (saved.batches() != now.batches()) {
                missed.add(
                        now.rows() - rowsThen,
                        "the query had failed while " + stream.scan().name() + " went on");
                var span = new Span(watermarkThen, Math.max(watermarkThen, now.unseen()));
                backlog.add(BacklogEntry.missing(span, now.watermark(), "the query had failed", now.rows())
                        .after(watermarkThen));
            }
            attach();
        }
    }

    private void attach() {
        rows = stream.progress().rows();
        backlog.follow();
        noteIfEmpty();
        stream.add(this);
    }

    /** Begins again for a new query, with a batch that it has given already. The times that the stream has had so far are void for that. */
    void restartWith(IntakeBatch unread, long itsFirstRow, long reached) {
        synchronized (lock) {
            watermark = reached;
            emptyAt = null;
            backlog.addFirst(taken, BacklogEntry.of(unread, itsFirstRow));
            if (stream.progress().unseen() != EventTime.BEGINNING) {
                backlog.addFirst(taken, lateStart(reached, itsFirstRow));
            }
        }
    }

    private BacklogEntry lateStart(long reached, long nextRow) {
        var earlier = new Span(EventTime.BEGINNING, stream.progress().unseen());
        return BacklogEntry.missing(earlier, reached, "the query started later", nextRow);
    }

    /** An entry is about to be added to the log, whose lock is held. */
    void offer(BacklogEntry entry) {
        int size = entry.batch().rows().size();
        rows += size;
        if (!owner.overflows()) {
            backlog.follow();
            return;
        }
        missed.add(size, "the backlog of " + stream.scan().name() + " was full while the query stood still");
        if (backlog.skip(entry)) {
            owner.warnOfOverflow();
        }
    }

    /** Null if it has given all, the stream's watermark too. */
    @Nullable
    BacklogEntry take() {
        synchronized (lock) {
            onlyTheClock = backlog.isEmpty();
            long latest = stream.progress().watermark();
            BacklogEntry entry = !onlyTheClock
                    ? takeFromBacklog()
                    : watermark < latest ? BacklogEntry.of(IntakeBatch.nothing(latest), rows) : null;
            watermark = entry == null ? watermark : entry.batch().watermark();
            noteIfEmpty();
            return entry;
        }
    }

    /** The next entry, or what must go before it: a loss for those that cannot be read, or a watermark that the clock has moved. */
    private BacklogEntry takeFromBacklog() {
        String damage = null;
        while (!backlog.isEmpty()) {
            long number = backlog.nextNumber();
            try {
                BacklogEntry next = requireNonNull(backlog.poll());
                if (damage == null && next.watermarkBefore() <= watermark) {
                    taken = number;
                    return next;
                }
                backlog.addFirst(number, next);
                return damage != null
                        ? lossUpTo(next, damage)
                        : BacklogEntry.of(IntakeBatch.nothing(next.watermarkBefore()), next.firstRow());
            } catch (LostLogEntriesException lost) {
                damage = requireNonNull(lost.getMessage());
                missed.add(lost.rows(), damage);
                owner.warnOfDamage(lost.rows(), damage);
            }
        }
        return lossUpTo(null, requireNonNull(damage));
    }

    /** The loss of all between the last entry that was taken and the next. A partition may have been any way ahead. */
    private BacklogEntry lossUpTo(@Nullable BacklogEntry next, String why) {
        Scan scan = stream.scan();
        long end = next == null || scan.isPartitioned() || next.batch().watermark() == EventTime.END
                ? stream.progress().unseen()
                : EventTime.plus(next.batch().unseen(scan), Objects.requireNonNullElse(scan.slack(), 0L));
        var span = new Span(watermark, Math.max(watermark, end));
        return BacklogEntry.missing(span, watermark, why, next == null ? rows : next.firstRow());
    }

    private void noteIfEmpty() {
        emptyAt = backlog.isEmpty() && watermark >= stream.progress().watermark() ? stream.progress() : null;
    }

    /** Whether it has nothing to give, not even a watermark. */
    @SuppressWarnings("ReferenceEquality")
    boolean isEmpty() {
        return emptyAt == stream.progress();
    }

    /** Whether the last that it gave was a move of the clock, with nothing after it. Only the taker may ask. */
    boolean gaveOnlyTheClock() {
        return onlyTheClock;
    }

    /** The last that it gave. The taker must stand still, or be the one who asks. */
    long watermark() {
        return watermark;
    }

    /** As {@link StreamSubscription#catchingUp}. */
    BooleanSupplier catchingUp(BooleanSupplier drained) {
        synchronized (lock) {
            long end = stream.entries().end().entry();
            long endWatermark = stream.progress().watermark();
            return () -> {
                synchronized (lock) {
                    return taken >= end
                            || (drained.getAsBoolean() && backlog.nextNumber() >= end && watermark >= endWatermark);
                }
            };
        }
    }

    long unreadBytes() {
        return backlog.bytes();
    }

    long unreadRows() {
        synchronized (lock) {
            return backlog.rows();
        }
    }

    /** How many rows the stream had before it started. */
    long firstRow() {
        return firstRow;
    }

    SubscriptionEndPosition end(long inHand) {
        synchronized (lock) {
            return new SubscriptionEndPosition(stream, rows, backlog.rows() + inHand);
        }
    }

    void countMissedWith(ObjLongConsumer<String> counter) {
        synchronized (lock) {
            missed.countWith(counter);
        }
    }

    /** Gives a copy of its backlog, which the caller must clear. What it misses is not counted until {@link #endSnapshot}. */
    SubscriptionBacklog beginSnapshot() {
        synchronized (lock) {
            missed.defer(true);
            return backlog.copy();
        }
    }

    void endSnapshot() {
        synchronized (lock) {
            missed.defer(false);
        }
    }

    void close() {
        synchronized (lock) {
            stream.remove(this);
            backlog.clear();
        }
    }
}
