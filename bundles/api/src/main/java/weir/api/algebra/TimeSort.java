package weir.api.algebra;

import java.util.List;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;
import weir.api.property.TimeOrder;

/** The rows by event time, ties in order of arrival, each held until the watermark reaches it. Free where they are in order. */
public record TimeSort(Plan input) implements Lineage {
    public static final String KIND = "reorder";

    public Plan plan() {
        return Plan.carrying(KIND, Parameters.NONE, List.of(input), Schema.EMPTY);
    }

    @Override
    public boolean isPerRow() {
        return true;
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        properties.sortsByTime().ignoresOtherColumns();
        if (properties.input(0).order() == TimeOrder.UNSORTED) {
            properties.holdsRowsBack();
        }
    }
}
