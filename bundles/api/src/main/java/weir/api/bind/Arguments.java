package weir.api.bind;

import java.util.List;
import java.util.Map;
import weir.api.plan.Parameters;
import weir.api.plugin.Parameter;
import weir.api.problem.Place;
import weir.api.syntax.Name;

/**
 * The arguments of a window or an operator, matched to its parameters and bound.
 *
 * @param values by the parameters' names, with the fallbacks filled in; all but the relations
 * @param relations in the order of their parameters. Expressions are over the first, or over a window's input
 * @param places of the arguments that were given
 * @param logicalTime whether the time of the input counts ticks
 */
public record Arguments(
        Name callee, Parameters values, List<Operand> relations, Map<String, Place> places, boolean logicalTime) {
    public Place placeOf(Parameter parameter) {
        return places.getOrDefault(parameter.name(), callee.place());
    }
}
