package weir.quality.ontology;

import java.util.Map;
import weir.api.bind.Operand;
import weir.api.bind.PlanContext;
import weir.api.data.Schema;
import weir.api.plan.Expression;
import weir.api.plan.Plan;
import weir.api.problem.NameSuggestion;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.quality.plan.MetricSignature;

/**
 * An ontology as it is being applied to one relation.
 *
 * @param headers the metrics that can be built on, the ontology's own and those inherited, by IRI
 * @param announced the relation's plan with the ontology's own metrics named, so that an expression can ask for them
 */
public record OntologyRelationBinding(
        Ontology ontology,
        Operand relation,
        Map<String, MetricSignature> headers,
        Plan announced,
        PlanContext context) {
    /** The relation's column of a name, in any letter case. */
    public Expression.Reference column(String name, Place place) {
        Schema columns = relation.plan().schema();
        return Expression.Reference.to(columns.find(name)
                .or(() -> columns.fields().stream()
                        .filter(field -> field.name().equalsIgnoreCase(name))
                        .findFirst())
                .orElseThrow(() -> new ScriptException(
                        place,
                        relation.name().text() + " has no column '" + name + "'"
                                + NameSuggestion.of(name, columns.names()))));
    }
}
