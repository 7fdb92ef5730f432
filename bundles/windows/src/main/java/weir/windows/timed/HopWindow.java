package weir.windows.timed;

import java.time.ZoneId;
import weir.api.algebra.WindowCall;
import weir.api.bind.Arguments;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;
import weir.api.time.TimeAmount;
import weir.api.window.Slicing;
import weir.api.window.TimeWindow;
import weir.windows.Sizes;
import weir.windows.rows.RowsWindow;

/** {@code [RANGE 1 MINUTE SLIDE 10 SECONDS]}. */
public final class HopWindow implements TimeWindow {
    private static final Parameter RANGE =
            Parameter.required("range", Parameter.Kind.DURATION, "how long each window is");
    private static final Parameter SLIDE =
            Parameter.required("slide", Parameter.Kind.DURATION, "how far apart their starts are");

    @Override
    public Description describe() {
        return Description.of(
                        "hop",
                        "Windows of one length that start at even steps, and may overlap or leave gaps.",
                        RANGE,
                        SLIDE,
                        Grid.OFFSET,
                        Grid.CLOSED)
                .reading(Sizes.MAX_OVERLAP);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        Sizes.requireModestOverlap(arguments, RANGE, SLIDE, surroundings);
        if (countsRows(arguments, RANGE) && countsRows(arguments, SLIDE)) {
            return RowsWindow.stepping(Sizes.positive(arguments, RANGE), Sizes.positive(arguments, SLIDE));
        }
        if (!Sizes.duration(arguments.values(), SLIDE).unit().followsCalendar()) {
            Sizes.requireFixed(arguments, RANGE);
        }
        return TimeWindow.super.bind(arguments, surroundings);
    }

    @Override
    public Slicing slicing(Parameters arguments, ZoneId zone) {
        return Grid.slicing(
                arguments,
                zone,
                grid -> Hops.of(Sizes.duration(arguments, RANGE), Sizes.duration(arguments, SLIDE), grid));
    }

    /** On a clock's time, a bare number counts rows, unless OFFSET or CLOSED shows that a unit was forgotten. */
    static boolean countsRows(Arguments arguments, Parameter length) {
        return !arguments.logicalTime()
                && Sizes.duration(arguments.values(), length).unit() == TimeAmount.Unit.TICK
                && !arguments.places().containsKey(Grid.OFFSET.name())
                && !arguments.places().containsKey(Grid.CLOSED.name());
    }
}
