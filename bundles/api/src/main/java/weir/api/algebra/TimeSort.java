package weir.api.algebra;

import java.util.List;
import weir.api.data.Schema;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/** The rows by event time, ties in order of arrival, each held until the watermark reaches it. Free where they are in order. */
public record TimeSort(Plan input) {
    public static final String KIND = "reorder";

    public Plan plan() {
        return Plan.carrying(KIND, Parameters.NONE, List.of(input), Schema.EMPTY);
    }
}
