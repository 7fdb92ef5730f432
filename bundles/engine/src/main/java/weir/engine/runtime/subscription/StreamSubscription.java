package weir.engine.runtime.subscription;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.OrderedInput;
import weir.engine.runtime.intake.batch.InputBatch;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.load.InputLoadGauge;
import weir.engine.runtime.log.Log;
import weir.engine.runtime.log.LostEntriesException;
import weir.engine.runtime.subscription.StreamPublisher.PollResult;

/** One reader's input from a live stream: its position in the stream's log. What it does not get is a loss of its own. */
public final class StreamSubscription implements OrderedInput, InputLoadGauge.BacklogStatus {
    /** An onlooker that is further behind has lost its use. */
    private static final long MOST_BYTES_OF_ONLOOKER = 16 << 20;

    private final StreamPublisher publisher;

    /** Its lock guards the backlog, and all here that is not volatile or the reader's own. */
    private final Log<BacklogEntry> log;

    private final SubscriptionBacklog backlog;
    private final Consumer<StreamSubscription> onClose;
    private final InputLoadGauge gauge;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final MissedRows missed = new MissedRows();
    private volatile RuntimeEnvironment environment;
    private volatile long mostBytes;
    private volatile String obstacle = "";
    private volatile BooleanSupplier standsStill = () -> false;
    private volatile String readerNames = "a query";
    private volatile Runnable wake = () -> {};
    private volatile long firstRow;
    private volatile boolean dry;
    private boolean inSnapshot;

    /** How far the stream had got when it last had nothing left to give. With that, idle readers take no lock. */
    private volatile StreamLog.@Nullable Progress emptyAt;

    /** How many rows the stream had before the next that comes. */
    private long rows;

    /** The number in the log of the last entry that its reader was given. */
    private long taken = -1;

    private long watermark = EventTime.BEGINNING;

    /** Whether another was reading the source at the last look, so that more may be on its way. */
    private boolean sourceWasBusy;

    StreamSubscription(
            StreamPublisher publisher, RuntimeEnvironment environment, Consumer<StreamSubscription> onClose) {
        this.publisher = publisher;
        this.environment = environment;
        this.onClose = onClose;
        log = publisher.log().entries();
        backlog = new SubscriptionBacklog(log);
        mostBytes = looksOn() ? Math.min(maxBacklog(), MOST_BYTES_OF_ONLOOKER) : maxBacklog();
        gauge = new InputLoadGauge(publisher.load(), true);
    }

    private long maxBacklog() {
        return environment.settings().size(EngineSettings.MAX_BACKLOG);
    }

    /** Starts at the end of the log. The times that the stream has had so far are void for it. */
    void startAt(StreamLog.Progress stream) {
        rows = stream.rows();
        firstRow = rows;
        gauge.moveTo(rows);
        gauge.join(this);
        if (stream.unseen() != EventTime.BEGINNING) {
            backlog.add(lateStart(stream.unseen(), stream.watermark(), rows));
        }
        backlog.follow();
        noteIfEmpty(stream);
    }

    private static BacklogEntry lateStart(long unseen, long watermark, long firstRow) {
        return BacklogEntry.missing(
                new Span(EventTime.BEGINNING, unseen), watermark, "the query started later", firstRow);
    }

    /** Goes on from a checkpoint. The stream may have gone on without it, after its query failed. */
    void restore(SavedSubscription saved, StreamLog.Progress stream) {
        StateReader in = saved.state().reader();
        gauge.join(this);
        watermark = in.readLong();
        long rowsThen = in.readLong();
        long watermarkThen = in.readLong();
        backlog.restore(in);
        rows = stream.rows();
        if (saved.batches() != stream.batches()) {
            missed.add(rows - rowsThen, "the query had failed while " + scan().name() + " went on");
            var span = new Span(watermarkThen, Math.max(watermarkThen, stream.unseen()));
            backlog.add(BacklogEntry.missing(span, stream.watermark(), "the query had failed", rows)
                    .after(watermarkThen));
        }
        backlog.follow();
        noteIfEmpty(stream);
    }

    /**
     * Gets ready for another reader, which goes on where the last has stopped. The times that the stream has had so far are void for it.
     *
     * @param unread what is left of the last batch
     * @param reached the last reader's watermark
     */
    public void passTo(RuntimeEnvironment successor, InputBatch unread, long reached) {
        synchronized (log) {
            environment = successor;
            mostBytes = maxBacklog();
            watermark = reached;
            dry = false;
            emptyAt = null;
            backlog.addFirst(taken, BacklogEntry.of(unread, gauge.next()));
            long unseen = publisher.log().progress().unseen();
            if (unseen != EventTime.BEGINNING) {
                backlog.addFirst(taken, lateStart(unseen, reached, gauge.next()));
            }
        }
    }

    /** Whether a query with these settings would read the same connection. */
    public boolean serves(Scan stream, RuntimeEnvironment reader) {
        return TimeZoneOverride.stated(stream, reader).equals(TimeZoneOverride.stated(scan(), environment));
    }

    public Scan scan() {
        return publisher.scan();
    }

    public InputLoadGauge gauge() {
        return gauge;
    }

    StreamPublisher publisher() {
        return publisher;
    }

    /** Connects the stream, if nobody has. A failure shows at the first read. */
    public void connect() {
        if (!looksOn()) {
            publisher.open();
        }
    }

    /**
     * Says who reads it.
     *
     * @param isStill any thread may ask. While that holds, a full backlog overflows, and does not hold up the stream
     * @param counter is told why, and how many, whenever rows are missed
     */
    public void readBy(String names, BooleanSupplier isStill, ObjLongConsumer<String> counter) {
        synchronized (log) {
            missed.countWith(counter);
            readerNames = names;
            standsStill = isStill;
        }
    }

    /**
     * Notes how far the stream has got, and gives what tells whether its reader has had all of that. Any thread may call it.
     *
     * @param drained whether the reader is through with the last batch
     */
    public BooleanSupplier catchingUp(BooleanSupplier drained) {
        synchronized (log) {
            long end = log.end().entry();
            long endWatermark = publisher.log().progress().watermark();
            return () -> {
                synchronized (log) {
                    return taken >= end
                            || (drained.getAsBoolean() && backlog.nextNumber() >= end && watermark >= endWatermark);
                }
            };
        }
    }

    public long backlogBytes() {
        return backlog.bytes();
    }

    public long backlogRows() {
        synchronized (log) {
            return backlog.rows();
        }
    }

    /** @param inHand how many rows its reader has taken and not read */
    public SubscriptionEnd subscriptionEnd(long inHand) {
        synchronized (log) {
            return new SubscriptionEnd(publisher, rows, backlog.rows() + inHand);
        }
    }

    /** How many rows the stream had before it was attached. */
    long firstRow() {
        return firstRow;
    }

    /** Says why its reader cannot store its results, or with the empty text that it can. */
    public void setObstacle(String why) {
        if (!why.equals(obstacle)) {
            obstacle = why;
            publisher.noteObstacles();
        }
    }

    String obstacle() {
        return obstacle;
    }

    /** How many read the stream. The more they are, the less often each needs to look. */
    public int readers() {
        return publisher.log().readers();
    }

    @Override
    public SourceReader reading() {
        return publisher.orderedInput().reading();
    }

    @Override
    public void open(Runnable onNews) {
        wake = onNews;
        connect();
    }

    void wake() {
        wake.run();
    }

    @Override
    public InputBatch next() {
        Throwable failure = publisher.failure();
        PollResult result = !isEmpty() ? PollResult.MORE : looksOn() ? PollResult.DRY : publisher.readFor(this);
        sourceWasBusy = result == PollResult.BUSY;
        BacklogEntry entry = isEmpty() ? null : take();
        if (entry == null) {
            if (failure != null) {
                throw FailureMessages.explain(failure, "reading " + scan().name());
            }
            dry = result != PollResult.MORE;
            return InputBatch.nothing(watermark);
        }
        gauge.took(entry.batch().rows().size(), entry.firstRow(), entry.arrival());
        if (!dry && !looksOn()) {
            publisher.readAhead(this);
        }
        return entry.batch();
    }

    /** Null if it has given all, the stream's watermark too. */
    private @Nullable BacklogEntry take() {
        synchronized (log) {
            StreamLog.Progress stream = publisher.log().progress();
            BacklogEntry entry = null;
            if (!backlog.isEmpty()) {
                dry = false;
                entry = takeFromBacklog();
            } else if (watermark < stream.watermark()) {
                dry = true;
                entry = BacklogEntry.of(InputBatch.nothing(stream.watermark()), rows);
            }
            watermark = entry == null ? watermark : entry.batch().watermark();
            noteIfEmpty(stream);
            return entry;
        }
    }

    private void noteIfEmpty(StreamLog.Progress stream) {
        emptyAt = backlog.isEmpty() && watermark >= stream.watermark() ? stream : null;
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
                        : BacklogEntry.of(InputBatch.nothing(next.watermarkBefore()), next.firstRow());
            } catch (LostEntriesException lost) {
                damage = requireNonNull(lost.getMessage());
                missed.add(lost.rows(), damage);
                tell(" has missed " + lost.rows() + " of the rows of " + scan().name() + ", since " + damage
                        + "; it goes on with the rest, and its labels will say so");
            }
        }
        return lossUpTo(null, requireNonNull(damage));
    }

    /** The loss of all between the last entry that was taken and the next. A partition may have been any way ahead. */
    private BacklogEntry lossUpTo(@Nullable BacklogEntry next, String why) {
        Scan scan = scan();
        long end = next == null || scan.isPartitioned() || next.batch().watermark() == EventTime.END
                ? publisher.log().progress().unseen()
                : EventTime.plus(next.batch().unseen(scan), Objects.requireNonNullElse(scan.slack(), 0L));
        var span = new Span(watermark, Math.max(watermark, end));
        return BacklogEntry.missing(span, watermark, why, next == null ? rows : next.firstRow());
    }

    /** An entry is about to be added to the log. It goes without if its backlog is full and its reader stands still. */
    void offer(BacklogEntry entry) {
        int size = entry.batch().rows().size();
        rows += size;
        if (!isFull() || isReading()) {
            backlog.follow();
            return;
        }
        boolean begins = backlog.skip(entry);
        missed.add(size, "the backlog of " + scan().name() + " was full while the query stood still");
        if (begins) {
            tell(" stands still with more than max_backlog ("
                    + environment.settings().text(EngineSettings.MAX_BACKLOG)
                    + ") of " + scan().name()
                    + " waiting; it misses what comes until it goes on, which is counted, and its labels will say so");
        }
    }

    private void tell(String ofReaders) {
        environment.warnings().tell(readerNames + ofReaders);
    }

    /** Whether it has nothing to give, not even a watermark. */
    @SuppressWarnings("ReferenceEquality")
    boolean isEmpty() {
        return emptyAt == publisher.log().progress();
    }

    /** Whether its reader is through with all that it was given. */
    boolean hasRunOut() {
        synchronized (log) {
            return dry && isEmpty();
        }
    }

    @Override
    public boolean isDry() {
        return dry;
    }

    @Override
    public boolean isCaughtUp() {
        return dry && !sourceWasBusy && (!looksOn() || publisher.isQuiet());
    }

    @Override
    public boolean isReading() {
        return !looksOn() && !standsStill.getAsBoolean();
    }

    /** Whether it takes only what others have read. */
    boolean looksOn() {
        return environment.looksOn();
    }

    @Override
    public double fullness() {
        long bytes = backlog.bytes();
        return log.hasRoomFor(bytes) ? (double) bytes / (double) Math.max(1, mostBytes) : 1;
    }

    private boolean isFull() {
        long bytes = backlog.bytes();
        return bytes > mostBytes || !log.hasRoomFor(bytes);
    }

    boolean pushesBack() {
        return isFull() && isReading();
    }

    /** The last that its reader was given. */
    long watermark() {
        return watermark;
    }

    /** Gives a copy of its backlog, which the caller must clear. */
    SubscriptionBacklog beginSnapshot() {
        synchronized (log) {
            if (!inSnapshot) {
                publisher.load().pin();
            }
            inSnapshot = true;
            missed.defer(true);
            return backlog.copy();
        }
    }

    void endSnapshot() {
        synchronized (log) {
            if (inSnapshot) {
                publisher.load().unpin();
            }
            inSnapshot = false;
            missed.defer(false);
        }
    }

    /** A {@link ConsistentSnapshot} saves it, in step with its publisher. */
    @Override
    public Runnable save(StateWriter out) {
        return () -> {};
    }

    @Override
    public void restore(StateReader in) {}

    @Override
    public void refit() {
        publisher.refit();
    }

    @Override
    public OptionalDouble progress() {
        return publisher.orderedInput().progress();
    }

    @Override
    public long footprint() {
        return publisher.orderedInput().footprint();
    }

    boolean isClosed() {
        return closed.get();
    }

    /** Any thread may call it. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            gauge.leave();
            onClose.accept(this);
            synchronized (log) {
                backlog.clear();
            }
        }
    }
}
