package weir.api.algebra;

import java.util.List;
import java.util.Set;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;

/** The rows for which a condition is true. */
public record Filter(Plan input, Expression condition) implements Lineage {
    public static final String KIND = "filter";

    /**
     * The marker that is a filter's whole condition where the user wrote EMIT WHEN COMPLETE. The filter's input is revised
     * from each window's first row on, and a rewrite must replace it with a step that gives each row once.
     */
    public static final String WHEN_COMPLETE = "emit when complete";

    public static Filter of(Plan plan) {
        return new Filter(plan.input(), plan.parameters().expression("condition"));
    }

    public Plan plan() {
        return Plan.carrying(KIND, Parameters.NONE.with("condition", condition), List.of(input), Schema.EMPTY);
    }

    @Override
    public boolean isPerRow() {
        return true;
    }

    @Override
    public boolean dropsRows() {
        return true;
    }

    @Override
    public Set<String> reads() {
        return condition.columns();
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        properties.keepsOrder().ignoresOtherColumns();
    }
}
