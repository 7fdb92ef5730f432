package weir.api.algebra;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.data.Schema;
import weir.api.operator.Lineage;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.property.StepPropertyDeclarer;
import weir.api.time.EventTime;

/**
 * All the rows of inputs that each have its columns, by event time, ties in the order of the inputs. Beside a stream, a table's rows take the stream's
 * first time.
 *
 * @param revised whether its inputs are early results of the same windows, whose revisions it passes on as they come
 */
public record Union(List<Plan> inputs, Schema schema, boolean revised) implements Lineage {
    public static final String KIND = "union";

    public Union(List<Plan> inputs, Schema schema) {
        this(inputs, schema, false);
    }

    public static Union of(Plan plan) {
        return new Union(plan.inputs(), plan.schema(), plan.parameters().flag("revised"));
    }

    public Plan plan() {
        return Plan.making(KIND, Parameters.NONE.with("revised", revised ? true : null), inputs, schema);
    }

    @Override
    public void declare(StepPropertyDeclarer properties) {
        if (!revised) {
            properties.sortsByTime().holdsRowsBack();
        }
        for (int input = 0; input < inputs.size(); input++) {
            properties.delay(input, properties.input(input).isTable() ? EventTime.END : 0);
        }
    }

    @Override
    public Optional<Expression> valueOf(Plan step, int from, String column) {
        return Lineage.copy(inputs.get(from), column);
    }

    @Override
    public Stream<String> columnsRead(Plan step, Set<String> wanted) {
        return wanted.stream();
    }
}
