package weir.api.bind;

import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Schema;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.plugin.Options;
import weir.api.plugin.PluginLookup;
import weir.api.plugin.Surroundings;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.property.PlanPropertyLookup;
import weir.api.syntax.Term;

/** The engine's binder, as plug-ins see it. */
@ProviderType
public interface PlanContext extends Surroundings, PluginLookup, PlanPropertyLookup {
    /**
     * Parses and binds a CQL expression over a plan's columns. It may hold markers, but no aggregates.
     *
     * @param start the place of the text's first character
     */
    Expression expression(String text, Place start, Plan input);

    /** Calls a function or an operator (see {@link Term.Call}), widening the arguments as a typed call would. */
    Expression call(String function, Place place, Expression... arguments);

    /**
     * The value of an expression that reads no column.
     *
     * @throws RunException if it has none
     */
    Expression.Literal evaluate(Expression constant);

    /**
     * Notes that the plan is made with a service that the engine does not look up itself, such as a kind of metric. Its query then counts
     * as using that service's bundle.
     */
    void uses(Object service);

    /**
     * The rows of a live stream that no script defines. They must come in the order of their time.
     *
     * @param name one that no user would give a stream
     * @param options name the transport, and are given to it
     */
    Plan liveStream(String name, Schema columns, String timeColumn, Options options);
}
