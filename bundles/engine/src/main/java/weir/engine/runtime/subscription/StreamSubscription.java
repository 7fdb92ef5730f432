package weir.engine.runtime.subscription;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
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
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.history.HistoryPosition;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.reader.SourceReader;
import weir.engine.runtime.load.InputLoadGauge;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.subscription.SharedLiveStreamIntake.PollResult;

/** One task thread's input from a live stream. It takes from the stream's log, has the source read when it has run out, and sets the limit of its backlog. */
public final class StreamSubscription implements SourceIntake, InputLoadGauge.BacklogStatus {
    /** An onlooker that is further behind has lost its use. */
    private static final long MOST_BYTES_OF_ONLOOKER = 16 << 20;

    private final SharedLiveStreamIntake publisher;

    private final StreamLogReader reader;
    private final Consumer<StreamSubscription> onClose;
    private final InputLoadGauge gauge;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final RuntimeEnvironment environment;
    private final long mostBytes;
    private volatile String obstacle = "";
    private volatile BooleanSupplier standsStill = () -> false;
    private volatile String readerNames = "a query";
    private volatile Runnable wake = () -> {};
    private volatile boolean dry;
    private volatile @Nullable HistoryReplay replay;
    private Set<String> columnsRead = Set.of();

    /** Whether another was reading the source at the last look, so that more may be on its way. */
    private boolean sourceWasBusy;

    StreamSubscription(
            SharedLiveStreamIntake publisher, RuntimeEnvironment environment, Consumer<StreamSubscription> onClose) {
        this.publisher = publisher;
        this.environment = environment;
        this.onClose = onClose;
        reader = new StreamLogReader(publisher.log(), new BacklogPolicy());
        mostBytes = looksOn() ? Math.min(maxBacklog(), MOST_BYTES_OF_ONLOOKER) : maxBacklog();
        gauge = new InputLoadGauge(publisher.load(), true);
    }

    private long maxBacklog() {
        return environment.settings().size(EngineSettings.MAX_BACKLOG);
    }

    /** Starts at the end of the log. */
    void start() {
        reader.startAtEnd();
        gauge.moveTo(reader.firstRow());
        gauge.join(this);
    }

    void resume(CheckpointedStreamSubscription saved) {
        StateReader in = saved.state().reader();
        reader.restore(saved, in);
        restoreReplay(in.isAtEnd() ? null : ChecksummedSections.readOptional(in));
        gauge.join(this);
    }

    /**
     * Takes the backlog of a query that its own replaces. The times that the stream has had so far are void for it.
     *
     * @param unread what is left of the other's last batch
     * @param reached the other's watermark
     */
    public void takeBacklogOf(StreamSubscription other, IntakeBatch unread, long reached) {
        continueFrom(other);
        reader.restartWith(unread, other.gauge.next(), reached);
    }

    /** Goes on from where another subscription of the same connection stands, which stays as it is. It has given nothing yet. */
    public void continueFrom(StreamSubscription other) {
        reader.continueFrom(other.reader);
        restoreReplay(other.saveReplay());
    }

    /** Where it has started, and what is kept from before that. */
    public SubscriptionStart startPosition() {
        return new SubscriptionStart(publisher.log(), reader.start());
    }

    /**
     * Has it first give the history from a time on, if any is kept. It has given nothing yet.
     *
     * @param barrier as in {@link HistoryReplay}
     */
    public void replayFrom(long time, long barrier) {
        HistoryPosition end = reader.start().history();
        if (end != null && startPosition().hasHistory()) {
            StreamHistoryWriter kept = publisher.log().history().orElseThrow();
            replay = new HistoryReplay(
                    kept.history().log().read(kept.layout(), new Span(time, EventTime.END), end), barrier);
            reader.forgoLateStart();
        }
    }

    /** Empty once it has got to its backlog. */
    public Optional<HistoryReplay> replay() {
        return Optional.ofNullable(replay);
    }

    byte @Nullable [] saveReplay() {
        return replay().map(open -> ChecksummedSections.bytesOf(open::save)).orElse(null);
    }

    private void restoreReplay(byte @Nullable [] saved) {
        StreamHistoryWriter kept = publisher.log().history().orElse(null);
        if (saved != null && kept != null) {
            replay = HistoryReplay.restore(
                    ChecksummedSections.reader(saved), kept.history().log(), kept.layout());
        }
    }

    /** Has the stream's history outlast its connection, for a successor of a query that has failed. */
    public void keepHistory() {
        publisher.keepHistory();
    }

    @Override
    public void readOnly(Set<String> columns) {
        columnsRead = columns;
    }

    public boolean sharesConnectionWith(StreamSubscription other) {
        return publisher.equals(other.publisher);
    }

    public Scan scan() {
        return publisher.scan();
    }

    public InputLoadGauge gauge() {
        return gauge;
    }

    SharedLiveStreamIntake publisher() {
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
        readerNames = names;
        standsStill = isStill;
        reader.countMissedWith(counter);
    }

    /**
     * Notes how far the stream has got, and gives what tells whether its reader has had all of that. Any thread may call it.
     *
     * @param drained whether the reader is through with the last batch
     */
    public BooleanSupplier catchingUp(BooleanSupplier drained) {
        BooleanSupplier hasHadBacklog = reader.catchingUp(drained);
        return () -> replay == null && hasHadBacklog.getAsBoolean();
    }

    public long backlogBytes() {
        return reader.unreadBytes();
    }

    public long backlogRows() {
        return reader.unreadRows();
    }

    /** @param inHand how many rows its reader has taken and not read */
    public SubscriptionEndPosition subscriptionEnd(long inHand) {
        SubscriptionEndPosition end = reader.end(inHand);
        return replay().map(open ->
                        end.inHistoryAt(open.barrier() != HistoryReplay.NO_STOP ? open.barrier() : open.row() - inHand))
                .orElse(end);
    }

    StreamLogReader logReader() {
        return reader;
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
        return publisher.subscribers().readers();
    }

    @Override
    public SourceReader reading() {
        return publisher.orderedInput().reading();
    }

    @Override
    public void open(Runnable onNews) {
        wake = onNews;
        replay().ifPresent(open -> open.cursor().readFor(columnsRead, environment.warnings()::tell));
        connect();
    }

    void wake() {
        wake.run();
    }

    @Override
    public IntakeBatch next() {
        HistoryReplay open = replay;
        if (open != null) {
            IntakeBatch kept = open.next();
            if (!open.isOver()) {
                return replayed(kept == null ? IntakeBatch.nothing(open.cursor().watermark()) : kept, open);
            }
            open.cursor().close();
            replay = null;
        }
        Throwable failure = publisher.failure();
        PollResult result = !isEmpty() ? PollResult.MORE : looksOn() ? PollResult.DRY : publisher.readFor(this);
        sourceWasBusy = result == PollResult.BUSY;
        BacklogEntry entry = null;
        if (!isEmpty()) {
            dry = false;
            entry = reader.take();
        }
        if (entry == null) {
            if (failure != null) {
                throw FailureMessages.explain(failure, "reading " + scan().name());
            }
            dry = result != PollResult.MORE;
            return IntakeBatch.nothing(reader.watermark());
        }
        dry = reader.gaveOnlyTheClock();
        gauge.took(entry.batch().rows().size(), entry.firstRow(), entry.arrival());
        if (!dry && !looksOn()) {
            publisher.readAhead(this);
        }
        return entry.batch();
    }

    /** Kept rows have numbers below 0, which no shedder of the stream drops. */
    private IntakeBatch replayed(IntakeBatch batch, HistoryReplay open) {
        dry = open.isStopped();
        gauge.took(batch.rows().size(), -batch.rows().size(), System.nanoTime());
        return batch;
    }

    boolean isEmpty() {
        return reader.isEmpty();
    }

    /** Whether its reader is through with all that it was given. It stops being dry before it takes, so the order of the two tests matters. */
    boolean hasRunOut() {
        return isEmpty() && dry;
    }

    @Override
    public boolean isDry() {
        return dry;
    }

    @Override
    public boolean isCaughtUp() {
        return dry && replay == null && !sourceWasBusy && (!looksOn() || publisher.isQuiet());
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
        long bytes = backlogBytes();
        return publisher.log().entries().hasRoomFor(bytes) ? (double) bytes / (double) Math.max(1, mostBytes) : 1;
    }

    private boolean isFull() {
        long bytes = backlogBytes();
        return bytes > mostBytes || !publisher.log().entries().hasRoomFor(bytes);
    }

    boolean pushesBack() {
        return isFull() && isReading();
    }

    /** A {@link ConsistentStreamSnapshot} saves it, in step with its publisher. */
    @Override
    public Runnable save(StateWriter out) {
        return () -> {};
    }

    @Override
    public void restore(StateReader in) {}

    @Override
    public void swapPlugins() {
        publisher.swapPlugins();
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
            replay().ifPresent(open -> open.cursor().close());
            onClose.accept(this);
            reader.close();
        }
    }

    private final class BacklogPolicy implements StreamLogReader.Owner {
        @Override
        public boolean overflows() {
            return isFull() && !isReading();
        }

        @Override
        public void warnOfOverflow() {
            tell(" stands still with more than max_backlog ("
                    + environment.settings().text(EngineSettings.MAX_BACKLOG)
                    + ") of " + scan().name()
                    + " waiting; it misses what comes until it goes on, which is counted, and its labels will say so");
        }

        @Override
        public void warnOfDamage(long rows, String why) {
            tell(" has missed " + rows + " of the rows of " + scan().name() + ", since " + why
                    + "; it goes on with the rest, and its labels will say so");
        }

        private void tell(String ofReaders) {
            environment.warnings().tell(readerNames + ofReaders);
        }
    }
}
