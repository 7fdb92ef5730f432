package weir.windows.rows;

import weir.api.operator.Reach;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.window.RowWindow;

/** {@code [NOW]}. */
public final class NowWindow implements RowWindow {
    @Override
    public Description describe() {
        return Description.of("now", "The rows of this instant.");
    }

    @Override
    public boolean isStepped(Parameters arguments) {
        return false;
    }

    @Override
    public Reach reach(Parameters arguments) {
        return new Reach.Time(1);
    }

    @Override
    public Policy policy(Parameters arguments) {
        return new FixedLifetimeWindowPolicy(1);
    }
}
