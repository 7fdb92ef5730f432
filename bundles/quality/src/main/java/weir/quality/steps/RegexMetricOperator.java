package weir.quality.steps;

import weir.api.data.BooleanColumn;
import weir.api.data.StringColumn;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/** Appends whether a regular expression matches the whole of a text. */
public final class RegexMetricOperator extends PerRowMetricOperator {
    public static final String KIND = "quality_pattern";
    private static final String TEXT = "text";
    private static final String REGEX = "regex";

    public static Parameters parameters(Expression text, String regex) {
        return Parameters.NONE.with(TEXT, text).with(REGEX, regex);
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "Adds whether a text matches a metric's pattern.");
    }

    @Override
    protected Evaluator column(Plan step, OperatorContext context) {
        Evaluator text =
                context.compile(step.parameters().expression(TEXT), step.input().schema());
        var regex = new RegexFullMatcher(step.parameters().text(REGEX));
        return rows -> {
            var texts = (StringColumn) text.evaluate(rows);
            var matches = new boolean[rows.size()];
            for (int row = 0; row < matches.length; row++) {
                matches[row] = regex.matches(texts, row);
            }
            return new BooleanColumn(matches, texts.nulls());
        };
    }

    @Override
    protected String formula(Parameters parameters) {
        return parameters.expression(TEXT) + " matches " + parameters.text(REGEX);
    }
}
