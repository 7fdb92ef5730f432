package weir.windows.rows;

import java.util.Objects;
import weir.api.algebra.WindowCall;
import weir.api.bind.Arguments;
import weir.api.operator.Reach;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;
import weir.api.window.RowWindow;

/** {@code [LATEST BY vehicle WHERE speed > 30]}, whose keys are its partitions. */
public final class LatestRowPerKeyWindow implements RowWindow {
    private static final Parameter WHERE =
            Parameter.optional("where", Parameter.Kind.EXPRESSION, "what the latest row must meet to be held");

    @Override
    public Description describe() {
        return Description.of("latest", "Each partition's latest row, while that row meets a condition.", WHERE);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        RowConditionWindowPolicy.requireCondition(arguments, WHERE);
        return RowWindow.super.bind(arguments, surroundings);
    }

    @Override
    public boolean isStepped(Parameters arguments) {
        return false;
    }

    @Override
    public Reach reach(Parameters arguments) {
        return new Reach.Rows(1);
    }

    @Override
    public Policy policy(Parameters arguments) {
        Expression condition = arguments.find(WHERE.name(), Expression.class).orElse(null);
        if (condition == null) {
            return contents -> contents.evictOldest(contents.size() - 1);
        }
        return new RowConditionWindowPolicy(
                condition,
                (contents, met) -> contents.evictOldest(contents.size() - (Objects.equals(met, true) ? 1 : 0)));
    }
}
