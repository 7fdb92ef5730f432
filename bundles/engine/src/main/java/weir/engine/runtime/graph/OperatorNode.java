package weir.engine.runtime.graph;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.SheddingSteps;
import weir.api.data.Batch;
import weir.api.function.Evaluator;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.plan.Plan;
import weir.api.time.EventTime;
import weir.engine.planner.expression.RuntimeOperatorContext;
import weir.engine.planner.plan.RequiredPlugins;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.FailureMessages;
import weir.engine.planner.plugins.PluginBinding;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.load.InputLoadGauge;
import weir.engine.runtime.load.ShedRowCounter;
import weir.engine.runtime.load.SheddingMonitor;
import weir.engine.runtime.query.NodeConsumer;
import weir.engine.runtime.subscription.ConsistentSnapshot;

/** Drives one operator. What it throws fails its own queries, and never reaches the step that fed it. */
final class OperatorNode extends GraphNode {
    /** Its state is weighed after about this many rows, so that one input row with a huge result cannot outrun the limit. */
    private static final int ROWS_BETWEEN_WEIGHINGS = 4096;

    private static final Operator.Stateless RETIRED = (input, rows, out) -> {};

    private final List<GraphNode> inputs;
    private final List<InputPort> ports;
    private final PluginBinding binding;
    private final StallMonitor monitor;
    private final Consumer<GraphNode> weigh;
    private final @Nullable SheddingMonitor sheddingMonitor;
    private final FailingRows failing = new FailingRows(this);
    private Operator operator = RETIRED;

    /** For each input, what a row must have a value for before the operator gets it. */
    private List<List<Evaluator>> computed = List.of();

    /** The state, while there is no operator to hold it. */
    private @Nullable SavedOperatorState saved;

    private long told = EventTime.BEGINNING;
    private long watermark = EventTime.BEGINNING;
    private int unweighedRows;

    /** What the operator held when it was let go. */
    private long lastHeld;

    /** @param weigh fails the queries that read a step, if their state is too large */
    OperatorNode(
            Plan plan,
            QueryEnvironment environment,
            List<GraphNode> inputs,
            StallMonitor monitor,
            Consumer<GraphNode> weigh) {
        super(plan, environment);

        this.inputs = inputs;
        this.monitor = monitor;
        this.weigh = weigh;
        sheddingMonitor = plan.is(SheddingSteps.CHOOSE) || plan.is(SheddingSteps.NUMBER)
                ? new SheddingMonitor(gaugeUnder(inputs).orElseThrow(), new ShedRowCounter())
                : null;
        binding = new PluginBinding(environment, RequiredPlugins.ofStep(plan));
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
    SheddingMonitor sheddingMonitor() {
        return requireNonNull(sheddingMonitor);
    }

    static OperatorKind kindOf(Plan plan, QueryEnvironment environment) {
        return environment.plugins().required(ExtensionPoint.OPERATOR, plan.kind());
    }

    List<GraphNode> inputs() {
        return inputs;
    }

    void connect() {
        ports.forEach(port -> inputs.get(port.input).addReader(port));
    }

    void disconnect() {
        ports.forEach(port -> inputs.get(port.input).removeReader(port));
    }

    @Override
    PluginBinding fitting() {
        return binding;
    }

    /** Makes its operator, or a new one from the plug-ins that are now on offer. State is never dropped: if none takes it, it waits. */
    @Override
    void refit() {
        if (told != EventTime.END && !binding.isCurrent()) {
            guarded(this::changeOver);
        }
    }

    private void changeOver() {
        boolean hasOperator = !operator.equals(RETIRED);
        boolean mayKeep = hasOperator && !binding.holdsDeparted();
        SavedOperatorState state = hasOperator ? SavedOperatorState.of(operator) : saved;
        try {
            install(state);
        } catch (RuntimeException | LinkageError refusal) {
            if (state == null) {
                throw refusal;
            }
            String why = title() + " cannot hand its state to the plug-ins that are now on offer: "
                    + FailureMessages.explain(refusal, "restoring it").getMessage();
            if (mayKeep) {
                environment()
                        .warnings()
                        .warn("plug-ins that could not take over", queryNames() + " goes on as before, since " + why);
            } else {
                operator = RETIRED;
                computed = List.of();
                saved = state;
                binding.letGo(why + "; put the earlier one back, or drop the query");
            }
        }
    }

    /** If it throws, nothing has changed. */
    void install(@Nullable SavedOperatorState state) {
        try {
            Optional<Operator> made = binding.make(environment -> {
                OperatorKind kind = kindOf(plan(), environment);
                var context = new RuntimeOperatorContext(environment, sheddingMonitor, failing::ofResults);
                Operator fresh = kind.create(plan(), context);
                if (state != null) {
                    state.restoreInto(fresh);
                }
                computed = IntStream.range(0, inputs.size())
                        .mapToObj(input -> failing.checksFor(kind, input, context))
                        .toList();
                return fresh;
            });
            operator = made.orElse(RETIRED);
            computed = made.isPresent() ? computed : List.of();
            saved = made.isPresent() ? null : state;
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        }
    }

    SavedOperatorState state() {
        return saved != null ? saved : SavedOperatorState.of(operator);
    }

    @Override
    SavedNode save(ConsistentSnapshot snapshot) {
        var state = new AtomicReference<@Nullable SavedOperatorState>(saved);
        if (!operator.equals(RETIRED)) {
            guarded(() -> state.set(SavedOperatorState.of(operator)));
        }
        return new SavedNode(told, watermark, state.get(), null);
    }

    @Override
    void restore(SavedNode node) {
        saved = node.state();
        told = node.told();
        watermark = node.watermark();
    }

    /** Goes on where a step of an earlier plan stands, which stays as it is. */
    void succeed(OperatorNode forerunner) {
        install(forerunner.state());
        told = forerunner.told;
        watermark = forerunner.watermark;
    }

    void historyRestarted() {
        operator.historyRestarted();
    }

    /** As {@link Operator#refresh}. */
    Optional<Runnable> refresh(int input, Refresh table) {
        return operator.refresh(input, table).map(change -> () -> guarded(change));
    }

    long deadline() {
        try {
            return operator.deadline();
        } catch (RuntimeException | LinkageError failure) {
            fail(failure);
            return EventTime.END;
        }
    }

    /** Tells the operator its inputs' watermark, if there is news. One with no inputs is told of the end at once. */
    void advance() {
        long least = EventTime.END;
        for (GraphNode input : inputs) {
            least = input.isAwaited() ? Math.min(least, input.watermark()) : least;
        }
        if (least > told || (least != EventTime.END && deadline() == Operator.EVERY_ROW)) {
            told = least;
            guarded(() -> {
                long own = operator.advance(told, this);
                watermark = told == EventTime.END ? told : Math.max(watermark, Math.min(own, told));
            });
            if (told == EventTime.END) {
                release();
            }
        }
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
        return saved != null ? saved.bytes().array().length : operator.footprint();
    }

    /** As {@link Operator#heldRows}. */
    long heldRows() {
        return operator.equals(RETIRED) ? lastHeld : operator.heldRows();
    }

    @Override
    String title() {
        return "the " + plan().kind() + " step";
    }

    @Override
    void release() {
        try {
            lastHeld = told != EventTime.END && queries().stream().anyMatch(NodeConsumer::isLive) ? heldRows() : 0;
        } catch (RuntimeException | Error broken) {
            // An operator that has thrown may be in any state, and must still be let go.
        }
        operator = RETIRED;
        computed = List.of();
        saved = null;
        binding.letGo("");
    }

    private static Batch notBefore(long time, Batch rows) {
        return new Batch(
                rows.columns(),
                LongStream.of(rows.times()).map(own -> Math.max(own, time)).toArray(),
                rows.retractions());
    }

    private void guarded(Runnable call) {
        GraphNode outer = monitor.enter(this);
        try {
            if (isActive()) {
                call.run();
                failing.report(told);
            }
        } catch (RuntimeException | Error failure) {
            fail(failure);
        } finally {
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
            guarded(() -> {
                failing.feed(
                        operator,
                        input,
                        computed.isEmpty() ? List.of() : computed.get(input),
                        inputs.get(input).isAlwaysAwaited() ? rows : notBefore(told, rows));
                unweighedRows += rows.size();
                if (unweighedRows >= ROWS_BETWEEN_WEIGHINGS) {
                    unweighedRows = 0;
                    weigh.accept(OperatorNode.this);
                }
            });
        }

        @Override
        public void lose(Losses losses) {
            guarded(() -> operator.lose(input, losses, OperatorNode.this));
        }
    }
}
