package weir.windows.rows;

import java.util.Objects;
import weir.api.algebra.WindowCall;
import weir.api.bind.Arguments;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;
import weir.api.window.RowWindow;

/** {@code [UNTIL kind = 'end']}. */
public final class UntilConditionWindow implements RowWindow {
    private static final Parameter CONDITION =
            Parameter.required("condition", Parameter.Kind.EXPRESSION, "what the last row of a window meets");

    @Override
    public Description describe() {
        return Description.of("until", "The rows up to and including each one that meets a condition.", CONDITION);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        RowConditionWindowPolicy.requireCondition(arguments, CONDITION);
        return RowWindow.super.bind(arguments, surroundings);
    }

    @Override
    public boolean isStepped(Parameters arguments) {
        return true;
    }

    @Override
    public Policy policy(Parameters arguments) {
        return new RowConditionWindowPolicy(arguments.expression(CONDITION.name()), (contents, met) -> {
            if (Objects.equals(met, true)) {
                RowsWindow.stepOverAll(contents);
                contents.evictOldest(contents.size());
            }
        });
    }
}
