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

/** {@code [ROWS 100]} and {@code [ROWS 100 SLIDE 20]}. */
public final class RowsWindow implements RowWindow {
    private static final String NAME = "rows";
    private static final Parameter COUNT =
            Parameter.required("count", Parameter.Kind.INTEGER, "how many rows it holds");
    private static final Parameter SLIDE = Parameter.optional(
            "slide", Parameter.Kind.INTEGER, "after how many rows it gives a result; without it, it is continuous");

    public static WindowCall stepping(long count, long slide) {
        return new WindowCall(NAME, Parameters.NONE.with(COUNT.name(), count).with(SLIDE.name(), slide));
    }

    @Override
    public Description describe() {
        return Description.of(NAME, "The latest rows.", COUNT, SLIDE).reading(WindowSizeChecks.MAX_OVERLAP);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        WindowSizeChecks.positive(arguments, COUNT);
        if (isStepped(arguments.values())) {
            WindowSizeChecks.requireModestOverlap(arguments, COUNT, SLIDE, surroundings);
        }
        return RowWindow.super.bind(arguments, surroundings);
    }

    @Override
    public boolean isStepped(Parameters arguments) {
        return arguments.has(SLIDE.name());
    }

    @Override
    public Reach reach(Parameters arguments) {
        return isStepped(arguments) ? new Reach.Everything() : new Reach.Rows(arguments.integer(COUNT.name()));
    }

    @Override
    public Policy policy(Parameters arguments) {
        long count = arguments.integer(COUNT.name());
        long slide = isStepped(arguments) ? arguments.integer(SLIDE.name()) : 0;
        return contents -> {
            if (contents.size() > count) {
                contents.evictOldest(1);
            }
            if (slide > 0 && contents.count() % slide == 0) {
                stepOverAll(contents);
            }
        };
    }

    /** Gives the rows as a window that ends just after the last of them. */
    static void stepOverAll(Contents contents) {
        contents.step(contents.time(0), contents.time(contents.size() - 1) + 1);
    }
}
