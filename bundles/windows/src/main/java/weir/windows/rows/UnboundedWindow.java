package weir.windows.rows;

import weir.api.plan.Parameters;
import weir.api.plugin.Description;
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
