package weir.operators.fold;

import java.util.ArrayDeque;
import java.util.List;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.AggregateFold;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.function.Evaluator;
import weir.api.function.Signature;
import weir.api.operator.OperatorContext;
import weir.api.plan.Assignment;
import weir.api.plan.Expression;
import weir.api.plugin.Description;
import weir.support.rows.RowBuffer;

/** An {@link AggregateFold} as an aggregate function. It works on many groups at once: the first row of each, then the second, and so on. */
public final class CompiledFold implements AggregateFunction {
    private final AggregateFold fold;
    private final List<Evaluator> initialize;
    private final List<Evaluator> iterate;
    private final Evaluator terminate;
    final List<Type> parameterTypes;
    final List<Type> stateTypes;

    private CompiledFold(AggregateFold fold, OperatorContext context) {
        this.fold = fold;
        Schema state = fold.state();
        parameterTypes = fold.parameters().types();
        stateTypes = state.types();
        initialize = context.compile(
                fold.initialize().stream().map(Assignment::expression).toList(), fold.parameters());
        iterate = context.compile(fold.iterate(), fold.parameters().plus(state));
        terminate = context.compile(fold.terminate(), state);
    }

    /** The function behind a call, whether a script or a plug-in defines it. */
    public static AggregateFunction functionOf(AggregateCall call, OperatorContext context) {
        AggregateFold fold = call.fold();
        return fold == null ? context.aggregate(call.function()) : new CompiledFold(fold, context);
    }

    @Override
    public Description describe() {
        return Description.of("fold", "An aggregate that a script defines.");
    }

    @Override
    public List<Signature> signatures() {
        return List.of(Signature.of(fold.terminate().type(), parameterTypes.toArray(Type[]::new)));
    }

    @Override
    public Accumulator accumulator(List<Expression> arguments, Type result) {
        return new FoldAccumulator(this, result, false);
    }

    /** The states after the first rows of some groups. */
    Batch initialize(Batch rows) {
        return rows.with(Evaluator.evaluateAll(initialize, rows));
    }

    /**
     * The states after further rows, in the same order.
     *
     * @param starts for each state, where its rows begin
     * @param counts for each state, how many rows it has. They never rise
     */
    Batch iterate(Batch states, Batch rows, int[] starts, int[] counts) {
        var finished = new ArrayDeque<Batch>();
        Batch current = states;
        for (int round = 0; ; round++) {
            int active = current.size();
            while (active > 0 && counts[active - 1] <= round) {
                active--;
            }
            if (active < current.size()) {
                finished.addFirst(current.slice(active, current.size()));
            }
            if (active == 0) {
                return RowBuffer.concat(stateTypes, finished);
            }
            var next = new int[active];
            for (int state = 0; state < active; state++) {
                next[state] = starts[state] + round;
            }
            Batch variables = rows.take(next).plus(current.slice(0, active).columns());
            current = variables.with(Evaluator.evaluateAll(iterate, variables));
        }
    }

    Column terminate(Batch states) {
        return terminate.evaluate(states);
    }
}
