package weir.engine.graph;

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
import weir.api.algebra.Shedding;
import weir.api.data.Batch;
import weir.api.function.Evaluator;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.OperatorKind;
import weir.api.operator.Output;
import weir.api.operator.Refresh;
import weir.api.plan.Plan;
import weir.api.time.EventTime;
import weir.engine.expression.RunContext;
import weir.engine.load.Gauge;
import weir.engine.load.Meter;
import weir.engine.load.Probe;
import weir.engine.plan.Needs;
import weir.engine.plugins.Environment;
import weir.engine.plugins.ExtensionPoint;
import weir.engine.plugins.Failures;
import weir.engine.plugins.Fitting;
import weir.engine.query.Dependant;
import weir.engine.share.Cut;

/** Drives one operator. What it throws fails its own queries, and never reaches the step that fed it. */
final class Step extends Node {
    /** Its state is weighed after about this many rows, so that one input row with a huge result cannot outrun the limit. */
    private static final int ROWS_BETWEEN_WEIGHINGS = 4096;

    private static final Operator.Stateless RETIRED = (input, rows, out) -> {};

    private final List<Node> inputs;
    private final List<Port> ports;
    private final Fitting fitting;
    private final Pulse pulse;
    private final Consumer<Node> weigh;
    private final @Nullable Probe probe;
    private final FailingRows failing = new FailingRows(this);
    private Operator operator = RETIRED;

    /** For each input, what a row must have a value for before the operator gets it. */
    private List<List<Evaluator>> computed = List.of();

    /** The state, while there is no operator to hold it. */
    private @Nullable SavedState saved;

    private long told = EventTime.BEGINNING;
    private long watermark = EventTime.BEGINNING;
    private int unweighedRows;

    /** What the operator held when it was let go. */
    private long lastHeld;

    /** @param weigh fails the queries that read a step, if their state is too large */
    Step(Plan plan, Environment environment, List<Node> inputs, Pulse pulse, Consumer<Node> weigh) {
        super(plan, environment);

        this.inputs = inputs;
        this.pulse = pulse;
        this.weigh = weigh;
        probe = plan.is(Shedding.CHOOSE) || plan.is(Shedding.NUMBER)
                ? new Probe(gaugeUnder(inputs).orElseThrow(), new Meter())
                : null;
        fitting = new Fitting(environment, Needs.ofStep(plan));
        ports = IntStream.range(0, inputs.size()).mapToObj(Port::new).toList();
    }

    private static Optional<Gauge> gaugeUnder(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node instanceof Spring spring
                        ? Stream.of(spring)
                                .filter(source -> !source.scan().table())
                                .map(Spring::gauge)
                        : node instanceof Step step ? gaugeUnder(step.inputs).stream() : Stream.empty())
                .findFirst();
    }

    boolean chooses() {
        return plan().is(Shedding.CHOOSE);
    }

    /** Only a step that sheds has one. */
    Probe probe() {
        return requireNonNull(probe);
    }

    static OperatorKind kindOf(Plan plan, Environment environment) {
        return environment.plugins().required(ExtensionPoint.OPERATOR, plan.kind());
    }

    List<Node> inputs() {
        return inputs;
    }

    void connect() {
        ports.forEach(port -> inputs.get(port.input).addReader(port));
    }

    void disconnect() {
        ports.forEach(port -> inputs.get(port.input).removeReader(port));
    }

    @Override
    Fitting fitting() {
        return fitting;
    }

    /** Makes its operator, or a new one from the plug-ins that are now on offer. State is never dropped: if none takes it, it waits. */
    @Override
    void refit() {
        if (told != EventTime.END && !fitting.isCurrent()) {
            guarded(this::changeOver);
        }
    }

    private void changeOver() {
        boolean hasOperator = !operator.equals(RETIRED);
        boolean mayKeep = hasOperator && !fitting.holdsDeparted();
        SavedState state = hasOperator ? SavedState.of(operator) : saved;
        try {
            install(state);
        } catch (RuntimeException | LinkageError refusal) {
            if (state == null) {
                throw refusal;
            }
            String why = title() + " cannot hand its state to the plug-ins that are now on offer: "
                    + Failures.explain(refusal, "restoring it").getMessage();
            if (mayKeep) {
                environment()
                        .warnings()
                        .warn("plug-ins that could not take over", queryNames() + " goes on as before, since " + why);
            } else {
                operator = RETIRED;
                computed = List.of();
                saved = state;
                fitting.letGo(why + "; put the earlier one back, or drop the query");
            }
        }
    }

    /** If it throws, nothing has changed. */
    void install(@Nullable SavedState state) {
        try {
            Optional<Operator> made = fitting.make(environment -> {
                OperatorKind kind = kindOf(plan(), environment);
                var context = new RunContext(environment, probe, failing::ofResults);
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

    SavedState state() {
        return saved != null ? saved : SavedState.of(operator);
    }

    @Override
    SavedNode save(Cut cut) {
        var state = new AtomicReference<@Nullable SavedState>(saved);
        if (!operator.equals(RETIRED)) {
            guarded(() -> state.set(SavedState.of(operator)));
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
    void succeed(Step forerunner) {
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
        for (Node input : inputs) {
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
        for (Node input : inputs) {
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
            lastHeld = told != EventTime.END && queries().stream().anyMatch(Dependant::isLive) ? heldRows() : 0;
        } catch (RuntimeException | Error broken) {
            // An operator that has thrown may be in any state, and must still be let go.
        }
        operator = RETIRED;
        computed = List.of();
        saved = null;
        fitting.letGo("");
    }

    private static Batch notBefore(long time, Batch rows) {
        return new Batch(
                rows.columns(),
                LongStream.of(rows.times()).map(own -> Math.max(own, time)).toArray(),
                rows.retractions());
    }

    private void guarded(Runnable call) {
        Node outer = pulse.enter(this);
        try {
            if (isActive()) {
                call.run();
                failing.report(told);
            }
        } catch (RuntimeException | Error failure) {
            fail(failure);
        } finally {
            pulse.enter(outer);
        }
    }

    private final class Port implements Output {
        private final int input;

        Port(int input) {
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
                    weigh.accept(Step.this);
                }
            });
        }

        @Override
        public void lose(Losses losses) {
            guarded(() -> operator.lose(input, losses, Step.this));
        }
    }
}
