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
import weir.windows.rows.RowsWindow;
import weir.windows.size.WindowSizeChecks;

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
                        CalendarWindowGrid.OFFSET,
                        CalendarWindowGrid.CLOSED)
                .reading(WindowSizeChecks.MAX_OVERLAP);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        WindowSizeChecks.requireModestOverlap(arguments, RANGE, SLIDE, surroundings);
        if (countsRows(arguments, RANGE) && countsRows(arguments, SLIDE)) {
            return RowsWindow.stepping(
                    WindowSizeChecks.positive(arguments, RANGE), WindowSizeChecks.positive(arguments, SLIDE));
        }
        if (!WindowSizeChecks.duration(arguments.values(), SLIDE).unit().followsCalendar()) {
            WindowSizeChecks.requireFixed(arguments, RANGE);
        }
        return TimeWindow.super.bind(arguments, surroundings);
    }

    @Override
    public Slicing slicing(Parameters arguments, ZoneId zone) {
        return CalendarWindowGrid.slicing(
                arguments,
                zone,
                grid -> HopWindowSlicing.of(
                        WindowSizeChecks.duration(arguments, RANGE),
                        WindowSizeChecks.duration(arguments, SLIDE),
                        grid));
    }

    /** On a clock's time, a bare number counts rows, unless OFFSET or CLOSED shows that a unit was forgotten. */
    static boolean countsRows(Arguments arguments, Parameter length) {
        return !arguments.logicalTime()
                && WindowSizeChecks.duration(arguments.values(), length).unit() == TimeAmount.Unit.TICK
                && !arguments.places().containsKey(CalendarWindowGrid.OFFSET.name())
                && !arguments.places().containsKey(CalendarWindowGrid.CLOSED.name());
    }
}
