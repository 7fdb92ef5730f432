package weir.engine.runtime.graph;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.Scan;
import weir.api.data.Batch;
import weir.api.function.Evaluator;
import weir.api.operator.MomentHandling;
import weir.api.operator.Moments;
import weir.api.operator.Operator;
import weir.api.operator.OperatorKind;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.runtime.context.FailureMessages;
import weir.engine.runtime.context.PluginDependencyTracker;
import weir.engine.runtime.context.RequiredPlugins;
import weir.engine.runtime.context.RuntimeOperatorContext;
import weir.engine.runtime.load.SheddingStepLoadContext;
import weir.engine.runtime.state.KeyedStateSnapshot;
import weir.engine.runtime.state.StateBackend;

/** The operator of one node, or its state while a plug-in that it needs is missing. It makes the operator anew as plug-ins come and go. */
final class ReloadableOperatorHolder {
    private static final Operator.Stateless ABSENT = (input, rows, out) -> {};

    private final GraphNode node;
    private final PluginDependencyTracker binding;
    private final FailingRowDiverter failing;
    private final @Nullable SheddingStepLoadContext sheddingMonitor;
    private final Moments moments;
    private Operator operator = ABSENT;
    private MomentHandling momentHandling = MomentHandling.UNKNOWN;

    /** It stays while the state waits for a plug-in, and keeps the files that this refers to. */
    private StateBackend backend = StateBackend.inHeap();

    /** For each input, what a row must have a value for before the operator gets it. */
    private List<List<Evaluator>> computed = List.of();

    /** The state, while there is no operator to hold it. */
    private @Nullable SavedOperatorState saved;

    ReloadableOperatorHolder(
            GraphNode node,
            FailingRowDiverter failing,
            Moments moments,
            @Nullable SheddingStepLoadContext sheddingMonitor) {
        this.node = node;
        this.failing = failing;
        this.moments = moments;
        this.sheddingMonitor = sheddingMonitor;
        binding = new PluginDependencyTracker(node.environment(), RequiredPlugins.ofStep(node.plan()), node.plan());
    }

    PluginDependencyTracker binding() {
        return binding;
    }

    boolean isPresent() {
        return !operator.equals(ABSENT);
    }

    /** While none is present, one that does nothing. */
    Operator operator() {
        return operator;
    }

    MomentHandling momentHandling() {
        return momentHandling;
    }

    /** Gives the operator all of the rows that it has an answer for. */
    void accept(int input, Batch rows) {
        failing.feed(operator, input, computed.isEmpty() ? List.of() : computed.get(input), rows);
    }

    /** Makes the operator of the plug-ins that are now on offer. State is never dropped: if none takes it, it waits. */
    void recreate() {
        boolean mayKeep = isPresent() && !binding.holdsDeparted();
        SavedOperatorState state = save();
        try {
            install(state);
        } catch (RuntimeException | LinkageError refusal) {
            if (state == null) {
                throw refusal;
            }
            String why = node.title() + " cannot hand its state to the plug-ins that are now on offer: "
                    + FailureMessages.explain(refusal, "restoring it").getMessage();
            if (mayKeep) {
                node.environment()
                        .warnings()
                        .warn(
                                "plug-ins that could not take over",
                                node.queryNames() + " goes on as before, since " + why);
            } else {
                keepOnly(state);
                binding.release(why + "; put the earlier one back, or drop the query");
            }
        }
    }

    /** Makes an operator with some state, or with none. If it throws, nothing has changed. */
    void install(@Nullable SavedOperatorState state) {
        var keyed = new StateBackend(this::limits);
        try {
            Optional<Operator> made = binding.make(environment -> {
                OperatorKind kind = environment
                        .plugins()
                        .required(ExtensionPoint.OPERATOR, node.plan().kind());
                var context =
                        new RuntimeOperatorContext(environment, sheddingMonitor, failing::ofResults, keyed, moments);
                keyed.restore(state == null ? KeyedStateSnapshot.NONE : state.keyed());
                Operator fresh = kind.create(node.plan(), context);
                if (state != null) {
                    state.restoreInto(fresh);
                }
                computed = IntStream.range(0, node.plan().inputs().size())
                        .mapToObj(input -> failing.checksFor(kind, input, context))
                        .toList();
                momentHandling = kind.momentHandling(node.plan());
                return fresh;
            });
            if (made.isPresent()) {
                operator = made.get();
                saved = null;
                backend.close();
                backend = keyed;
            } else {
                keepOnly(state);
            }
        } catch (IOException impossibleInMemory) {
            throw new UncheckedIOException(impossibleInMemory);
        } finally {
            if (!backend.equals(keyed)) {
                keyed.close();
            }
        }
    }

    private StateBackend.Limits limits() {
        boolean live = Scan.under(node.plan()).stream().anyMatch(scan -> !scan.finite());
        return new StateBackend.Limits(
                node.environment().stateFiles().orElse(null),
                EngineSettings.maxState(node.environment().settings(), live));
    }

    boolean canSpill() {
        return isPresent() && backend.canSpill();
    }

    void spill() {
        backend.spill(operator);
    }

    /** Null if there has been no operator yet, or it has been released. */
    @Nullable
    SavedOperatorState save() {
        return isPresent() ? SavedOperatorState.of(operator, backend) : saved;
    }

    /** Lets go of the operator, and keeps a state for the next one. */
    void keepOnly(@Nullable SavedOperatorState state) {
        operator = ABSENT;
        computed = List.of();
        saved = state;
    }

    long footprint() {
        return saved != null ? saved.bytes().array().length : operator.footprint() + backend.footprint();
    }

    void release() {
        keepOnly(null);
        backend.close();
        binding.release("");
    }
}
