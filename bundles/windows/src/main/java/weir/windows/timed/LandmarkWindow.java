package weir.windows.timed;

import java.time.ZoneId;
import java.util.function.LongFunction;
import weir.api.algebra.WindowCall;
import weir.api.bind.Arguments;
import weir.api.plan.Parameters;
import weir.api.plugin.Description;
import weir.api.plugin.Parameter;
import weir.api.plugin.Surroundings;
import weir.api.problem.ScriptException;
import weir.api.time.Span;
import weir.api.time.TimeAmount;
import weir.api.window.Slicing;
import weir.api.window.TimeWindow;
import weir.windows.size.WindowSizeChecks;

/** {@code [LANDMARK RESET 1 DAY SLIDE 1 HOUR]}. */
public final class LandmarkWindow implements TimeWindow {
    private static final Parameter RESET =
            Parameter.required("reset", Parameter.Kind.DURATION, "how often it starts afresh");
    private static final Parameter SLIDE =
            Parameter.required("slide", Parameter.Kind.DURATION, "how often it gives a result");

    @Override
    public Description describe() {
        return Description.of(
                        "landmark",
                        "All rows since the last reset, at every step.",
                        RESET,
                        SLIDE,
                        CalendarWindowGrid.OFFSET,
                        CalendarWindowGrid.CLOSED)
                .reading(WindowSizeChecks.MAX_OVERLAP);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        WindowSizeChecks.requireModestOverlap(arguments, RESET, SLIDE, surroundings);
        if (WindowSizeChecks.positive(arguments, SLIDE) > WindowSizeChecks.positive(arguments, RESET)) {
            throw new ScriptException(
                    arguments.placeOf(SLIDE),
                    "the slide is longer than the time between resets; shorten it, or swap the two");
        }
        return TimeWindow.super.bind(arguments, surroundings);
    }

    @Override
    public Slicing slicing(Parameters arguments, ZoneId zone) {
        TimeAmount reset = WindowSizeChecks.duration(arguments, RESET);
        TimeAmount slide = WindowSizeChecks.duration(arguments, SLIDE);
        return CalendarWindowGrid.slicing(
                arguments,
                zone,
                grid -> new LandmarkSlicing(grid.edges(reset), steps(reset, slide, grid), grid.shift()));
    }

    /** Gives the steps that count from a reset at some instant. */
    private static LongFunction<WindowEdges> steps(TimeAmount reset, TimeAmount slide, CalendarWindowGrid grid) {
        boolean resetsAreSteps = grid.isOnTheClock(slide)
                && (reset.unit().followsCalendar()
                        || (grid.isOnTheClock(reset) && reset.length() % slide.length() == 0));
        if (slide.unit().followsCalendar() || resetsAreSteps) {
            WindowEdges always = grid.edges(slide);
            return start -> always;
        }
        if (grid.isOnTheClock(slide)) {
            var clock = new WindowGridWallClock(grid.zone(), slide.length());
            return start -> clock.edges(clock.timeAt(start - grid.shift()), grid.shift());
        }
        return start -> new WindowEdges.EvenEdges(start, slide.length());
    }

    /** A reset is a step too, so that the rows after the last whole slide are not lost. */
    private record LandmarkSlicing(WindowEdges resets, LongFunction<WindowEdges> stepsFrom, long shift)
            implements Slicing {
        @Override
        public Span windowEndingAfter(long time) {
            return new Span(resets.around(time).start(), sliceAt(time).end());
        }

        @Override
        public Span sliceAt(long time) {
            Span period = resets.around(time);
            Span step = stepsFrom.apply(period.start()).around(time);
            return new Span(Math.max(period.start(), step.start()), Math.min(period.end(), step.end()));
        }
    }
}
