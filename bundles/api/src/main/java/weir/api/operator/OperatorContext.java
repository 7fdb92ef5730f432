package weir.api.operator;

import java.util.List;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Batch;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.function.AggregateFunction;
import weir.api.function.Evaluator;
import weir.api.plan.Expression;
import weir.api.plugin.PluginLookup;
import weir.api.plugin.Surroundings;
import weir.api.problem.RunException;
import weir.api.property.PlanPropertyLookup;
import weir.api.state.KeyedState;

/** What the engine gives an operator. */
@ProviderType
public interface OperatorContext extends Surroundings, PluginLookup, PlanPropertyLookup {
    /** An evaluator of the expression for batches of that schema. */
    Evaluator compile(Expression expression, Schema input);

    default List<Evaluator> compile(List<Expression> expressions, Schema input) {
        return expressions.stream()
                .map(expression -> compile(expression, input))
                .toList();
    }

    /**
     * Finds the rows to blame, after a computation on all of them has thrown a {@link RunException}. A live query sets those aside, and
     * voids the labels that they touch. For any other query the exception is thrown again.
     *
     * @param shown the first columns of the rows, under their names in the step's own schema
     * @param computation changes nothing, and is tried on pieces of the rows
     * @return the numbers of the other rows
     */
    int[] setAsideFailing(Batch rows, Schema shown, Consumer<Batch> computation);

    /** The step's keyed state of this name, whose keys have these columns, at least one. It is as the operator left it when it was saved. */
    KeyedState keyedState(String name, List<Type> keyTypes);

    /** The aggregate of this name, as a {@code weir.api.algebra.AggregateCall} gives it. */
    AggregateFunction aggregate(String name);

    /** For a step that {@linkplain MomentHandling#READ reads them}: while it is advanced, the moments since it last was. */
    Moments moments();

    /** The load on the stream that the step's rows come from. It is measured only for {@code SheddingSteps}. */
    default LoadSheddingContext load() {
        return LoadSheddingContext.UNMEASURED;
    }
}
