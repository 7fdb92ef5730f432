package weir.api.algebra;

import java.util.List;
import weir.api.data.Schema;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;

/**
 * All the rows of inputs that each have its columns, by event time, ties in the order of the inputs. Beside a stream, a
 * table's rows take the stream's first time.
 */
public record Union(List<Plan> inputs, Schema schema) {
    public static final String KIND = "union";

    public Plan plan() {
        return Plan.making(KIND, Parameters.NONE, inputs, schema);
    }
}
