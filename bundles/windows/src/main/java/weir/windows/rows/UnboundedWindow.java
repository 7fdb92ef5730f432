package weir.windows.rows;

import weir.api.operator.Reach;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.time.EventTime;
import weir.api.window.RowWindow;

/** {@code [UNBOUNDED]}. */
public final class UnboundedWindow implements RowWindow {
    @Override
    public Description describe() {
        return Description.of("unbounded", "All rows so far.");
    }

    @Override
    public boolean isStepped(Parameters arguments) {
        return false;
    }

    @Override
    public Reach reach(Parameters arguments) {
        return new Reach.Time(EventTime.END);
    }

    @Override
    public Policy policy(Parameters arguments) {
        return new Policy() {
            @Override
            public void entered(Contents contents) {}

            @Override
            public boolean evicts() {
                return false;
            }
        };
    }
}
