package weir.engine.runtime.context;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowCall;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.AggregateFunction;
import weir.api.function.Evaluator;
import weir.api.operator.LoadSheddingContext;
import weir.api.operator.Moments;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.property.PlanProperties;
import weir.api.property.PlanPropertyLookup;
import weir.api.state.KeyedState;
import weir.api.window.RowWindow;
import weir.api.window.Slicing;
import weir.api.window.WindowLookup;
import weir.engine.planner.expression.ExpressionCompiler;
import weir.engine.planner.expression.FailingRowSearch;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.property.PlanPropertyDeriver;
import weir.engine.runtime.load.SheddingStepLoadContext;
import weir.engine.runtime.state.StateBackend;

/** What a running operator is given. */
public final class RuntimeOperatorContext extends RuntimeEnvironment implements OperatorContext, WindowLookup {
    private final PlanPropertyLookup properties = PlanPropertyDeriver.strict(this::plugins);
    private final ExpressionCompiler compiler;
    private final @Nullable SheddingStepLoadContext monitor;
    private final Function<Schema, FailingRowSearch.FailedRowConsumer> failures;
    private final StateBackend backend;
    private final @Nullable Moments moments;

    public RuntimeOperatorContext(RuntimeEnvironment environment) {
        this(
                environment,
                null,
                shown -> (row, failure) -> {
                    throw failure;
                },
                StateBackend.inHeap(),
                null);
    }

    /** @param failures takes each row, with these columns, that an operator finds to have no answer */
    public RuntimeOperatorContext(
            RuntimeEnvironment environment,
            @Nullable SheddingStepLoadContext monitor,
            Function<Schema, FailingRowSearch.FailedRowConsumer> failures,
            StateBackend backend,
            @Nullable Moments moments) {
        super(environment);
        this.moments = moments;
        this.backend = backend;
        compiler = new ExpressionCompiler(environment);
        this.failures = failures;
        this.monitor = monitor;
    }

    @Override
    public Moments moments() {
        return Objects.requireNonNull(moments, "only a step in a graph has moments");
    }

    @Override
    public LoadSheddingContext load() {
        return monitor == null ? LoadSheddingContext.UNMEASURED : monitor;
    }

    @Override
    public PlanProperties properties(Plan plan) {
        return properties.properties(plan);
    }

    @Override
    public Evaluator compile(Expression expression, Schema input) {
        return compiler.compile(expression, input);
    }

    @Override
    public int[] setAsideFailing(Batch rows, Schema shown, Consumer<Batch> computation) {
        return FailingRowSearch.passing(rows, computation, failures.apply(shown));
    }

    @Override
    public KeyedState keyedState(String name, List<Type> keyTypes) {
        return backend.keyedState(name, keyTypes);
    }

    @Override
    public AggregateFunction aggregate(String name) {
        return plugins().required(ExtensionPoint.AGGREGATE, name);
    }

    @Override
    public Slicing slicing(WindowCall window) {
        return compiler.slicing(window);
    }

    @Override
    public RowWindow rowWindow(WindowCall window) {
        return (RowWindow) plugins().required(ExtensionPoint.WINDOW, window.name());
    }
}
