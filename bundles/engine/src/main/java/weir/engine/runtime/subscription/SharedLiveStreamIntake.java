package weir.engine.runtime.subscription;

import java.io.IOException;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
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
import weir.engine.runtime.history.SavedHistory;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.live.ReceiverJournalEntry;
import weir.engine.runtime.load.StreamSheddingState;
import weir.engine.runtime.source.OpenedSourceConnection;
import weir.engine.runtime.store.CheckpointNotReadyException;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.store.StateFileException;

/**
 * The one intake of a live stream. It has no thread: a subscription that has run out reads for all. So the stream goes at the pace of its
 * fastest reader, until a slower one's backlog is full.
 */
final class SharedLiveStreamIntake {
    /** A source that had nothing is left alone for this long, unless it says that it has more. */
    private static final long QUIET_NANOS = 5_000_000;

    private static final long PATIENCE_SECONDS = 2;

    /** Under a limit on latency, the source is read up to this many times for each batch that a reader takes. */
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
    private final SourceIntake orderedInput;
    private final StreamSheddingState load;
    private final StreamLog log;
    private final StreamSubscribers subscribers = new StreamSubscribers();
    private final ReentrantLock lock = new ReentrantLock();

    private volatile boolean opened;
    private volatile boolean quiet;
    /** Whether the last read found nothing. Unlike being quiet, being pushed back does not count. */
    private volatile boolean exhausted;

    private volatile long lastLook;
    private volatile boolean over;
    private volatile boolean closed;
    private volatile boolean keepsHistory;
    private volatile @Nullable Throwable failure;

    /** @param unseen the end of the times that went to an earlier intake, and will not come again */
    SharedLiveStreamIntake(Scan scan, RuntimeEnvironment environment, long unseen) {
        this(
                environment.dataFolder().isPresent() ? UUID.randomUUID().toString() : "",
                scan,
                environment,
                new StreamLog.Progress(0, 0, EventTime.BEGINNING, unseen),
                true);
    }

    private SharedLiveStreamIntake(
            String id, Scan scan, RuntimeEnvironment environment, StreamLog.Progress reached, boolean isNew) {
        this.id = id;
        this.scan = scan.asDeclared();
        this.environment = environment;
        environment
                .dataFolder()
                .ifPresent(dataFolder -> dataFolder.attachments().use(id));
        orderedInput = SourceIntake.of(scan, environment.withJournal(id));
        load = new StreamSheddingState(orderedInput.reading()::countShed);
        StreamHistoryWriter kept = StreamHistoryWriter.connect(this.scan, environment, reached);
        StreamLog.Progress progress = kept == null || !isNew
                ? reached
                : new StreamLog.Progress(
                        0, 0, kept.history().watermark(), kept.history().unseen());
        if (kept != null && isNew) {
            kept.resume(orderedInput);
        }
        log = new StreamLog(this.scan, environment.newLog(BacklogEntry.CODEC), progress, kept);
        over = progress.watermark() == EventTime.END;
    }

    static SharedLiveStreamIntake restored(CheckpointedStreamIntake saved, Scan scan, RuntimeEnvironment environment) {
        StateReader in = saved.state().reader();
        long watermark = in.readLong();
        long unseen = in.readLong();
        var progress = new StreamLog.Progress(saved.batches(), in.readLong(), watermark, unseen);
        var publisher = new SharedLiveStreamIntake(saved.id(), scan, environment, progress, false);
        long shed = publisher.load.restore(in);
        publisher.orderedInput.restore(in);
        publisher.orderedInput.reading().recountShed(shed);
        boolean hadFailed = in.readBoolean();
        if (!in.isAtEnd()) {
            publisher.orderedInput.restoreAppendix(in);
        }
        if (hadFailed) {
            publisher.source().interrupt("reading it had failed");
        }
        return publisher;
    }

    /**
     * Saves it between two reads.
     *
     * @param onDurable takes what acknowledges its source
     * @param onSaved is run before the next read
     */
    CheckpointedStreamIntake save(Consumer<Runnable> onDurable, Runnable onSaved) throws InterruptedException {
        if (!lock.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            throw new CheckpointNotReadyException("the source of " + scan.name());
        }
        try {
            if (closed) {
                throw new CheckpointNotReadyException(scan.name() + " to close");
            }
            SavedHistory history = log.history()
                    .filter(StreamHistoryWriter::isConnected)
                    .map(kept -> kept.history().save())
                    .orElse(null);
            var out = new StateWriter();
            StreamLog.Progress progress = log.progress();
            out.writeLong(progress.watermark());
            out.writeLong(progress.unseen());
            out.writeLong(progress.rows());
            load.save(out);
            onDurable.accept(orderedInput.save(out));
            out.writeBoolean(failure != null);
            orderedInput.saveAppendix(out);
            onSaved.run();
            return new CheckpointedStreamIntake(
                    id,
                    scan.name(),
                    progress.batches(),
                    new ImmutableStateBytes(out.toBytes()),
                    LiveStreamIntakeCounts.of(orderedInput).toBytes(),
                    history);
        } catch (StateFileException unwritten) {
            throw unwritten;
        } catch (IOException | RunException unreadable) {
            fail(unreadable);
            throw new CheckpointNotReadyException("the source of " + scan.name());
        } finally {
            lock.unlock();
        }
    }

    @FunctionalInterface
    interface SourceCall {
        void on(OpenedSourceConnection openSource) throws IOException;
    }

    /** Makes the call between two reads, unless the source hangs. */
    void onSource(SourceCall call) throws IOException, InterruptedException {
        if (lock.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            try {
                call.on(source());
            } finally {
                exhausted = false;
                lock.unlock();
                wakeOne();
            }
        }
    }

    /** Whether the readers that go on have had all, once its source takes in no more. */
    boolean isDrained() {
        return subscribers.haveRunOut(exhausted || over);
    }

    /** Has senders turned away while none of its readers can store its results. */
    synchronized void noteObstacles() {
        source().setObstacle(subscribers.obstacle());
    }

    String id() {
        return id;
    }

    Job.Intake report() {
        return orderedInput.reading().report(orderedInput.progress());
    }

    StreamLog log() {
        return log;
    }

    StreamSubscribers subscribers() {
        return subscribers;
    }

    Scan scan() {
        return scan;
    }

    StreamSheddingState load() {
        return load;
    }

    SourceIntake orderedInput() {
        return orderedInput;
    }

    OpenedSourceConnection source() {
        return orderedInput.reading().openSource();
    }

    /** Whether it has ended or failed, so that a new query needs another. */
    boolean isOver() {
        return over;
    }

    /** The end of the times that a program has pushed, if it may go on from there with a later query. Other sources replay, or tell of their gaps. */
    OptionalLong pushedUntil() {
        StreamLog.Progress progress = log.progress();
        return progress.watermark() != EventTime.END && source().inlet().isPresent()
                ? OptionalLong.of(progress.unseen())
                : OptionalLong.empty();
    }

    /** Whether the last look at the source found nothing. */
    boolean isQuiet() {
        return quiet;
    }

    static RunException unread(Scan scan) {
        return new RunException("no query reads " + scan.name());
    }

    void attach(StreamSubscription subscription) {
        subscription.start();
        subscribers.add(subscription);
        source().setObstacle("");
    }

    void attach(StreamSubscription subscription, CheckpointedStreamSubscription saved) {
        subscription.resume(saved);
        subscribers.add(subscription);
    }

    void detach(StreamSubscription subscription) {
        subscribers.remove(subscription);
        wakeOne();
    }

    void open() {
        if (!opened) {
            lock.lock();
            whileLocked(() -> {
                if (!opened) {
                    orderedInput.open(this::wakeOne);
                    opened = true;
                    log.setRereadable(source().position() != null && !source().hasJournal());
                }
            });
        }
    }

    void swapPlugins() {
        if (!source().binding().isCurrent()) {
            lock.lock();
            whileLocked(orderedInput::swapPlugins);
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
        if (!subscribers.isFull()) {
            IntakeBatch inputBatch = orderedInput.next();
            if (!orderedInput.isDry()) {
                quiet = false;
            }
            if (inputBatch.watermark() == EventTime.END) {
                over = true;
            }
            log.publish(inputBatch, orderedInput.isDry(), source().lastArrival());
            subscribers.announce(asker, log.progress().watermark(), orderedInput.isDry() && inputBatch.isEmpty());
            exhausted = orderedInput.isDry();
        }
        lastLook = System.nanoTime();
    }

    /** What ended it, once a subscription has given all that came before. */
    @Nullable
    Throwable failure() {
        return failure;
    }

    private void wakeOne() {
        quiet = false;
        subscribers.wakeToRead();
    }

    private void fail(Throwable cause) {
        failure = cause;
        over = true;
        subscribers.wakeAll();
    }

    /** A source that hangs is left to itself. */
    void close() throws IOException {
        closed = true;
        fail(Objects.requireNonNullElse(failure, unread(scan)));
        boolean interrupted = Thread.interrupted();
        try {
            if (lock.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                try (orderedInput) {
                    if (!isLeftToCheckpoint()) {
                        if (keepsHistory
                                || log.history()
                                        .filter(kept -> kept.history().isKeptByOption())
                                        .isPresent()) {
                            leaveHistory();
                        }
                        discardUnread();
                    }
                } finally {
                    lock.unlock();
                }
            }
        } catch (InterruptedException again) {
            interrupted = true;
        } finally {
            log.history().ifPresent(StreamHistoryWriter::abandon);
            environment
                    .dataFolder()
                    .ifPresent(dataFolder -> dataFolder.attachments().release(id));
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean isLeftToCheckpoint() {
        return environment.dataFolder().filter(SessionDataFolder::isClosing).isPresent();
    }

    void keepHistory() {
        keepsHistory = true;
    }

    /** Takes in no more, so that a connection under another definition can go on in its place. Its readers still get all that it has. */
    void handOver() throws IOException, InterruptedException {
        if (log.history().filter(StreamHistoryWriter::isConnected).isPresent()) {
            if (subscribers.haveNoBacklog()) {
                // The next connection's readers can then have the rest, if these stand still.
                log.history().ifPresent(kept -> kept.history().setWanted(true));
            }
            open();
            onSource(source -> leaveHistory());
            subscribers.wakeAll();
        }
        log.setOutdated();
    }

    /** Its caller has the lock. */
    private void leaveHistory() throws IOException {
        if (log.history().isPresent()) {
            log.history().get().drainAndDisconnect(orderedInput, log, opened);
        }
    }

    private void discardUnread() throws IOException {
        try {
            source().hangUp();
        } catch (RunException ofSource) {
            // It comes after all that the source had taken in, and no query is left to hear of it.
        }
        orderedInput
                .reading()
                .discard(LiveStreamIntakeCounts.of(orderedInput)
                        .discarded(environment.withJournal(id).newJournal(ReceiverJournalEntry.CODEC)));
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
            fail(thrown);
        } finally {
            lock.unlock();
        }
    }
}
