package weir.quality.kinds;

import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.quality.declaration.MetricDefinitionBuilder;
import weir.quality.metric.Metric;
import weir.quality.metric.MetricKind;
import weir.quality.rules.RulesMetricOperator;

/** The least value that Jena rules give a row. */
final class RulesMetricKind implements MetricKind {
    private static final Parameter RULES = Parameter.optional("rules", Parameter.Kind.TEXT, "Jena forward rules");
    private static final Parameter FILE =
            Parameter.optional("rulesFile", Parameter.Kind.TEXT, "a file of such rules, in the ontology's folder tree");
    private static final Parameter DEFAULT =
            Parameter.optional("default", Parameter.Kind.NUMBER, "the value of a row that no rule gives one");

    @Override
    public Description describe() {
        return Description.of("Rules", "The least value that Jena rules give a row.", RULES, FILE, DEFAULT);
    }

    @Override
    public Expression define(Metric metric) {
        if (!metric.has(RULES) && !metric.has(FILE)) {
            throw metric.wrong(RULES, "dq:Rules needs dq:rules or dq:rulesFile");
        }
        // Rules see the ontology's own triples, which the extension point does not show.
        Parameters rules = ((MetricDefinitionBuilder) metric)
                .rules(RULES, FILE)
                .with(RulesMetricOperator.DEFAULT, metric.has(DEFAULT) ? metric.number(DEFAULT) : null);
        metric.stateReason(metric.step(RulesMetricOperator.KIND, rules, Type.STRING));
        return metric.step(RulesMetricOperator.KIND, rules, Type.DOUBLE);
    }
}
