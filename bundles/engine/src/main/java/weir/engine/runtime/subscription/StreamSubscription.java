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
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.OrderedInput;
import weir.engine.runtime.intake.batch.InputBatch;
import weir.engine.runtime.intake.batch.InputBatchCodec;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.load.InputLoadGauge;
import weir.engine.runtime.store.SpillingQueue;
import weir.engine.runtime.store.StoredBytes;

/** One reader's way into a live stream, with the backlog that it has yet to take. What it does not get is a loss of its own. */
public final class StreamSubscription implements OrderedInput, InputLoadGauge.BacklogStatus {
    /** An onlooker that is further behind has lost its use. */
    private static final long MOST_BYTES_OF_ONLOOKER = 16 << 20;

    private final StreamPublisher publisher;
    private final Consumer<StreamSubscription> onClose;
    private volatile RuntimeEnvironment environment;
    private volatile long mostBytes;
    private final InputLoadGauge gauge;
    private final SpillingQueue<BacklogEntry> queue;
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

    StreamSubscription(
            StreamPublisher publisher, RuntimeEnvironment environment, Consumer<StreamSubscription> onClose) {
        this.publisher = publisher;
        this.environment = environment;
        this.onClose = onClose;
        queue = environment.newQueue(BacklogEntry.CODEC, this::noteDamage);
        mostBytes = looksOn() ? Math.min(maxBacklog(), MOST_BYTES_OF_ONLOOKER) : maxBacklog();
        gauge = new InputLoadGauge(publisher.load(), true);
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
    public synchronized void passTo(RuntimeEnvironment successor, InputBatch unread, long reached) {
        environment = successor;
        mostBytes = maxBacklog();
        watermark = reached;
        dry = false;
        long next = gauge.next();
        queue.addFirst(new BacklogEntry(BacklogEntry.EntryKind.DATA, unread, taken, next, System.nanoTime()));
        if (publisher.unseen() != EventTime.BEGINNING) {
            InputBatch earlier =
                    missing(new Span(EventTime.BEGINNING, publisher.unseen()), reached, "the query started later");
            queue.addFirst(new BacklogEntry(BacklogEntry.EntryKind.DATA, earlier, taken, next, System.nanoTime()));
        }
    }

    /** Whether a query with these settings would read the same connection. */
    public boolean serves(Scan stream, RuntimeEnvironment reader) {
        return TimeZoneOverride.stated(stream, reader).equals(TimeZoneOverride.stated(publisher.scan(), environment));
    }

    public Scan scan() {
        return publisher.scan();
    }

    public InputLoadGauge gauge() {
        return gauge;
    }

    @Override
    public double fullness() {
        return queue.isJammed() ? 1 : (double) queue.bytes() / (double) Math.max(1, mostBytes);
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
                        && (queue.isEmpty() || taken == place || queue.isNextInMemory(next -> next.number() > place)));
    }

    public long backlogBytes() {
        return queue.bytes();
    }

    /** How many rows wait in its backlog. */
    public synchronized long backlogRows() {
        return queue.rows();
    }

    /** @param inHand how many rows its reader has taken and not read */
    public synchronized SubscriptionEnd subscriptionEnd(long inHand) {
        return new SubscriptionEnd(publisher, rows, queue.rows() + inHand);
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

    /** Whether its reader is through with all that it was given. */
    synchronized boolean hasRunOut() {
        return dry && queue.isEmpty();
    }

    /** How many read the stream. The more they are, the less often each needs to look. */
    public int readers() {
        return publisher.readers();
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

    @Override
    public InputBatch next() {
        Throwable failure = publisher.failure();
        StreamPublisher.PollResult result = !isEmpty()
                ? StreamPublisher.PollResult.MORE
                : looksOn() ? StreamPublisher.PollResult.DRY : publisher.readFor(this);
        unsure = result == StreamPublisher.PollResult.BUSY;
        BacklogEntry entry = take();
        if (entry != null) {
            gauge.took(entry.inputBatch().rows().size(), entry.firstRow(), entry.arrival());
        }
        if (entry != null && entry.kind() == BacklogEntry.EntryKind.DATA && !looksOn()) {
            publisher.readAhead(this);
        }
        if (entry == null && failure != null) {
            throw FailureMessages.explain(failure, "reading " + publisher.scan().name());
        }
        dry = entry == null ? result != StreamPublisher.PollResult.MORE : entry.kind() == BacklogEntry.EntryKind.CLOCK;
        watermark = entry == null ? watermark : entry.inputBatch().watermark();
        return entry == null ? InputBatch.nothing(watermark) : entry.inputBatch();
    }

    @Override
    public boolean isDry() {
        return dry;
    }

    @Override
    public boolean isCaughtUp() {
        return dry && !unsure && (!looksOn() || publisher.isQuiet());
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

    /** Any thread may call it. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            gauge.leave();
            onClose.accept(this);
            synchronized (this) {
                queue.clear();
            }
        }
    }

    StreamPublisher publisher() {
        return publisher;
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
        return queue.bytes() > mostBytes || queue.isJammed();
    }

    boolean isClosed() {
        return closed.get();
    }

    /** Saves its backlog, and from now on notes what comes. */
    synchronized ConsistentSnapshot.NotedSubscription beginNoting() {
        var later = new ArrayList<InputBatch>();
        if (noted == null) {
            publisher.load().pin();
        }
        noted = later;
        missed.defer(true);
        StoredBytes saved = StoredBytes.of(out -> {
            out.writeLong(added);
            out.writeLong(rows);
            out.writeLong(latest);
            out.writeLong(watermark);
            queue.save(out);
        });
        return new ConsistentSnapshot.NotedSubscription(saved, queue.chunks(), later);
    }

    synchronized void endNoting() {
        if (noted != null) {
            publisher.load().unpin();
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
        queue.restore(in);
        for (InputBatch inputBatch : InputBatchCodec.readAll(saved.later().reader())) {
            var unused = queue(inputBatch, false, System.nanoTime());
        }
    }

    /** The stream has gone on without it. */
    synchronized void missUntil(long streamMark, long unseen, long rowsSoFar) {
        missed.add(
                rowsSoFar - rows,
                "the query had failed while " + publisher.scan().name() + " went on");
        rows = rowsSoFar;
        var span = new Span(latest, Math.max(latest, unseen));
        latest = streamMark;
        queue.add(rowless(BacklogEntry.EntryKind.DATA, missing(span, streamMark, "the query had failed")));
    }

    synchronized boolean isEmpty() {
        return queue.isEmpty();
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
            queue.add(rowless(BacklogEntry.EntryKind.DATA, missing(span, streamMark, "the query started later")));
        }
    }

    /** @param byClock whether nothing came but the time */
    void add(InputBatch inputBatch, boolean byClock, long arrival) {
        if (queue(inputBatch, byClock, arrival)) {
            environment
                    .warnings()
                    .tell(
                            readerNames + " stands still with more than max_backlog ("
                                    + environment.settings().text(EngineSettings.MAX_BACKLOG) + ") of "
                                    + publisher.scan().name()
                                    + " waiting; it misses what comes until it goes on, which is counted, and its labels will say so");
        }
    }

    /** Tells whether it has just begun to overflow. */
    private synchronized boolean queue(InputBatch inputBatch, boolean byClock, long arrival) {
        rows += inputBatch.rows().size();
        if (noted != null) {
            noted.add(inputBatch);
        }
        BacklogEntry last = queue.last();
        long before = latest;
        latest = inputBatch.watermark();
        if (isFull() && !isReading()) {
            boolean begins = true;
            Span span = inputBatch.span();
            var earlier = new Span(before, before);
            if (last != null && last.kind() == BacklogEntry.EntryKind.OVERFLOW) {
                begins = false;
                earlier = last.inputBatch().span();
                queue.removeLast();
            }
            var whole = new Span(Math.min(earlier.start(), span.start()), Math.max(earlier.end(), span.end()));
            queue.add(rowless(BacklogEntry.EntryKind.OVERFLOW, missing(whole, latest, "the query's backlog was full")));
            missed.add(
                    inputBatch.rows().size(),
                    "the backlog of " + publisher.scan().name() + " was full while the query stood still");
            return begins;
        }
        if (byClock && inputBatch.isEmpty()) {
            if (last != null && last.kind() == BacklogEntry.EntryKind.CLOCK) {
                queue.removeLast();
            }
            queue.add(rowless(BacklogEntry.EntryKind.CLOCK, inputBatch));
        } else {
            queue.add(new BacklogEntry(
                    BacklogEntry.EntryKind.DATA,
                    inputBatch,
                    ++added,
                    rows - inputBatch.rows().size(),
                    arrival));
        }
        return false;
    }

    private synchronized BacklogEntry rowless(BacklogEntry.EntryKind kind, InputBatch inputBatch) {
        return new BacklogEntry(kind, inputBatch, ++added, rows, System.nanoTime());
    }

    /** A tick of the clock that other entries follow counts as data, or its reader would take the stream for dry. */
    private synchronized @Nullable BacklogEntry take() {
        BacklogEntry next = queue.first();
        String cause = damage;
        if (cause != null) {
            damage = null;
            dry = false;
            return standInFor(next, cause);
        }
        BacklogEntry entry = queue.poll();
        if (entry == null) {
            return null;
        }
        dry = false;

        taken = entry.number();
        return entry.kind() == BacklogEntry.EntryKind.CLOCK && !queue.isEmpty() ? entry.asData() : entry;
    }

    private void noteDamage(String why, long lostRows) {
        damage = why;
        missed.add(lostRows, why);
        environment
                .warnings()
                .tell(readerNames + " has missed " + lostRows + " of the rows of "
                        + publisher.scan().name() + ", since " + why
                        + "; it goes on with the rest, and its labels will say so");
    }

    /** The loss of all between the last entry that was taken and the next. A partition may have been any way ahead. */
    private BacklogEntry standInFor(@Nullable BacklogEntry next, String why) {
        Scan scan = publisher.scan();
        long end = next == null || scan.isPartitioned() || next.inputBatch().watermark() == EventTime.END
                ? publisher.unseen()
                : EventTime.plus(next.inputBatch().unseen(scan), Objects.requireNonNullElse(scan.slack(), 0L));
        return new BacklogEntry(
                BacklogEntry.EntryKind.DATA,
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
