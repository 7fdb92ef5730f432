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

/** {@code [TUMBLE 1 DAY]}. */
public final class TumbleWindow implements TimeWindow {
    private static final Parameter RANGE =
            Parameter.required("range", Parameter.Kind.DURATION, "how long each window is");

    @Override
    public Description describe() {
        return Description.of(
                "tumble",
                "Windows of one length, each starting where the last one ends.",
                RANGE,
                CalendarWindowGrid.OFFSET,
                CalendarWindowGrid.CLOSED);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        long range = WindowSizeChecks.positive(arguments, RANGE);
        return HopWindow.countsRows(arguments, RANGE)
                ? RowsWindow.stepping(range, range)
                : TimeWindow.super.bind(arguments, surroundings);
    }

    @Override
    public Slicing slicing(Parameters arguments, ZoneId zone) {
        TimeAmount range = WindowSizeChecks.duration(arguments, RANGE);
        return CalendarWindowGrid.slicing(arguments, zone, grid -> HopWindowSlicing.of(range, range, grid));
    }
}
