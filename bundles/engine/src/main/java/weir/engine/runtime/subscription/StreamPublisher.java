package weir.engine.runtime.subscription;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.engine.Job;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.OrderedInput;
import weir.engine.runtime.intake.batch.InputBatch;
import weir.engine.runtime.load.StreamLoad;
import weir.engine.runtime.source.OpenSource;
import weir.engine.runtime.store.CheckpointNotReadyException;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.store.StoredBytes;

/**
 * The one intake of a live stream. It has no thread: a subscription that has run out reads for all. So the stream goes at the pace of its
 * fastest reader, until a slower one's backlog is full.
 */
final class StreamPublisher {
    /** A watermark that only follows the clock wakes the other readers no more often than this. */
    private static final long TICK_NANOS = 20_000_000;

    /** A source that had nothing is left alone for this long, unless it says that it has more. */
    private static final long QUIET_NANOS = 5_000_000;

    private static final long PATIENCE_SECONDS = 2;

    /** Under a limit on latency, the source is read up to this many times for each delivery that a reader takes. */
    private static final int READS_AHEAD = 32;

    /** What a look at the source found. */
    enum PollResult {
        MORE,
        DRY,
        BUSY
    }

    private final String id;
    private final Scan scan;
    private final RuntimeEnvironment environment;
    private final OrderedInput orderedInput;
    private final StreamLoad load;
    private final List<StreamSubscription> subscriptions = new CopyOnWriteArrayList<>();
    private final ReentrantLock lock = new ReentrantLock();

    /** Guards what a new subscription starts from. It is never held while a plug-in runs. */
    private final Object ledge = new Object();

    private long watermark = EventTime.BEGINNING;
    private volatile long unseen;
    private long handed;
    private long rows;
    private long announced = EventTime.BEGINNING;
    private long lastWake = System.nanoTime();
    private volatile boolean opened;
    private volatile boolean quiet;
    /** Whether the last read found nothing. Unlike being quiet, being pushed back does not count. */
    private volatile boolean exhausted;

    private volatile long lastLook;
    private volatile boolean over;
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    /** @param unseen the end of the times that went to an earlier intake, and will not come again */
    StreamPublisher(Scan scan, RuntimeEnvironment environment, long unseen) {
        this(
                environment
                        .dataFolder()
                        .map(dataFolder -> UUID.randomUUID().toString())
                        .orElse(""),
                scan,
                environment);
        this.unseen = unseen;
    }

    private StreamPublisher(String id, Scan scan, RuntimeEnvironment environment) {
        this.id = id;
        this.scan = scan;
        this.environment = environment;
        environment
                .dataFolder()
                .ifPresent(dataFolder -> dataFolder.attachments().use(id));
        orderedInput = OrderedInput.of(scan, environment.withJournal(id));
        load = new StreamLoad(orderedInput.reading()::countShed);
    }

    static StreamPublisher restored(SavedPublisher saved, Scan scan, RuntimeEnvironment environment) {
        var publisher = new StreamPublisher(saved.id(), scan, environment);
        StateReader in = saved.state().reader();
        publisher.handed = saved.handed();
        publisher.watermark = in.readLong();
        publisher.unseen = in.readLong();
        publisher.over = publisher.watermark == EventTime.END;
        publisher.rows = in.readLong();
        long shed = publisher.load.restore(in);
        publisher.orderedInput.restore(in);
        publisher.orderedInput.reading().recountShed(shed);
        boolean hadFailed = in.readBoolean();
        if (!in.isAtEnd()) {
            publisher.orderedInput.restoreAppendix(in);
        }
        if (hadFailed) {
            publisher.orderedInput.reading().openSource().interrupt("reading it had failed");
        }
        return publisher;
    }

    /**
     * Saves it, and ends the noting of its subscriptions at just that place.
     *
     * @param onDurable takes what acknowledges its source
     */
    SavedPublisher save(Consumer<Runnable> onDurable) throws InterruptedException {
        if (!lock.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            throw new CheckpointNotReadyException("the source of " + scan.name());
        }
        try {
            if (closed) {
                throw new CheckpointNotReadyException(scan.name() + " to close");
            }
            var out = new StateWriter();
            out.writeLong(watermark);
            out.writeLong(unseen);
            out.writeLong(rows);
            load.save(out);
            onDurable.accept(orderedInput.save(out));
            out.writeBoolean(failure != null);
            orderedInput.saveAppendix(out);
            subscriptions.forEach(StreamSubscription::endNoting);
            return new SavedPublisher(
                    id,
                    scan.name(),
                    handed,
                    new StoredBytes(out.toBytes()),
                    PublisherCounts.of(orderedInput).toBytes());
        } catch (IOException | RunException unreadable) {
            failure = unreadable;
            over = true;
            wakeAll();
            throw new CheckpointNotReadyException("the source of " + scan.name());
        } finally {
            lock.unlock();
        }
    }

    @FunctionalInterface
    interface SupplyCall {
        void on(OpenSource openSource) throws IOException;
    }

    /** Makes the call between two reads, unless the source hangs. */
    void onSupply(SupplyCall call) throws IOException, InterruptedException {
        if (lock.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            try {
                call.on(orderedInput.reading().openSource());
            } finally {
                exhausted = false;
                lock.unlock();
                wakeOne();
            }
        }
    }

    /** Whether the readers that go on have had all, once its source takes in no more. */
    boolean isDrained() {
        return subscriptions.stream()
                .filter(StreamSubscription::isReading)
                .allMatch(subscription -> (exhausted || over) && subscription.hasRunOut());
    }

    /** Has senders turned away while none of its readers can store its results. */
    synchronized void noteObstacles() {
        List<String> obstacles = subscriptions.stream()
                .filter(subscription -> !subscription.looksOn())
                .map(StreamSubscription::obstacle)
                .toList();
        orderedInput
                .reading()
                .openSource()
                .setObstacle(obstacles.isEmpty() || obstacles.contains("") ? "" : obstacles.get(0));
    }

    String id() {
        return id;
    }

    Job.Intake report() {
        return orderedInput.reading().report(orderedInput.progress());
    }

    /** The end of the times that it has handed on. */
    long unseen() {
        return unseen;
    }

    /** How many rows it has handed on. */
    long rows() {
        synchronized (ledge) {
            return rows;
        }
    }

    Scan scan() {
        return scan;
    }

    StreamLoad load() {
        return load;
    }

    OrderedInput orderedInput() {
        return orderedInput;
    }

    /** Whether it has ended or failed, so that a new query needs another. */
    boolean isOver() {
        return over;
    }

    /** The end of the times that a program has pushed, if it may go on from there with a later query. Other sources replay, or tell of their gaps. */
    OptionalLong pushedUntil() {
        synchronized (ledge) {
            return watermark != EventTime.END
                            && orderedInput.reading().openSource().inlet().isPresent()
                    ? OptionalLong.of(unseen)
                    : OptionalLong.empty();
        }
    }

    /** Onlookers do not count. */
    int readers() {
        return (int) subscriptions.stream()
                .filter(subscription -> !subscription.looksOn())
                .count();
    }

    /** Whether the last look at the source found nothing. */
    boolean isQuiet() {
        return quiet;
    }

    static RunException unread(Scan scan) {
        return new RunException("no query reads " + scan.name());
    }

    void attach(StreamSubscription subscription) {
        synchronized (ledge) {
            subscription.startAt(watermark, unseen, rows);
            subscriptions.add(subscription);
        }
        orderedInput.reading().openSource().setObstacle("");
    }

    void attach(StreamSubscription subscription, SavedSubscription saved) {
        synchronized (ledge) {
            subscription.restore(saved);
            if (saved.handed() != handed) {
                subscription.missUntil(watermark, unseen, rows);
            }
            subscriptions.add(subscription);
        }
    }

    void detach(StreamSubscription subscription) {
        subscriptions.remove(subscription);
        wakeOne();
    }

    void open() {
        if (!opened) {
            lock.lock();
            whileLocked(() -> {
                if (!opened) {
                    orderedInput.open(this::wakeOne);
                    opened = true;
                }
            });
        }
    }

    void refit() {
        if (!orderedInput.reading().openSource().fitting().isCurrent()) {
            lock.lock();
            whileLocked(orderedInput::refit);
            wakeOne();
        }
    }

    /** Reads once for a subscription that has run out, unless another is doing so or has only just found nothing. */
    PollResult readFor(StreamSubscription asker) {
        if (quiet && System.nanoTime() - lastLook < QUIET_NANOS && !lock.isLocked()) {
            return PollResult.DRY;
        }
        if (!lock.tryLock()) {
            return PollResult.BUSY;
        }
        whileLocked(() -> {
            if (asker.isEmpty()) {
                read(asker);
            }
        });
        return quiet || over ? PollResult.DRY : PollResult.MORE;
    }

    /** Under a limit on latency, rows wait in the backlogs, where their wait shows, and do not hold up their sender. */
    void readAhead(StreamSubscription asker) {
        if (load.isAdaptive() && (!quiet || System.nanoTime() - lastLook >= QUIET_NANOS) && lock.tryLock()) {
            whileLocked(() -> {
                int reads = 0;
                do {
                    read(asker);
                } while (!quiet && !over && ++reads < READS_AHEAD);
            });
        }
    }

    private void read(StreamSubscription asker) throws IOException {
        quiet = true;
        if (subscriptions.stream().noneMatch(StreamSubscription::pushesBack)) {
            InputBatch inputBatch = orderedInput.next();
            if (!orderedInput.isDry()) {
                quiet = false;
            }
            hand(inputBatch, asker);
            exhausted = orderedInput.isDry();
        }
        lastLook = System.nanoTime();
    }

    /** What ended it, once a subscription has given all that came before. */
    @Nullable
    Throwable failure() {
        return failure;
    }

    private void hand(InputBatch inputBatch, StreamSubscription asker) {
        synchronized (ledge) {
            if (!inputBatch.isEmpty() || inputBatch.watermark() > watermark) {
                watermark = inputBatch.watermark();
                unseen = Math.max(
                        unseen,
                        inputBatch.losses().isEmpty()
                                ? inputBatch.unseen(scan)
                                : Math.max(
                                        inputBatch.unseen(scan),
                                        inputBatch.span().end()));
                over = watermark == EventTime.END;
                handed++;
                rows += inputBatch.rows().size();
                long arrival = orderedInput.reading().openSource().lastArrival();
                subscriptions.forEach(subscription -> subscription.add(inputBatch, orderedInput.isDry(), arrival));
            }
        }
        boolean onlyTheClock = orderedInput.isDry() && inputBatch.isEmpty();
        if (!onlyTheClock || (watermark > announced && System.nanoTime() - lastWake > TICK_NANOS)) {
            announced = watermark;
            lastWake = System.nanoTime();
            for (StreamSubscription subscription : subscriptions) {
                if (!subscription.equals(asker)) {
                    subscription.wake();
                }
            }
        }
    }

    /** Whichever it is will read for all. If that one is busy, another soon looks by itself. */
    private void wakeOne() {
        quiet = false;
        subscriptions.stream().filter(StreamSubscription::isReading).limit(2).forEach(StreamSubscription::wake);
    }

    private void wakeAll() {
        subscriptions.forEach(StreamSubscription::wake);
    }

    /** A source that hangs is left to itself. */
    void close() throws IOException {
        closed = true;
        over = true;
        failure = Objects.requireNonNullElse(failure, unread(scan));
        wakeAll();
        boolean interrupted = Thread.interrupted();
        try {
            if (lock.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                try (orderedInput) {
                    discardUnread();
                } finally {
                    lock.unlock();
                }
            }
        } catch (InterruptedException again) {
            interrupted = true;
        } finally {
            environment
                    .dataFolder()
                    .ifPresent(dataFolder -> dataFolder.attachments().release(id));
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void discardUnread() throws IOException, InterruptedException {
        if (environment.dataFolder().filter(SessionDataFolder::isClosing).isPresent()) {
            return;
        }
        try {
            orderedInput.reading().openSource().hangUp();
        } catch (RunException ofSource) {
            // It comes after all that the source had taken in, and no query is left to hear of it.
        }
        orderedInput
                .reading()
                .discard(PublisherCounts.of(orderedInput)
                        .discarded(environment.withJournal(id).newJournal()));
    }

    @FunctionalInterface
    private interface PublisherAction {
        void run() throws IOException;
    }

    /** Its caller has taken the lock, and this releases it. */
    private void whileLocked(PublisherAction work) {
        try {
            if (!over) {
                work.run();
            }
        } catch (IOException | RuntimeException | Error thrown) {
            failure = thrown;
            over = true;
            wakeAll();
        } finally {
            lock.unlock();
        }
    }
}
