package weir.engine.planner.expression;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.WindowCall;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.StringColumn;
import weir.api.function.AggregateFunction;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.window.RowWindow;
import weir.api.window.Slicing;
import weir.api.window.TimeWindow;
import weir.engine.planner.plugins.ExtensionPoint;
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.load.SheddingMonitor;

/** Looks up the behaviour that a plan names, and compiles expressions into loops over columns. */
public final class RuntimeOperatorContext extends QueryEnvironment implements OperatorContext {
    private final @Nullable SheddingMonitor monitor;
    private final Function<Schema, FailingRowSearch.FailedRowConsumer> failures;

    public RuntimeOperatorContext(QueryEnvironment environment) {
        this(environment, null, shown -> (row, failure) -> {
            throw failure;
        });
    }

    /** @param failures takes each row, with these columns, that an operator finds to have no answer */
    public RuntimeOperatorContext(
            QueryEnvironment environment,
            @Nullable SheddingMonitor monitor,
            Function<Schema, FailingRowSearch.FailedRowConsumer> failures) {
        super(environment);
        this.failures = failures;
        this.monitor = monitor;
    }

    /** For the engine's own steps that shed. */
    public SheddingMonitor monitor() {
        return monitor == null ? SheddingMonitor.detached() : monitor;
    }

    @Override
    public Evaluator compile(Expression expression, Schema input) {
        if (expression instanceof Expression.Reference reference) {
            int index = input.indexOf(reference.name());
            return rows -> rows.column(index);
        }
        if (expression instanceof Expression.Literal literal) {
            return new ConstantEvaluator(literal);
        }
        if (expression instanceof Expression.Call call) {
            String function = call.name();
            return plugins()
                    .required(ExtensionPoint.FUNCTION, function)
                    .compile(
                            new Expression.Call(function, call.arguments(), call.type()),
                            compile(call.arguments(), input),
                            TimeZoneOverride.of(call, this));
        }
        throw new IllegalArgumentException("no rewrite has replaced " + expression);
    }

    @Override
    public int[] setAsideFailing(Batch rows, Schema shown, Consumer<Batch> computation) {
        return FailingRowSearch.passing(rows, computation, failures.apply(shown));
    }

    @Override
    public AggregateFunction aggregate(String name) {
        return plugins().required(ExtensionPoint.AGGREGATE, name);
    }

    @Override
    public Slicing slicing(WindowCall window) {
        return ((TimeWindow) plugins().required(ExtensionPoint.WINDOW, window.name()))
                .slicing(FormerWindowEdges.argumentsOf(window, this), TimeZoneOverride.of(window, this));
    }

    @Override
    public RowWindow.Policy policy(WindowCall window) {
        return ((RowWindow) plugins().required(ExtensionPoint.WINDOW, window.name())).policy(window.arguments());
    }

    /** Keeps its column for as long as batches are of one size. */
    private static final class ConstantEvaluator implements Evaluator {
        private final Expression.Literal literal;
        private @Nullable Column column;

        ConstantEvaluator(Expression.Literal literal) {
            this.literal = literal;
        }

        @Override
        public Column evaluate(Batch rows) {
            if (column == null || column.size() != rows.size()) {
                column = literal.value() instanceof String text
                        ? StringColumn.coded(new String[] {text}, new int[rows.size()])
                        : Column.repeat(literal.type(), literal.value(), rows.size());
            }
            return column;
        }
    }
}
