package weir.windows.rows;

import weir.api.algebra.WindowCall;
import weir.api.bind.Arguments;
import weir.api.operator.Reach;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;
import weir.api.window.RowWindow;
import weir.windows.size.WindowSizeChecks;

/** {@code [RANGE 5 MINUTES]}. */
public final class RangeWindow implements RowWindow {
    private static final Parameter RANGE =
            Parameter.required("range", Parameter.Kind.DURATION, "how long each row stays");

    @Override
    public Description describe() {
        return Description.of("range", "At each instant, the rows of the time just past.", RANGE);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        WindowSizeChecks.requireFixed(arguments, RANGE);
        return RowWindow.super.bind(arguments, surroundings);
    }

    @Override
    public boolean isStepped(Parameters arguments) {
        return false;
    }

    @Override
    public Reach reach(Parameters arguments) {
        return new Reach.Time(WindowSizeChecks.duration(arguments, RANGE).length());
    }

    @Override
    public Policy policy(Parameters arguments) {
        return new FixedLifetimeWindowPolicy(
                WindowSizeChecks.duration(arguments, RANGE).length());
    }
}
