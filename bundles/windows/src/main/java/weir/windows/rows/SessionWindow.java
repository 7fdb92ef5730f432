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

/** {@code [SESSION 5 MINUTES]}. */
public final class SessionWindow implements RowWindow {
    private static final Parameter GAP =
            Parameter.required("gap", Parameter.Kind.DURATION, "the silence that ends a window");

    @Override
    public Description describe() {
        return Description.of("session", "Rows that are less than a gap apart.", GAP);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        WindowSizeChecks.requireFixed(arguments, GAP);
        return RowWindow.super.bind(arguments, surroundings);
    }

    @Override
    public boolean isStepped(Parameters arguments) {
        return true;
    }

    @Override
    public Reach reach(Parameters arguments) {
        return new Reach.Silence(WindowSizeChecks.duration(arguments, GAP).length());
    }

    @Override
    public Policy policy(Parameters arguments) {
        return new EndingAfter(WindowSizeChecks.duration(arguments, GAP).length());
    }

    private record EndingAfter(long gap) implements Policy {
        @Override
        public void entered(Contents contents) {}

        @Override
        public long expiry(Contents contents) {
            return contents.time(contents.size() - 1) + gap;
        }

        @Override
        public void expired(Contents contents, long time) {
            contents.step(contents.time(0), time);
            contents.evictOldest(contents.size());
        }
    }
}
