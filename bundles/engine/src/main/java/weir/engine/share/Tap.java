package weir.engine.share;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.operator.Loss;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.intake.Delivery;
import weir.engine.intake.Feed;
import weir.engine.intake.Reading;
import weir.engine.plugins.Environment;
import weir.engine.plugins.Failures;
import weir.engine.plugins.Settings;

/** One reader's way into a live stream, with the backlog that it has yet to take. What it does not get is a loss of its own. */
public final class Tap implements Feed {
    private final Hub hub;
    private final Consumer<Tap> onClose;
    private final Environment environment;
    private final long mostBytes;
    private final Deque<Entry> backlog = new ArrayDeque<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile long bytes;
    private volatile BooleanSupplier stands = () -> false;
    private volatile String readerNames = "a query";
    private long added;
    private long taken;
    private volatile Runnable wake = () -> {};
    private long latest = EventTime.BEGINNING;
    private long watermark = EventTime.BEGINNING;
    private boolean dry;
    private boolean unsure;

    /** What comes to be merged with a later entry of its kind. */
    private enum Kind {
        DATA,
        CLOCK,
        OVERFLOW
    }

    /** @param number rises from one to the next */
    private record Entry(Kind kind, Delivery delivery, long bytes, long number) {}

    Tap(Hub hub, Environment environment, Consumer<Tap> onClose) {
        this.hub = hub;
        this.environment = environment;
        this.onClose = onClose;
        mostBytes = environment.settings().size(Settings.MAX_BACKLOG);
    }

    /** Connects the stream, if nobody has. A failure shows at the first read. */
    public void connect() {
        hub.open();
    }

    /**
     * Says who reads it.
     *
     * @param standsStill any thread may ask. While that holds, a full backlog overflows, and does not hold up the stream
     */
    public void readBy(String names, BooleanSupplier standsStill) {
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
        return taken > place || (drained && (backlog.isEmpty() || backlog.element().number > place));
    }

    public long backlogBytes() {
        return bytes;
    }

    /** How many read the stream. The more they are, the less often each needs to look. */
    public int readers() {
        return hub.readers();
    }

    @Override
    public Reading reading() {
        return hub.feed().reading();
    }

    @Override
    public void open(Runnable onNews) {
        wake = onNews;
        connect();
    }

    @Override
    public Delivery next() {
        Throwable failure = hub.failure();
        Hub.Look look = isEmpty() ? hub.readFor(this) : Hub.Look.MORE;
        unsure = look == Hub.Look.BUSY;
        Entry entry = take();
        if (entry == null && failure != null) {
            throw Failures.explain(failure, "reading " + hub.scan().name());
        }
        dry = entry == null ? look != Hub.Look.MORE : entry.kind == Kind.CLOCK;
        watermark = entry == null ? watermark : entry.delivery.watermark();
        return entry == null ? Delivery.nothing(watermark) : entry.delivery;
    }

    @Override
    public boolean isDry() {
        return dry;
    }

    @Override
    public boolean isCaughtUp() {
        return dry && !unsure;
    }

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
            onClose.accept(this);
            synchronized (this) {
                backlog.clear();
                bytes = 0;
            }
        }
    }

    Hub hub() {
        return hub;
    }

    void wake() {
        wake.run();
    }

    boolean isReading() {
        return !stands.getAsBoolean();
    }

    boolean pushesBack() {
        return bytes > mostBytes && isReading();
    }

    synchronized boolean isEmpty() {
        return backlog.isEmpty();
    }

    /** @param unseen the end of the times that the stream's earlier rows and losses had */
    synchronized void startAt(long streamMark, long unseen) {
        latest = streamMark;
        if (unseen != EventTime.BEGINNING) {
            var missed = new Span(EventTime.BEGINNING, unseen);
            backlog.add(new Entry(Kind.DATA, missing(missed, streamMark, "the query started later"), 0, ++added));
        }
    }

    /** @param byClock whether nothing came but the time */
    void add(Delivery delivery, long size, boolean byClock) {
        if (queue(delivery, size, byClock)) {
            environment
                    .warnings()
                    .tell(readerNames + " stands still with more than max_backlog ("
                            + environment.settings().text(Settings.MAX_BACKLOG) + ") of "
                            + hub.scan().name()
                            + " waiting; it misses what comes until it goes on, and its labels will say so");
        }
    }

    /** Tells whether it has just begun to overflow. */
    private synchronized boolean queue(Delivery delivery, long size, boolean byClock) {
        Entry last = backlog.peekLast();
        long before = latest;
        latest = delivery.watermark();
        if (bytes > mostBytes && !isReading()) {
            boolean begins = last == null || last.kind != Kind.OVERFLOW;
            Span span = delivery.span();
            Span earlier = begins
                    ? new Span(before, before)
                    : backlog.removeLast().delivery.span();
            var missed = new Span(Math.min(earlier.start(), span.start()), Math.max(earlier.end(), span.end()));
            backlog.add(new Entry(Kind.OVERFLOW, missing(missed, latest, "the query's backlog was full"), 0, ++added));
            return begins;
        }
        if (byClock && delivery.isEmpty()) {
            if (last != null && last.kind == Kind.CLOCK) {
                backlog.removeLast();
            }
            backlog.add(new Entry(Kind.CLOCK, delivery, 0, ++added));
        } else {
            backlog.add(new Entry(Kind.DATA, delivery, size, ++added));
            bytes = bytes + size;
        }
        return false;
    }

    /** A tick of the clock that other entries follow counts as data, or its reader would take the stream for dry. */
    private synchronized @Nullable Entry take() {
        Entry entry = backlog.poll();
        if (entry == null) {
            return null;
        }
        bytes = bytes - entry.bytes;
        taken = entry.number;
        return entry.kind == Kind.CLOCK && !backlog.isEmpty()
                ? new Entry(Kind.DATA, entry.delivery, 0, entry.number)
                : entry;
    }

    private static Delivery missing(Span span, long watermark, String why) {
        var loss = new Loss(Loss.Reason.MISSED, 0, why, "", span.start(), span.end(), span, false, Map.of());
        return Delivery.nothing(watermark).with(loss);
    }
}
