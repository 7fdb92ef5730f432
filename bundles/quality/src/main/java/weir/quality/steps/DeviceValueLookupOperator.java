package weir.quality.steps;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.api.operator.OperatorContext;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.support.keys.KeyIndex;

/** Appends the number that belongs to each row's device, or NULL. */
public final class DeviceValueLookupOperator extends PerRowMetricOperator {
    public static final String KIND = "quality_device";
    private static final String DEVICE = "device";
    private static final String IDS = "ids";
    private static final String NUMBERS = "numbers";

    /** @param numbers by the device column's boxed values */
    public static Parameters parameters(Expression device, Map<Object, Double> numbers) {
        return Parameters.NONE
                .with(DEVICE, device)
                .with(IDS, List.copyOf(numbers.keySet()))
                .with(NUMBERS, List.copyOf(numbers.values()));
    }

    @Override
    public Description describe() {
        return Description.of(KIND, "Adds what the description of each row's sensor states.");
    }

    @Override
    protected Evaluator column(Plan step, OperatorContext context) {
        Expression column = step.parameters().expression(DEVICE);
        Evaluator device = context.compile(column, step.input().schema());
        Column ids = Column.of(column.type(), step.parameters().list(IDS, Object.class));
        var index = new KeyIndex(List.of(column.type()));
        index.add(List.of(ids), ids.size());
        var stated = new ArrayList<@Nullable Double>(step.parameters().list(NUMBERS, Double.class));
        stated.add(null);
        Column numbers = Column.of(Type.DOUBLE, stated);
        return rows -> {
            int[] found = index.find(List.of(device.evaluate(rows)), rows.size());
            Arrays.setAll(found, row -> found[row] == KeyIndex.ABSENT ? ids.size() : found[row]);
            return numbers.take(found);
        };
    }

    @Override
    protected String formula(Parameters parameters) {
        return "by " + parameters.expression(DEVICE) + ", from "
                + parameters.list(IDS, Object.class).size() + " sensors";
    }
}
