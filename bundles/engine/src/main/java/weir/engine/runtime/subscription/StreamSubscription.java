package weir.engine.runtime.subscription;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.operator.Loss;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.planner.expression.TimeZoneOverride;
import weir.engine.runtime.intake.InputBatch;
import weir.engine.runtime.intake.InputBatchCodec;
import weir.engine.runtime.intake.OrderedInput;
import weir.engine.runtime.intake.SourceReader;
import weir.engine.runtime.load.InputLoadGauge;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.planner.plugins.FailureMessages;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.store.SpillingQueue;
import weir.engine.runtime.store.StoredBytes;

/** One reader's way into a live stream, with the backlog that it has yet to take. What it does not get is a loss of its own. */
public final class StreamSubscription implements OrderedInput, InputLoadGauge.Backlog {
    /** An onlooker that is further behind has lost its use. */
    private static final long MOST_BYTES_OF_ONLOOKER = 16 << 20;

    private final StreamPublisher hub;
    private final Consumer<StreamSubscription> onClose;
    private volatile QueryEnvironment environment;
    private volatile long mostBytes;
    private final InputLoadGauge gauge;
    private final SpillingQueue<BacklogEntry> backlog;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final MissedRows missed = new MissedRows();
    private volatile String obstacle = "";

    /** Why a part of the backlog is lost that lies before its first entry, if one is. */
    private @Nullable String damage;

    private @Nullable List<InputBatch> noted;
    private volatile BooleanSupplier stands = () -> false;
    private volatile String readerNames = "a query";
    private long added;

    /** How many rows the stream had before the next that comes. */
    private long rows;

    private volatile long firstRow;
    private long taken;
    private volatile Runnable wake = () -> {};
    private long latest = EventTime.BEGINNING;
    private long watermark = EventTime.BEGINNING;
    private volatile boolean dry;
    private boolean unsure;

    StreamSubscription(StreamPublisher hub, QueryEnvironment environment, Consumer<StreamSubscription> onClose) {
        this.hub = hub;
        this.environment = environment;
        this.onClose = onClose;
        backlog = environment.newBacklog(BacklogEntry.CODEC, this::noteDamage);
        mostBytes = looksOn() ? Math.min(maxBacklog(), MOST_BYTES_OF_ONLOOKER) : maxBacklog();
        gauge = new InputLoadGauge(hub.load(), true);
    }

    private long maxBacklog() {
        return environment.settings().size(EngineSettings.MAX_BACKLOG);
    }

    /**
     * Gets ready for another reader, which goes on where the last has stopped. The times that the stream has had so far are void for it.
     *
     * @param unread what is left of the last delivery
     * @param reached the last reader's watermark
     */
    public synchronized void passTo(QueryEnvironment successor, InputBatch unread, long reached) {
        environment = successor;
        mostBytes = maxBacklog();
        watermark = reached;
        dry = false;
        long next = gauge.next();
        backlog.addFirst(new BacklogEntry(BacklogEntry.Kind.DATA, unread, taken, next, System.nanoTime()));
        if (hub.unseen() != EventTime.BEGINNING) {
            InputBatch earlier = missing(new Span(EventTime.BEGINNING, hub.unseen()), reached, "the query started later");
            backlog.addFirst(new BacklogEntry(BacklogEntry.Kind.DATA, earlier, taken, next, System.nanoTime()));
        }
    }

    /** Whether a query with these settings would read the same connection. */
    public boolean serves(Scan stream, QueryEnvironment reader) {
        return TimeZoneOverride.stated(stream, reader).equals(TimeZoneOverride.stated(hub.scan(), environment));
    }

    public Scan scan() {
        return hub.scan();
    }

    public InputLoadGauge gauge() {
        return gauge;
    }

    @Override
    public double fullness() {
        return backlog.isJammed() ? 1 : (double) backlog.bytes() / (double) Math.max(1, mostBytes);
    }

    /** Connects the stream, if nobody has. A failure shows at the first read. */
    public void connect() {
        if (!looksOn()) {
            hub.open();
        }
    }

    /**
     * Says who reads it.
     *
     * @param standsStill any thread may ask. While that holds, a full backlog overflows, and does not hold up the stream
     * @param counter is told why, and how many, whenever rows are missed
     */
    public synchronized void readBy(String names, BooleanSupplier standsStill, ObjLongConsumer<String> counter) {
        missed.countWith(counter);
        readerNames = names;
        stands = standsStill;
    }

    /** How far the stream has got, for {@link #hasGiven}. Any thread may ask. */
    public synchronized long place() {
        return added;
    }

    /**
     * Whether its reader has had all that came before a place.
     *
     * @param drained whether the reader is through with the last delivery
     */
    public synchronized boolean hasGiven(long place, boolean drained) {
        return taken > place
                || (drained
                        && (backlog.isEmpty()
                                || taken == place
                                || backlog.isNextInMemory(next -> next.number() > place)));
    }

    public long backlogBytes() {
        return backlog.bytes();
    }

    /** How many rows wait in its backlog. */
    public synchronized long backlogRows() {
        return backlog.rows();
    }

    /** @param inHand how many rows its reader has taken and not read */
    public synchronized SubscriptionEnd departure(long inHand) {
        return new SubscriptionEnd(hub, rows, backlog.rows() + inHand);
    }

    /** How many rows the stream had before it was attached. */
    long firstRow() {
        return firstRow;
    }

    /** Says why its reader cannot store its results, or with the empty text that it can. */
    public void setObstacle(String why) {
        if (!why.equals(obstacle)) {
            obstacle = why;
            hub.noteObstacles();
        }
    }

    String obstacle() {
        return obstacle;
    }

    /** Whether its reader is through with all that it was given. */
    synchronized boolean hasRunOut() {
        return dry && backlog.isEmpty();
    }

    /** How many read the stream. The more they are, the less often each needs to look. */
    public int readers() {
        return hub.readers();
    }

    @Override
    public SourceReader reading() {
        return hub.feed().reading();
    }

    @Override
    public void open(Runnable onNews) {
        wake = onNews;
        connect();
    }

    @Override
    public InputBatch next() {
        Throwable failure = hub.failure();
        StreamPublisher.Look look = !isEmpty() ? StreamPublisher.Look.MORE : looksOn() ? StreamPublisher.Look.DRY : hub.readFor(this);
        unsure = look == StreamPublisher.Look.BUSY;
        BacklogEntry entry = take();
        if (entry != null) {
            gauge.took(entry.delivery().rows().size(), entry.firstRow(), entry.arrival());
        }
        if (entry != null && entry.kind() == BacklogEntry.Kind.DATA && !looksOn()) {
            hub.readAhead(this);
        }
        if (entry == null && failure != null) {
            throw FailureMessages.explain(failure, "reading " + hub.scan().name());
        }
        dry = entry == null ? look != StreamPublisher.Look.MORE : entry.kind() == BacklogEntry.Kind.CLOCK;
        watermark = entry == null ? watermark : entry.delivery().watermark();
        return entry == null ? InputBatch.nothing(watermark) : entry.delivery();
    }

    @Override
    public boolean isDry() {
        return dry;
    }

    @Override
    public boolean isCaughtUp() {
        return dry && !unsure && (!looksOn() || hub.isQuiet());
    }

    /** A {@link ConsistentSnapshot} saves it, in step with its hub. */
    @Override
    public Runnable save(StateWriter out) {
        return () -> {};
    }

    @Override
    public void restore(StateReader in) {}

    @Override
    public void refit() {
        hub.refit();
    }

    @Override
    public OptionalDouble progress() {
        return hub.feed().progress();
    }

    @Override
    public long footprint() {
        return hub.feed().footprint();
    }

    /** Any thread may call it. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            gauge.leave();
            onClose.accept(this);
            synchronized (this) {
                backlog.clear();
            }
        }
    }

    StreamPublisher hub() {
        return hub;
    }

    void wake() {
        wake.run();
    }

    @Override
    public boolean isReading() {
        return !looksOn() && !stands.getAsBoolean();
    }

    /** Whether it takes only what others have read. */
    boolean looksOn() {
        return environment.looksOn();
    }

    boolean pushesBack() {
        return isFull() && isReading();
    }

    private boolean isFull() {
        return backlog.bytes() > mostBytes || backlog.isJammed();
    }

    boolean isClosed() {
        return closed.get();
    }

    /** Saves its backlog, and from now on notes what comes. */
    synchronized ConsistentSnapshot.Noted beginNoting() {
        var later = new ArrayList<InputBatch>();
        if (noted == null) {
            hub.load().pin();
        }
        noted = later;
        missed.defer(true);
        StoredBytes saved = StoredBytes.of(out -> {
            out.writeLong(added);
            out.writeLong(rows);
            out.writeLong(latest);
            out.writeLong(watermark);
            backlog.save(out);
        });
        return new ConsistentSnapshot.Noted(saved, backlog.chunks(), later);
    }

    synchronized void endNoting() {
        if (noted != null) {
            hub.load().unpin();
        }
        noted = null;
        missed.defer(false);
    }

    synchronized void restore(SavedSubscription saved) {
        StateReader in = saved.backlog().reader();
        gauge.join(this);
        added = in.readLong();
        rows = in.readLong();
        latest = in.readLong();
        watermark = in.readLong();
        backlog.restore(in);
        for (InputBatch delivery : InputBatchCodec.readAll(saved.later().reader())) {
            var unused = queue(delivery, false, System.nanoTime());
        }
    }

    /** The stream has gone on without it. */
    synchronized void missUntil(long streamMark, long unseen, long rowsSoFar) {
        missed.add(rowsSoFar - rows, "the query had failed while " + hub.scan().name() + " went on");
        rows = rowsSoFar;
        var span = new Span(latest, Math.max(latest, unseen));
        latest = streamMark;
        backlog.add(rowless(BacklogEntry.Kind.DATA, missing(span, streamMark, "the query had failed")));
    }

    synchronized boolean isEmpty() {
        return backlog.isEmpty();
    }

    /** @param unseen the end of the times that the stream's earlier rows and losses had */
    synchronized void startAt(long streamMark, long unseen, long rowsSoFar) {
        rows = rowsSoFar;
        firstRow = rowsSoFar;
        gauge.moveTo(rows);
        gauge.join(this);
        latest = streamMark;
        if (unseen != EventTime.BEGINNING) {
            var span = new Span(EventTime.BEGINNING, unseen);
            backlog.add(rowless(BacklogEntry.Kind.DATA, missing(span, streamMark, "the query started later")));
        }
    }

    /** @param byClock whether nothing came but the time */
    void add(InputBatch delivery, boolean byClock, long arrival) {
        if (queue(delivery, byClock, arrival)) {
            environment
                    .warnings()
                    .tell(
                            readerNames + " stands still with more than max_backlog ("
                                    + environment.settings().text(EngineSettings.MAX_BACKLOG) + ") of "
                                    + hub.scan().name()
                                    + " waiting; it misses what comes until it goes on, which is counted, and its labels will say so");
        }
    }

    /** Tells whether it has just begun to overflow. */
    private synchronized boolean queue(InputBatch delivery, boolean byClock, long arrival) {
        rows += delivery.rows().size();
        if (noted != null) {
            noted.add(delivery);
        }
        BacklogEntry last = backlog.last();
        long before = latest;
        latest = delivery.watermark();
        if (isFull() && !isReading()) {
            boolean begins = true;
            Span span = delivery.span();
            var earlier = new Span(before, before);
            if (last != null && last.kind() == BacklogEntry.Kind.OVERFLOW) {
                begins = false;
                earlier = last.delivery().span();
                backlog.removeLast();
            }
            var whole = new Span(Math.min(earlier.start(), span.start()), Math.max(earlier.end(), span.end()));
            backlog.add(rowless(BacklogEntry.Kind.OVERFLOW, missing(whole, latest, "the query's backlog was full")));
            missed.add(
                    delivery.rows().size(),
                    "the backlog of " + hub.scan().name() + " was full while the query stood still");
            return begins;
        }
        if (byClock && delivery.isEmpty()) {
            if (last != null && last.kind() == BacklogEntry.Kind.CLOCK) {
                backlog.removeLast();
            }
            backlog.add(rowless(BacklogEntry.Kind.CLOCK, delivery));
        } else {
            backlog.add(new BacklogEntry(
                    BacklogEntry.Kind.DATA, delivery, ++added, rows - delivery.rows().size(), arrival));
        }
        return false;
    }

    private synchronized BacklogEntry rowless(BacklogEntry.Kind kind, InputBatch delivery) {
        return new BacklogEntry(kind, delivery, ++added, rows, System.nanoTime());
    }

    /** A tick of the clock that other entries follow counts as data, or its reader would take the stream for dry. */
    private synchronized @Nullable BacklogEntry take() {
        BacklogEntry next = backlog.first();
        String cause = damage;
        if (cause != null) {
            damage = null;
            dry = false;
            return standInFor(next, cause);
        }
        BacklogEntry entry = backlog.poll();
        if (entry == null) {
            return null;
        }
        dry = false;

        taken = entry.number();
        return entry.kind() == BacklogEntry.Kind.CLOCK && !backlog.isEmpty() ? entry.asData() : entry;
    }

    private void noteDamage(String why, long lostRows) {
        damage = why;
        missed.add(lostRows, why);
        environment
                .warnings()
                .tell(readerNames + " has missed " + lostRows + " of the rows of "
                        + hub.scan().name() + ", since " + why
                        + "; it goes on with the rest, and its labels will say so");
    }

    /** The loss of all between the last entry that was taken and the next. A partition may have been any way ahead. */
    private BacklogEntry standInFor(@Nullable BacklogEntry next, String why) {
        Scan scan = hub.scan();
        long end = next == null || scan.isPartitioned() || next.delivery().watermark() == EventTime.END
                ? hub.unseen()
                : EventTime.plus(next.delivery().unseen(scan), Objects.requireNonNullElse(scan.slack(), 0L));
        return new BacklogEntry(
                BacklogEntry.Kind.DATA,
                missing(new Span(watermark, Math.max(watermark, end)), watermark, why),
                taken,
                next == null ? rows : next.firstRow(),
                System.nanoTime());
    }

    private static InputBatch missing(Span span, long watermark, String why) {
        var loss = new Loss(Loss.Reason.MISSED, 0, why, "", span.start(), span.end(), span, false, Map.of());
        return InputBatch.nothing(watermark).with(loss);
    }
}
