package weir.quality.rules;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weir.api.data.Batch;
import weir.api.data.DoubleColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Assignment;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.Warnings;
import weir.quality.compiled.MetricRuleSetCompiler;
import weir.quality.ontology.JenaClassLoading;
import weir.quality.ruleset.AllowedRuleBuiltins;
import weir.quality.ruleset.MetricRuleResults;
import weir.quality.ruleset.MetricRuleSet;
import weir.quality.steps.PerRowMetricOperator;

/** Appends the value that rules give each row or, to a STRING column, the reason for it. Reasons come from Jena's engine. */
public final class RulesMetricOperator extends PerRowMetricOperator {
    public static final String KIND = "quality_rules";
    public static final String DEFAULT = "default";
    /** Why the rules are not compiled, if they are not. */
    static final String ON_JENA = "on_jena";

    @Override
    public Description describe() {
        return Description.of(KIND, "Adds the least value that Jena rules give a row.");
    }

    @Override
    protected Evaluator column(Plan step, OperatorContext context) {
        MetricRuleSet rules = JenaClassLoading.call(() -> MetricRuleSet.of(step.parameters()));
        List<Evaluator> inputs = context.compile(
                rules.inputs().stream().map(Assignment::expression).toList(),
                step.input().schema());
        Evaluator ofInputs = JenaClassLoading.call(() -> step.own().types().get(0) == Type.STRING
                ? reasons(rules)
                : values(rules, step.parameters(), context.warnings()));
        return rows -> ofInputs.evaluate(rows.with(Evaluator.evaluateAll(inputs, rows)));
    }

    private static Evaluator reasons(MetricRuleSet rules) {
        var runner = new JenaRuleRunner(rules, true);
        return rows -> StringColumn.plain(IntStream.range(0, rows.size())
                .mapToObj(row -> runner.explain(rows, row))
                .toArray(String[]::new));
    }

    private static Evaluator values(MetricRuleSet rules, Parameters parameters, Warnings warnings) {
        Function<Batch, MetricRuleResults> judge = parameters.has(ON_JENA)
                ? new JenaRuleRunner(rules, false)::judge
                : new MetricRuleSetCompiler(rules, new AllowedRuleBuiltins(rules.name())).compiledRules()::judge;
        double otherwise = parameters.find(DEFAULT, Double.class).orElse(Double.NaN);
        return rows -> {
            MetricRuleResults results = judge.apply(rows);
            double[] values = results.values;

            for (int row = 0; row < values.length; row++) {
                values[row] = Double.isNaN(values[row]) ? otherwise : values[row];
            }
            boolean lacksAny = Double.isNaN(otherwise) || !results.failed.isEmpty();
            var nulls = new boolean[lacksAny ? values.length : 0];
            for (int row = 0; row < nulls.length; row++) {
                nulls[row] = Double.isNaN(values[row]);
            }
            results.failed.stream().forEach(row -> {
                nulls[row] = true;
                warnings.warn(
                        "rows that the rules of " + rules.name() + " could not judge",
                        "a rule of " + rules.name() + " failed on a row (" + results.firstFault()
                                + "), so it is NULL there; test divisors with notEqual first, and keep NaN out");
            });
            return new DoubleColumn(values, lacksAny ? nulls : null);
        };
    }

    @Override
    protected String formula(Parameters parameters) {
        MetricRuleSet rules = MetricRuleSet.of(parameters);
        String names = JenaClassLoading.call(() -> rules.rules(new AllowedRuleBuiltins(rules.name())).stream()
                .map(MetricRuleSet::nameOf)
                .collect(Collectors.joining(", ")));
        return "rules " + names
                + parameters
                        .find(ON_JENA, String.class)
                        .map(why -> ", on Jena's engine, since " + why)
                        .orElse(", compiled");
    }
}
