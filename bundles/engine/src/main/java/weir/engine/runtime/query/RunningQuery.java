package weir.engine.runtime.query;

import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.operator.Loss;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.problem.RunException;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.engine.planner.endpoint.SinkDefinition;
import weir.engine.planner.history.QueryReach;
import weir.engine.planner.plan.PlanPrinter;
import weir.engine.planner.plan.PlannedQuery;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.secret.SessionSecretRedactor;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.SessionQueryResources;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.output.BufferedSinkOutput;
import weir.engine.runtime.output.ByteStreamQueryOutput;
import weir.engine.runtime.output.DroppedRowRecorder;
import weir.engine.runtime.output.ListenerOutput;
import weir.engine.runtime.output.QueryOutput;
import weir.engine.runtime.output.QueryOutputs;
import weir.engine.runtime.output.QuerySinkAndDataFolder;
import weir.engine.runtime.sink.SinkColumns;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.view.MaterializedView;

/** A query from its start to its end. Once it has started, other threads only ask: its own thread changes its state, unless that one hangs. */
public final class RunningQuery extends PlanBackedQuery implements GraphNodeOwner, MaterializedView.Keeper {
    private final long id;
    private final RuntimeEnvironment environment;
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private final long maxBacklog;
    private final QueryOutputs outputs;
    private final QueryLifecycle lifecycle;
    private final QuerySinkAndDataFolder destination;
    private final DroppedRowRecorder dropped = new DroppedRowRecorder();
    private final RowsDiscardedOnStopCounter discarded;
    private final @Nullable MaterializedView view;
    private final boolean live;
    private final SinkColumns columns;
    private final QueryVersion version;

    /** The version that this one finishes its windows for, if it does. */
    private final @Nullable RunningQuery successor;

    private final List<FinishingQuery> finishing = new CopyOnWriteArrayList<>();
    private volatile @Nullable QueryReach reach;
    private volatile Runnable onAsked = () -> {};
    private volatile PlannedQuery planned;
    private volatile QueryStatistics statistics = QueryStatistics.NONE;
    private volatile boolean stopAsked;
    private volatile boolean pauseAsked;

    public RunningQuery(PlannedQuery planned, SessionQueryResources resources) {
        this(planned, resources, ThreadLocalRandom.current().nextLong());
    }

    /** @param id tells it from all others in checkpoints */
    public RunningQuery(PlannedQuery planned, SessionQueryResources resources, long id) {
        this(planned, resources, id, null);
    }

    RunningQuery(PlannedQuery planned, SessionQueryResources resources, long id, @Nullable RunningQuery successor) {
        this.successor = successor;
        this.planned = planned;
        this.id = id;
        environment = new RuntimeEnvironment(planned.environment(), resources);
        outputs = new QueryOutputs(environment, this::fail, this::missResults);
        maxBacklog = environment.settings().size(EngineSettings.MAX_BACKLOG);
        lifecycle = new QueryLifecycle(outputs, environment.secrets());
        discarded = new RowsDiscardedOnStopCounter(this, dropped, environment.warnings());
        destination = new QuerySinkAndDataFolder(planned, environment, dropped);
        live = planned.isLive();
        columns = SinkColumns.of(planned);
        version = new QueryVersion(planned, environment);
        view = successor != null
                ? null
                : MaterializedView.of(planned, environment).orElse(null);
        view().ifPresent(outputs::add);
    }

    @Override
    public Optional<MaterializedView> view() {
        return Optional.ofNullable(view);
    }

    public QueryVersion version() {
        return version;
    }

    /** The earlier versions that still finish their windows. */
    public List<FinishingQuery> finishing() {
        return finishing;
    }

    public boolean isFinishing() {
        return successor != null;
    }

    public QueryReach reach() {
        QueryReach known = reach;
        if (known == null || !known.isOf(planned)) {
            known = new QueryReach(planned);
            reach = known;
        }
        return known;
    }

    /** @param wake wakes whoever must act on a stop, a pause or a resumption */
    public void whenAsked(Runnable wake) {
        onAsked = wake;
    }

    /** It completes when its outputs are closed. */
    public CompletableFuture<Boolean> over() {
        return over;
    }

    public long id() {
        return id;
    }

    @Override
    public Set<String> bundles() {
        return bindings().flatMap(binding -> binding.bundles().stream()).collect(Collectors.toSet());
    }

    @Override
    public List<Step> steps() {
        return PlanPrinter.steps(planned, statistics.given());
    }

    @Override
    public Status status() {
        Status known = lifecycle.status();
        return known.state() != State.RUNNING
                ? known
                : new Status(
                        State.RUNNING,
                        destination
                                .trouble()
                                .or(statistics::trouble)
                                .map(secrets()::hide)
                                .orElse(""),
                        null);
    }

    @Override
    public Figures figures() {
        QueryStatistics steps = statistics;
        return new Figures(
                outputs.given(),
                steps.watermark(),
                steps.stateBytes(),
                steps.backlogBytes() + outputs.heldBytes(),
                steps.load());
    }

    @Override
    public Dropped dropped() {
        return secrets().hide(dropped.report());
    }

    @Override
    public void countFailedRow(String why, String row) {
        if (version.countsFailures()) {
            dropped.add(Loss.Reason.FAILED, 1, why, row);
        }
    }

    /** Whether it is a live query that is being stopped, and no checkpoint will go on with what it holds. */
    public boolean isGivenUp() {
        return stopAsked && isLive() && !destination.isLeftToCheckpoint();
    }

    /** It has failed, and leaves these. */
    public void keep(FailedQueryInput left) {
        discarded.keep(left);
        if (isGivenUp()) {
            discarded.countLeftovers(List.of());
        }
    }

    public RowsDiscardedOnStopCounter discarded() {
        return discarded;
    }

    public DroppedRowRecorder droppedRows() {
        return dropped;
    }

    @Override
    public Subscription subscribe(Listener listener) {
        var output = new ListenerOutput(listener);
        if (!lifecycle.attach(output)) {
            listener.finished(lifecycle.status());
        }
        return () -> outputs.remove(output);
    }

    @Override
    public Subscription print(String format, Map<String, String> options, OutputStream out) {
        QueryOutput queryOutput = ByteStreamQueryOutput.of(planned, format, Options.of(options), out);
        lifecycle.attach(queryOutput);
        return () -> outputs.remove(queryOutput);
    }

    @Override
    public void pause() {
        askForPause(true);
    }

    @Override
    public void resume() {
        askForPause(false);
    }

    private void askForPause(boolean wanted) {
        pauseAsked = wanted;
        onAsked.run();
        if (isRunning() && status().state() != State.PLANNED) {
            environment.awaitCheckpoint();
        }
    }

    @Override
    public void stop() {
        stopAsked = true;
        finishing.forEach(earlier -> earlier.query().stop());
        destination.sinkOutput().ifPresent(sink -> sink.connection().giveUp());
        finish(state -> state == State.PLANNED, Status.of(State.STOPPED));
        discardIf(State.STOPPED);
        if (isGivenUp()) {
            discarded.countLeftovers(List.of());
        }
        onAsked.run();
    }

    /** Stops it for good, so that not even a query that has failed keeps its results. */
    public void drop() {
        stop();
        discardIf(State.FAILED);
        var unused = over.thenRun(version::close);
        view().ifPresent(rows -> rows.discardAfter(over));
    }

    private void discardIf(State state) {
        if (lifecycle.state() == state) {
            destination.discardLiveResults();
        }
    }

    @Override
    public Plan plan() {
        return planned.plan();
    }

    public RuntimeEnvironment environment() {
        return environment;
    }

    @Override
    public PlannedQuery planned() {
        return planned;
    }

    /** From now on, these steps work for it, by this plan. */
    public void runOn(PlannedQuery plan, QueryStatistics steps) {
        planned = plan;
        statistics = steps;
    }

    /** Those of its steps, its sources and its sink. */
    public Stream<PluginDependencyTracker> bindings() {
        return Stream.concat(
                statistics.bindings().stream(),
                destination.sinkOutput().stream().map(sink -> sink.connection().binding()));
    }

    /** Whether it has started and is not over. */
    @Override
    public boolean isRunning() {
        return QueryLifecycle.isUnderWay(lifecycle.state());
    }

    /** Whether its sink is being retried. */
    public boolean awaitsSink() {
        return successor != null ? successor.awaitsSink() : destination.awaitsSink();
    }

    /** Why its results or its state cannot be stored, or else the empty text. */
    public String storageTrouble() {
        return destination.obstacle();
    }

    /** Whether nothing may be read for it, since its results or its state could not be stored. */
    public boolean holdsIntake() {
        return destination.holdsIntake(statistics::stateBytes);
    }

    /** Whether results are on their way to a sink that takes them. */
    public boolean isDelivering() {
        return isRunning() && destination.isOwing() && !awaitsSink();
    }

    public boolean hasDelivery() {
        return isRunning() && destination.isDue();
    }

    /** Gives its sink what is durable. That may take long, and leaves its steps alone. */
    public void deliver() {
        uninterrupted(() -> outputs.onEach(queryOutput -> {
            if (queryOutput instanceof BufferedSinkOutput sink) {
                sink.deliver();
            }
        }));
    }

    public boolean hasGivenRows() {
        return outputs.given() > 0 || outputs.heldBytes() > 0;
    }

    /** @param onDurable takes what is to be run once the checkpoint stands */
    public CheckpointedPendingResults save(Consumer<Runnable> onDurable) {
        var out = new StateWriter();
        var attachments = new ArrayList<>(outputs.save(out));
        var droppedOut = new StateWriter();
        onDurable.accept(destination.save(out, droppedOut, attachments::add));
        view().ifPresent(rows -> attachments.addAll(rows.save(out)));
        destination.deferred().ifPresent(sink -> onDurable.accept(onAsked));
        ImmutableStateBytes given = ImmutableStateBytes.of(own -> attachments.addAll(version.save(own)));
        return new CheckpointedPendingResults(
                new ImmutableStateBytes(out.toBytes()),
                attachments,
                new ImmutableStateBytes(droppedOut.toBytes()),
                given);
    }

    /** What a query that begins anew goes on from. Any thread may ask. */
    public CheckpointedPendingResults unbegun() {
        return (destination.hasLiveResults() && (planned.sink() != null || view != null)
                        ? this
                        : new RunningQuery(planned, environment.resources(), id))
                .save(action -> {});
    }

    public void restore(CheckpointedPendingResults saved) {
        StateReader in = saved.state().reader();
        outputs.restore(in);
        dropped.restore(saved.dropped().reader());
        version.restore(saved.version().reader());
        destination.deferred().ifPresent(sink -> sink.restore(in));
        view().ifPresent(rows -> rows.restore(in));
    }

    /** It was over at the checkpoint. */
    public void restoreAs(Status last) {
        lifecycle.change(any -> true, secrets().hide(last));
        over.complete(true);
    }

    /** It was being stopped at the checkpoint. Its sink gets one chance. */
    public void deliverAndStop() {
        boolean delivers = destination.isOwing() && begin();
        stop();
        if (delivers) {
            destination.deferred().ifPresent(sink -> sink.writer().stopWaitingForCheckpoints());
            deliver();
            finish(QueryLifecycle::isUnderWay, Status.of(State.STOPPED));
        }
    }

    /** The last checkpoint has all that it would go on from, so a stop gives up nothing. */
    public void leaveToCheckpoint() {
        destination.leaveToCheckpoint();
    }

    /** Closes the sink of a live query, whose results are to go to another. {@link #repoint} or {@link #succeed} must follow. */
    public void leaveSinkFor(SinkDefinition next) {
        destination.deferred().orElseThrow().leaveFor(next);
    }

    /** Has its results go to another sink, those that wait among them. */
    public void repoint(SinkDefinition next) {
        planned = planned.writingTo(next);
        destination.deferred().orElseThrow().repoint(next);
        onAsked.run();
    }

    /** Takes over all the results that a live query which it replaces has not written, and those that it has yet to give. */
    public void succeed(RunningQuery earlier) {
        destination.succeed(earlier.destination);
        earlier.drainHeldResults();
        earlier.onAsked.run();
    }

    /** What a pause has held back joins the results that wait, to be handed over or counted with them. */
    private void drainHeldResults() {
        destination.deferred().ifPresent(sink -> outputs.drainTo(sink::write));
    }

    public boolean isPaused() {
        return successor != null ? successor.isPaused() : pauseAsked;
    }

    /** Whether anybody still wants its rows. */
    @Override
    public boolean isWanted() {
        return !stopAsked && !lifecycle.state().isFinal();
    }

    /** False if it was stopped before it could start. */
    public boolean begin() {
        finishing.forEach(earlier -> earlier.query().begin());
        return lifecycle.begin(destination);
    }

    /** Opens its sink, or changes that over to the plug-ins that are now on offer. It gives the obstacle, or the empty text. */
    public String swapPlugins() {
        outputs.onEach(QueryOutput::swapPlugins);
        return destination
                .sinkOutput()
                .map(sink -> sink.connection().binding().obstacle())
                .orElse("");
    }

    /** Takes the rows of the plan's last step. */
    public void take(Batch rows) {
        Batch own = !isWanted() ? IntakeBatch.NO_ROWS : live ? version.pass(rows) : rows;
        if (own.isEmpty()) {
            return;
        }
        if (awaitsEarlierResults()) {
            outputs.hold(own);
        } else {
            give(columns, own);
        }
    }

    /** Final results keep their order. Changes do not wait, since an earlier version may go on for all of a LATE span. */
    private boolean awaitsEarlierResults() {
        return !finishing.isEmpty() && !columns.revises();
    }

    /**
     * Lets its version take over or end.
     *
     * @param replaying whether a stream of its thread has yet to get to its barrier
     */
    public void settleVersion(long watermark, boolean replaying) {
        boolean mustWait = replaying;
        if (!finishing.isEmpty()) {
            finishing.removeIf(earlier -> !earlier.query().isWanted());
            mustWait |= finishing.stream()
                    .anyMatch(earlier ->
                            version.isOfRelation() || earlier.query().version.isOfRelation());
        }
        boolean isDone = live && isWanted() && version.settle(watermark, mustWait, this::give);
        if (successor != null && (isDone || !successor.isWanted())) {
            successor.version.succeed(version, watermark);
            stop();
        }
    }

    /** Passes on results, its own or an earlier version's. Only a sink can take those that have other columns. */
    public void give(SinkColumns given, Batch rows) {
        if (successor != null) {
            successor.give(given, rows);
            return;
        }
        if (view != null && !given.equals(columns)) {
            outputs.write(columns.adapt(rows, given));
            return;
        }
        if (!given.equals(columns)) {
            destination.deferred().ifPresent(sink -> sink.add(given, rows));
            return;
        }
        // A pause must not part a view's retraction from its insertion. It holds back the input instead.
        if (view != null || awaitsEarlierResults() || (!pauseAsked && outputs.heldBytes() == 0)) {
            outputs.write(rows);
            return;
        }
        if (pauseAsked && outputs.isFull(maxBacklog)) {
            missResults("it was paused with more than max_backlog of its results waiting", rows.size());
        } else {
            outputs.hold(rows);
        }
    }

    /** With a change missing, the later ones would add up to a wrong result. */
    private void missResults(String why, long rows) {
        dropped.add(Loss.Reason.MISSED, rows, why, "");
        String news = name() + " has lost results, since " + why;
        if (revises()) {
            fail(new RunException(news + "; create it again"));
        } else {
            environment.warnings().warn("results that " + name() + " has lost", news);
        }
    }

    /** @param lasting whether the lull may be long, so that its sink should commit */
    public void idle(boolean lasting) {
        outputs.onEach(queryOutput -> queryOutput.idle(lasting));
    }

    /**
     * Acts on what was asked of it, and ends it if it has given all its rows.
     *
     * @param missing what suspends its steps, or the empty text
     */
    public void settle(boolean exhausted, String missing) {
        String obstacle = missing.isEmpty() ? destination.obstacle() : missing;
        State state = !obstacle.isEmpty() ? State.SUSPENDED : pauseAsked ? State.PAUSED : State.RUNNING;
        if (!stopAsked) {
            lifecycle.announce(new Status(state, obstacle, null));
        }
        if (state == State.RUNNING && !stopAsked && !destination.storeHoldsIntake() && !awaitsEarlierResults()) {
            outputs.release();
        }
        if (view != null) {
            outputs.onEach(output -> output.settle(statistics.watermark()));
        }
        boolean isDone = stopAsked || (exhausted && state == State.RUNNING && outputs.heldBytes() == 0);
        if (isDone && destination.isOwing() && state != State.SUSPENDED) {
            destination.hurry();
        } else if (isDone && isRunning()) {
            uninterrupted(() -> {
                outputs.onEach(QueryOutput::finish);
                finish(QueryLifecycle::isUnderWay, Status.of(stopAsked ? State.STOPPED : State.ENDED));
            });
        }
    }

    /** What breaks because a query is being stopped is no failure. */
    @Override
    public void fail(RunException failure) {
        if (stopAsked && failure.getCause() instanceof CancellationException) {
            settle(false, "");
        } else {
            finish(
                    QueryLifecycle::isUnderWay,
                    stopAsked
                            ? Status.of(State.STOPPED)
                            : secrets().hide(new Status(State.FAILED, String.valueOf(failure.getMessage()), failure)));
        }
    }

    private SessionSecretRedactor secrets() {
        return environment.secrets();
    }

    /** The interrupt that woke its thread must not break the writes. */
    private static void uninterrupted(Runnable writes) {
        boolean interrupted = Thread.interrupted();
        writes.run();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void finish(Predicate<State> from, Status last) {
        if (lifecycle.change(from, last)) {
            if (last.state() == State.STOPPED && destination.wouldLoseBacklog()) {
                drainHeldResults();
            }
            if (last.state() != State.FAILED) {
                version.close();
            }
            statistics = statistics.remains();
            outputs.close(last, environment.warnings());
            over.complete(true);
        }
    }
}
