package weir.engine.planner.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.algebra.AggregateFold;
import weir.api.data.Type;
import weir.api.function.Accumulator;
import weir.api.function.AggregateFunction;
import weir.api.function.Signature;
import weir.api.plan.Expression;
import weir.api.plugin.Description;

/** What CREATE AGGREGATE defines, as the binder matches a call to it. A plan holds the definition itself, and so outlives it. */
public record ScriptAggregate(String name, AggregateFold fold) implements AggregateFunction {
    /** Null if the function is a plug-in's. */
    public static @Nullable AggregateFold foldOf(AggregateFunction function) {
        return function instanceof ScriptAggregate defined ? defined.fold : null;
    }

    @Override
    public Description describe() {
        return Description.of(name, "An aggregate that a script defines.");
    }

    @Override
    public List<Signature> signatures() {
        return List.of(
                Signature.of(fold.terminate().type(), fold.parameters().types().toArray(Type[]::new)));
    }

    @Override
    public Accumulator accumulator(List<Expression> arguments, Type result) {
        throw new IllegalStateException("the operator that runs " + name + " compiles its definition");
    }
}
