package weir.windows.rows;

import weir.api.algebra.WindowCall;
import weir.api.bind.Arguments;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;
import weir.api.window.RowWindow;
import weir.windows.size.WindowSizeChecks;

/** {@code [LANDMARK RESET 100 ROWS SLIDE 20 ROWS]}. */
public final class LandmarkRowsWindow implements RowWindow {
    private static final Parameter RESET =
            Parameter.required("reset", Parameter.Kind.INTEGER, "after how many rows it starts afresh");
    private static final Parameter SLIDE =
            Parameter.required("slide", Parameter.Kind.INTEGER, "after how many rows it gives a result");

    @Override
    public Description describe() {
        return Description.of(
                        "landmark_rows",
                        "All rows since the last reset, at every step, both counted in rows.",
                        RESET,
                        SLIDE)
                .reading(WindowSizeChecks.MAX_OVERLAP);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        WindowSizeChecks.requireModestOverlap(arguments, RESET, SLIDE, surroundings);
        return RowWindow.super.bind(arguments, surroundings);
    }

    @Override
    public boolean isStepped(Parameters arguments) {
        return true;
    }

    @Override
    public Policy policy(Parameters arguments) {
        long reset = arguments.integer(RESET.name());
        long slide = arguments.integer(SLIDE.name());
        return contents -> {
            if (contents.size() % slide == 0 || contents.size() == reset) {
                RowsWindow.stepOverAll(contents);
            }
            if (contents.size() == reset) {
                contents.evictOldest(contents.size());
            }
        };
    }
}
