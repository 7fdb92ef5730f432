package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.algebra.SheddingSteps;
import weir.api.data.Batch;
import weir.api.engine.Job;
import weir.api.io.Inlet;
import weir.api.operator.Loss;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.plan.CommonParameters;
import weir.api.plan.Plan;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.api.time.Span;
import weir.engine.planner.history.HistoryScan;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.intake.SourceIntake;
import weir.engine.runtime.intake.batch.IntakeBatch;
import weir.engine.runtime.intake.view.StreamView;
import weir.engine.runtime.load.InputLoadGauge;
import weir.engine.runtime.load.SheddingStepLoadContext;
import weir.engine.runtime.load.StreamSheddingState;
import weir.engine.runtime.query.RunningQuery;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.ImmutableStateBytes;
import weir.engine.runtime.subscription.ConsistentStreamSnapshot;
import weir.engine.runtime.subscription.HistoryReplay;
import weir.engine.runtime.subscription.StreamSubscription;
import weir.engine.runtime.subscription.SubscriptionEndPosition;
import weir.support.rows.RowBuffer;

/** Where a stream or a table enters the graph. It cuts each batch at the deadlines of the steps downstream. */
public final class SourceNode extends GraphNode {

    private final Scan scan;
    private final Scan declared;
    private final SourceIntake orderedInput;
    private final StallMonitor monitor;
    private final InputLoadGauge gauge;
    private final Set<OperatorNode> downstream = new LinkedHashSet<>();

    /** All those of its graph. */
    private final List<SourceNode> sources;

    private long @Nullable [] marks;
    private final SourceBatchCursor cursor = new SourceBatchCursor();
    private final List<StreamView> views;
    private long watermark = EventTime.BEGINNING;
    private long unseen = EventTime.BEGINNING;
    private boolean caughtUp;
    private long headStart;

    /** Whether it reads no more, and has no input to close. */
    private volatile boolean detached;

    /** The rows of a table in a graph where one is refreshed. */
    private @Nullable RowBuffer kept;

    SourceNode(
            Plan plan,
            RuntimeEnvironment environment,
            SourceIntake orderedInput,
            StallMonitor monitor,
            List<SourceNode> sources) {
        super(plan, environment);
        this.sources = sources;
        scan = Scan.of(plan);
        declared = scan.asDeclared();
        views = StreamView.of(scan, environment);
        this.orderedInput = orderedInput;
        this.monitor = monitor;
        if (orderedInput instanceof StreamSubscription subscription) {
            gauge = subscription.gauge();
        } else {
            gauge = new InputLoadGauge(new StreamSheddingState(orderedInput.reading()::countShed), false);
            gauge.join(InputLoadGauge.BacklogStatus.NONE);
        }
    }

    public InputLoadGauge gauge() {
        return gauge;
    }

    /** Takes note of the steps that it now feeds. */
    void noteDownstream() {
        headStart = scan.finite()
                ? 0
                : downstream.stream()
                        .map(step -> step.plan().parameters())
                        .filter(parameters -> parameters.flag(CommonParameters.UNAWAITED))
                        .mapToLong(parameters -> parameters
                                .find(CommonParameters.HEAD_START, Long.class)
                                .orElse(0L))
                        .max()
                        .orElse(0);
        noteShedders();
    }

    /** Of the sources with rows at hand, that with the least is read first. */
    public long turn() {
        return turnAt(watermark);
    }

    long turnAt(long mark) {
        return headStart == 0 ? mark : EventTime.plus(mark, -headStart);
    }

    private void noteShedders() {
        List<Plan> choosing = downstream.stream()
                .filter(step -> step.chooses() && step.sheddingMonitor().gauge().equals(gauge))
                .map(OperatorNode::plan)
                .toList();
        gauge.expect(
                choosing.stream()
                        .mapToLong(SheddingStepLoadContext::limitNanosOf)
                        .min()
                        .orElse(InputLoadGauge.NO_LIMIT),
                choosing.stream().anyMatch(SheddingSteps::isShared),
                downstream.stream()
                        .filter(step -> step.plan().is(SheddingSteps.KIND))
                        .flatMap(step -> step.queries().stream())
                        .anyMatch(query ->
                                query.plan().steps().stream().noneMatch(step -> step.is(SheddingSteps.DROPPED))));
    }

    public Scan scan() {
        return scan;
    }

    /** Its input, if that is a live stream's. */
    public Optional<StreamSubscription> subscription() {
        return orderedInput instanceof StreamSubscription subscription && !detached
                ? Optional.of(subscription)
                : Optional.empty();
    }

    /** How many rows of a live stream wait for it. */
    long unreadRows() {
        return subscription()
                .map(subscription -> subscription.backlogRows()
                        + cursor.rowsLeft()
                        + views.stream().mapToLong(StreamView::heldRows).sum())
                .orElse(0L);
    }

    /** Where it stands in its live stream. */
    Optional<SubscriptionEndPosition> subscriptionEnd() {
        return subscription().map(subscription -> subscription.subscriptionEnd(cursor.rowsLeft()));
    }

    /** Gives the rows that it has not read to another node on the same connection, and reads no more. */
    void passTo(SourceNode successor) {
        successor.subscription().orElseThrow().takeBacklogOf(subscription().orElseThrow(), cursor.rest(), watermark);
        detach();
    }

    /** The part of its stream's history that it has yet to read. */
    public Optional<HistoryReplay> replay() {
        return subscription().filter(open -> isActive()).flatMap(StreamSubscription::replay);
    }

    /** Leaves its live stream at once, whatever its query does next. */
    void detach() {
        release();
        detached = true;
    }

    public Optional<Inlet> inlet() {
        return orderedInput.reading().openSource().inlet();
    }

    public Job.Intake report() {
        return orderedInput.reading().report(orderedInput.progress());
    }

    /** From its watermark to just after the latest row that it has been given. */
    Span underWay() {
        return new Span(watermark, Math.max(watermark, unseen));
    }

    /** Takes note of how far a live stream has got, and gives what tells whether the graph has too. Any thread may call it. */
    BooleanSupplier catchingUp() {
        BooleanSupplier hasHadAll =
                subscription().map(live -> live.catchingUp(cursor::isDrained)).orElse(() -> true);
        return () -> !isActive() || hasHadAll.getAsBoolean();
    }

    @Override
    PluginDependencyTracker binding() {
        return orderedInput.reading().openSource().binding();
    }

    @Override
    void swapPlugins() {
        try {
            orderedInput.swapPlugins();
        } catch (IOException | RuntimeException | Error failure) {
            fail(failure);
        }
    }

    /** The steps that read it, however far on, each after its inputs. */
    Set<OperatorNode> downstream() {
        return downstream;
    }

    /** Whether a new step reads it, or one of those. */
    boolean leadsTo(OperatorNode step) {
        return step.inputs().stream()
                .anyMatch(input ->
                        input.equals(this) || (input instanceof OperatorNode earlier && downstream.contains(earlier)));
    }

    /** Whether its next turn may have to wait for its source. */
    public boolean mayWait() {
        return cursor.isDrained() && orderedInput.reading().mayWait();
    }

    /** From now on it keeps its rows, after any that were restored. */
    void keepRows() {
        if (kept == null) {
            kept = new RowBuffer(scan.schema().types());
        }
    }

    Batch keptRows() {
        return requireNonNull(kept).rows();
    }

    void replaceKeptRows(Batch rows) {
        kept = new RowBuffer(scan.schema().types());
        kept.add(rows);
    }

    @Override
    SavedGraphNode save(ConsistentStreamSnapshot snapshot) {
        var out = new StateWriter();
        cursor.save(out);
        out.writeLong(unseen);
        out.writeLong(gauge.next());
        views.forEach(view -> view.save(out));
        ChecksummedSections.writeOptional(out, kept == null ? null : ChecksummedSections.bytesOf(kept::save));
        try {
            snapshot.onDurable(orderedInput.save(out));
            orderedInput.saveAppendix(out);
        } catch (IOException | RuntimeException failure) {
            fail(failure);
        }
        return new SavedGraphNode(
                watermark,
                watermark,
                new SavedOperatorState(new ImmutableStateBytes(out.toBytes()), ChecksummedSections.VERSION),
                subscription()
                        .filter(open -> watermark != EventTime.END)
                        .map(snapshot::add)
                        .orElse(null));
    }

    @Override
    void restore(SavedGraphNode saved) {
        if (saved.state() == null) {
            return;
        }
        StateReader in = saved.state().bytes().reader();
        watermark = saved.watermark();
        cursor.restore(in);
        unseen = in.readLong();
        gauge.moveTo(in.readLong());
        views.forEach(view -> view.restore(in));
        byte[] rows = ChecksummedSections.readOptional(in);
        if (rows != null) {
            replaceKeptRows(ChecksummedSections.reader(rows).readBatch());
        }
        if (!in.isAtEnd()) {
            orderedInput.restore(in);
        }
        if (!in.isAtEnd()) {
            orderedInput.restoreAppendix(in);
        }
    }

    void open(Runnable wake) {
        try {
            if (watermark != EventTime.END && !detached) {
                if (replay().isPresent() || HistoryScan.timesOf(scan).isPresent()) {
                    orderedInput.readOnly(columnsRead());
                }
                orderedInput.open(wake);
            }
        } catch (IOException | RuntimeException | Error failure) {
            fail(failure);
        }
    }

    private Set<String> columnsRead() {
        return queries().stream()
                .flatMap(query -> query instanceof RunningQuery running
                        ? running.reach().columnsRead(scan.name()).stream()
                        : scan.schema().names().stream())
                .collect(Collectors.toSet());
    }

    /** Gives all of a table at once, so that no checkpoint finds a running query with half of one. */
    void readWhole() {
        open(() -> {});
        while (isActive() && watermark != EventTime.END) {
            fill();
            flow();
        }
    }

    /** Whether it has a piece for the graph. It asks its input if it has run out. */
    public boolean fill() {
        if (detached) {
            return false;
        }
        monitor.enter(scan.finite() ? null : this);
        try {
            if (cursor.isDrained()) {
                IntakeBatch next = orderedInput.next();
                unseen = Math.max(unseen, next.unseen(declared));
                for (StreamView view : views) {
                    next = view.apply(next);
                }
                cursor.moveTo(next);
            }
            return hasNews();
        } catch (IOException | RuntimeException | Error failure) {
            fail(failure);
            return true;
        } finally {
            monitor.enter(null);
        }
    }

    /** Gives the graph one piece, or with none, tells it that it has caught up. */
    public void flow() {
        try {
            if (!isActive() || detached) {
                return;
            }
            if (hasNews()) {
                givePiece();
            } else {
                caughtUp = orderedInput.isCaughtUp();
                advanceTo(Math.max(watermark, cursor.watermarkAtEnd()));
            }
        } catch (RuntimeException | Error failure) {
            fail(failure);
        }
    }

    private boolean hasNews() {
        return !cursor.isDrained() || !orderedInput.isDry();
    }

    /** Another source has given something, so what was sent before that may have come here meanwhile. */
    public void doubtCaughtUp() {
        caughtUp = false;
    }

    @Override
    public boolean isCaughtUp() {
        return caughtUp || watermark == EventTime.END;
    }

    private void givePiece() {
        if (cursor.rowsLeft() == 0) {
            giveRest();
        } else if (hasMomentsRead()) {
            startRound();
        } else {
            giveAlone(pieceSize());
        }
    }

    private void giveAlone(int size) {
        giveLosses(cursor.takeLossesWithin(size));
        giveRows(cursor.takeRows(size));
        advanceTo(cursor.watermarkSoFar());
        endPiece();
    }

    /** With a shedder a piece ends at the next loss, so that all that is dropped stays in its order. */
    private int pieceSize() {
        return cursor.pieceSize(Math.min(batchSize(), gauge.mostRows()), deadline(), gauge.sharesShedder());
    }

    private void giveRows(Batch piece) {
        if (kept != null) {
            kept.add(piece);
        }
        gauge.begin(piece.size());
        emit(piece);
    }

    private boolean hasMomentsRead() {
        if (!scan.table() && isActive() && !detached && watermark != EventTime.END) {
            for (OperatorNode step : downstream) {
                if (step.readsMoments()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A source whose turn came earlier had nothing. If that still holds now that these rows are at hand, they need not wait for it. */
    private void startRound() {
        var inStep = new ArrayList<SourceNode>();
        for (SourceNode source : sources) {
            if (!source.hasMomentsRead()) {
                continue;
            }
            if (source.turn() > turn()
                    || (source.turn() == turn() && sources.indexOf(source) >= sources.indexOf(this))) {
                inStep.add(source);
            } else if (source.fill()) {
                sources.forEach(SourceNode::doubtCaughtUp);
                source.flow();
                return;
            } else {
                source.flow();
            }
        }
        if (pieceSize() == 1) {
            giveAlone(1);
        } else if (inStep.contains(this)) {
            new InterleavedSourceBatches(inStep).run();
        }
    }

    long[] marksOfNextPiece() {
        return cursor.nextMarks(pieceSize());
    }

    /** Gives a row for each of some moments. A loss has the moment of the row after it. */
    void giveInRound(int[] moments, long[] marksInRound) {
        for (int row = cursor.rowsBeforeLoss(); row < moments.length; row = cursor.rowsBeforeLoss()) {
            setLossMoment(moments[row]);
            giveLosses(cursor.takeLossesWithin(row + 1));
        }
        if (moments.length > 0) {
            try {
                giveRows(cursor.takeRows(moments.length).withMoments(moments));
                watermark = cursor.watermarkSoFar();
                marks = marksInRound;
            } catch (RuntimeException | Error failure) {
                fail(failure);
            }
        }
    }

    void leaveRound() {
        marks = null;
    }

    @Override
    long @Nullable [] marks() {
        return marks;
    }

    /** The steps downstream have been through its rows. */
    void endPiece() {
        gauge.end(watermark, cursor.rowsLeft() == 0);
        giveRest();
    }

    private void giveRest() {
        if (cursor.rowsLeft() == 0) {
            giveLosses(cursor.takeAllLosses());
            if (cursor.watermarkAtEnd() > watermark) {
                advanceTo(cursor.watermarkAtEnd());
            }
        }
    }

    /** A deadline that it has reached already waits for another source. A step that reads moments is stopped at its own by its {@link RowMomentOperatorDriver}. */
    private long deadline() {
        long nearest = EventTime.END;
        for (OperatorNode step : downstream) {
            long deadline = step.readsMoments() ? EventTime.END : step.deadline();
            nearest = deadline > watermark || deadline == Operator.EVERY_ROW ? Math.min(nearest, deadline) : nearest;
        }
        return nearest;
    }

    private void giveLosses(List<Loss> losses) {
        if (!losses.isEmpty()) {
            boolean shown = downstream.stream().anyMatch(step -> step.plan().is(SheddingSteps.DROPPED));
            lose(new Losses(
                    scan.name(),
                    shown ? losses.stream().map(environment().secrets()::hide).toList() : losses));
        }
    }

    private void advanceTo(long mark) {
        watermark = mark;
        for (OperatorNode step : downstream) {
            step.advance();
        }
        if (mark == EventTime.END) {
            release();
        }
    }

    @Override
    public long watermark() {
        return watermark;
    }

    @Override
    long footprint() {
        return orderedInput.footprint()
                + views.stream().mapToLong(StreamView::footprint).sum();
    }

    @Override
    int sharers() {
        return orderedInput instanceof StreamSubscription subscription ? Math.max(1, subscription.readers()) : 1;
    }

    /** As {@link StreamSubscription#setObstacle}. */
    void setObstacle(String why) {
        subscription().ifPresent(subscription -> subscription.setObstacle(why));
    }

    @Override
    String title() {
        return "reading " + scan.name();
    }

    @Override
    void release() {
        try {
            if (!detached) {
                orderedInput.close();
            }
        } catch (IOException | RuntimeException failure) {
            FailureMessages.warnOfUnclosed(scan.name(), failure, environment().warnings());
        }
    }
}
