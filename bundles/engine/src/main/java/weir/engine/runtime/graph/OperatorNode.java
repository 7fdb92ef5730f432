package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.SheddingSteps;
import weir.api.algebra.TimeSort;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.MomentHandling;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.plan.Plan;
import weir.api.time.EventTime;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.load.InputLoadGauge;
import weir.engine.runtime.load.SheddingStepLoadContext;
import weir.engine.runtime.query.GraphNodeOwner;
import weir.engine.runtime.store.StateFileException;
import weir.engine.runtime.subscription.ConsistentStreamSnapshot;

/** Drives one operator. What it throws fails its own queries, and never reaches the step that fed it. */
final class OperatorNode extends GraphNode {
    /** Its state is weighed after about this many rows, so that one input row with a huge result cannot outrun the limit. */
    private static final int ROWS_BETWEEN_WEIGHINGS = 4096;

    private final List<GraphNode> inputs;
    private final List<InputPort> ports;
    private final ReloadableOperatorHolder instance;
    private final RowMomentOperatorDriver replay;
    private final int depth;
    private final StallMonitor monitor;
    private final Consumer<GraphNode> weigh;
    private final @Nullable SheddingStepLoadContext sheddingMonitor;
    private final FailingRowDiverter failing = new FailingRowDiverter(this);

    private long told = EventTime.BEGINNING;
    private long watermark = EventTime.BEGINNING;
    private int unweighedRows;

    /** Whether a call of the operator is under way, as when a step that it feeds is being weighed. */
    private boolean inCall;

    private long lastFootprint;
    private long footprintAfterSpill;

    /** What the operator held when it was let go. */
    private long lastHeld;

    /** @param weigh fails the queries that read a step, if their state is too large */
    OperatorNode(
            Plan plan,
            RuntimeEnvironment environment,
            List<GraphNode> inputs,
            StallMonitor monitor,
            Consumer<GraphNode> weigh) {
        super(plan, environment);

        this.inputs = inputs;
        this.monitor = monitor;
        this.weigh = weigh;
        sheddingMonitor = plan.is(SheddingSteps.CHOOSE) || plan.is(SheddingSteps.NUMBER)
                ? SheddingStepLoadContext.of(plan, gaugeUnder(inputs).orElseThrow())
                : null;
        depth = inputs.stream()
                .mapToInt(input -> input instanceof OperatorNode step ? step.depth + 1 : 0)
                .max()
                .orElse(0);
        replay = new RowMomentOperatorDriver(this);
        instance = new ReloadableOperatorHolder(this, failing, replay, sheddingMonitor);
        ports = IntStream.range(0, inputs.size()).mapToObj(InputPort::new).toList();
    }

    private static Optional<InputLoadGauge> gaugeUnder(List<GraphNode> nodes) {
        return nodes.stream()
                .flatMap(node -> node instanceof SourceNode sourceNode
                        ? Stream.of(sourceNode)
                                .filter(source -> !source.scan().table())
                                .map(SourceNode::gauge)
                        : node instanceof OperatorNode step ? gaugeUnder(step.inputs).stream() : Stream.empty())
                .findFirst();
    }

    boolean chooses() {
        return plan().is(SheddingSteps.CHOOSE);
    }

    /** Only a step that sheds has one. */
    SheddingStepLoadContext sheddingMonitor() {
        return requireNonNull(sheddingMonitor);
    }

    List<GraphNode> inputs() {
        return inputs;
    }

    /** It is greater than that of any step which it reads. */
    int depth() {
        return depth;
    }

    MomentHandling momentHandling() {
        return instance.momentHandling();
    }

    boolean readsMoments() {
        return momentHandling() == MomentHandling.READ;
    }

    HostNode host() {
        return new OperatorNodeHost(this, monitor);
    }

    boolean takesRowsAhead() {
        return instance.operator().takesRowsAhead();
    }

    RowMomentOperatorDriver replay() {
        return replay;
    }

    @Override
    long @Nullable [] marks() {
        return replay.marks();
    }

    @Override
    Batch withMoments(Batch rows) {
        return replay.place(rows);
    }

    void connect() {
        ports.forEach(port -> inputs.get(port.input).addReader(port));
    }

    void disconnect() {
        ports.forEach(port -> inputs.get(port.input).removeReader(port));
    }

    @Override
    PluginDependencyTracker binding() {
        return instance.binding();
    }

    @Override
    void swapPlugins() {
        if (told != EventTime.END && !instance.binding().isCurrent()) {
            guarded(instance::recreate);
        }
    }

    /** Makes its operator, with no state. */
    void startEmpty() {
        instance.install(null);
    }

    /** Whether any row or result would be lost with it. */
    boolean holdsState() {
        if (plan().is(TimeSort.KIND)) {
            return footprint() > 0;
        }
        SavedOperatorState state = instance.save();
        return state != null && !state.isEmpty();
    }

    @Override
    SavedGraphNode save(ConsistentStreamSnapshot snapshot) {
        var state = new AtomicReference<@Nullable SavedOperatorState>();
        var unwritten = new AtomicReference<@Nullable StateFileException>();
        guarded(() -> {
            try {
                state.set(instance.save());
            } catch (StateFileException failure) {
                unwritten.set(failure);
            }
        });
        if (unwritten.get() != null) {
            // It is the checkpoint that fails, and is tried again.
            throw unwritten.get();
        }
        return new SavedGraphNode(told, watermark, state.get(), null);
    }

    @Override
    void restore(SavedGraphNode node) {
        instance.keepOnly(node.state());
        told = node.told();
        watermark = node.watermark();
    }

    /** Goes on where a step of an earlier plan stands, which stays as it is. */
    void takeOver(OperatorNode predecessor) {
        instance.install(predecessor.instance.save());
        told = predecessor.told;
        watermark = predecessor.watermark;
    }

    void historyRestarted() {
        instance.operator().historyRestarted();
    }

    /** As {@link Operator#refresh}. */
    Optional<Runnable> refresh(int input, Refresh table) {
        return instance.operator().refresh(input, table).map(change -> () -> guarded(change));
    }

    long deadline() {
        try {
            return instance.operator().deadline();
        } catch (RuntimeException | LinkageError failure) {
            fail(failure);
            return EventTime.END;
        }
    }

    /** Tells the operator its inputs' watermark, if there is news. One with no inputs is told of the end at once. */
    void advance() {
        if (replay.isInRound()) {
            replay.run();
            return;
        }
        long least = EventTime.END;
        for (GraphNode input : inputs) {
            least = input.isAwaited() ? Math.min(least, input.watermark()) : least;
        }
        advanceTo(least);
    }

    void advanceTo(long least) {
        if (least > told || (told != EventTime.END && (replay.isReading() || deadline() == Operator.EVERY_ROW))) {
            told = Math.max(told, least);
            guarded(() -> {
                long own = instance.operator().advance(told, this);
                watermark = told == EventTime.END ? told : Math.max(watermark, Math.min(own, told));
            });
            if (told == EventTime.END) {
                release();
            }
        }
    }

    /** The last watermark that the operator was told of. */
    long told() {
        return told;
    }

    @Override
    public long watermark() {
        return watermark;
    }

    @Override
    public boolean isCaughtUp() {
        for (GraphNode input : inputs) {
            if (!input.isCaughtUp()) {
                return false;
            }
        }
        return true;
    }

    @Override
    long footprint() {
        // One that is giving rows cannot spill, so what it has gained counts only once it can.
        if (!inCall || !instance.canSpill()) {
            lastFootprint = instance.footprint();
        }
        return lastFootprint + replay.footprint();
    }

    @Override
    void spill(long leastGrowth) {
        if (!inCall && instance.canSpill()) {
            footprintAfterSpill = Math.min(footprintAfterSpill, footprint());
            if (lastFootprint - footprintAfterSpill > leastGrowth) {
                guarded(instance::spill);
                footprintAfterSpill = footprint();
            }
        }
    }

    /** As {@link Operator#heldRows}. */
    long heldRows() {
        return instance.isPresent() ? instance.operator().heldRows() : lastHeld;
    }

    @Override
    String title() {
        return "the " + plan().kind() + " step";
    }

    @Override
    void release() {
        try {
            lastHeld = told != EventTime.END && queries().stream().anyMatch(GraphNodeOwner::isLive) ? heldRows() : 0;
        } catch (RuntimeException | Error broken) {
            // An operator that has thrown may be in any state, and must still be let go.
        }
        instance.release();
    }

    private static Batch notBefore(long time, Batch rows) {
        return new Batch(
                        rows.columns(),
                        LongStream.of(rows.times())
                                .map(own -> Math.max(own, time))
                                .toArray(),
                        rows.retractions())
                .withMoments(rows.moments());
    }

    void takeRows(int input, Batch given) {
        Batch rows = momentHandling() == MomentHandling.READ_IF_ASKED && !replay.isInRound()
                ? given.withMoments(null)
                : given;
        guarded(() -> {
            instance.accept(input, inputs.get(input).isAlwaysAwaited() ? rows : notBefore(told, rows));
            weighAfter(rows);
        });
    }

    private void weighAfter(Batch rows) {
        unweighedRows += rows.size();
        if (unweighedRows >= ROWS_BETWEEN_WEIGHINGS) {
            unweighedRows = 0;
            inCall = false;
            weigh.accept(this);
        }
    }

    void takeLosses(int input, Losses losses) {
        guarded(() -> instance.operator().lose(input, losses, this));
    }

    private void guarded(Runnable call) {
        GraphNode outer = monitor.enter(this);
        boolean wasInCall = inCall;
        inCall = true;
        try {
            if (isActive()) {
                call.run();
                failing.report(told);
            }
        } catch (RuntimeException | Error failure) {
            fail(failure);
        } finally {
            inCall = wasInCall;
            monitor.enter(outer);
        }
    }

    private final class InputPort implements Output {
        private final int input;

        InputPort(int input) {
            this.input = input;
        }

        @Override
        public void emit(Batch rows) {
            if (replay.defers()) {
                guarded(() -> {
                    replay.defer(input, rows);
                    weighAfter(rows);
                });
            } else {
                takeRows(input, rows);
            }
        }

        @Override
        public void lose(Losses losses) {
            int moment = inputs.get(input).lossMoment();
            if (replay.defers()) {
                replay.defer(input, losses, moment);
            } else {
                setLossMoment(moment);
                takeLosses(input, losses);
            }
        }
    }
}
