package weir.windows.timed;

import java.time.ZoneId;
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
import weir.windows.Sizes;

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
                        Grid.OFFSET,
                        Grid.CLOSED)
                .reading(Sizes.MAX_OVERLAP);
    }

    @Override
    public WindowCall bind(Arguments arguments, Surroundings surroundings) {
        Sizes.requireModestOverlap(arguments, RESET, SLIDE, surroundings);
        if (Sizes.positive(arguments, SLIDE) > Sizes.positive(arguments, RESET)) {
            throw new ScriptException(
                    arguments.placeOf(SLIDE),
                    "the slide is longer than the time between resets; shorten it, or swap the two");
        }
        return TimeWindow.super.bind(arguments, surroundings);
    }

    @Override
    public Slicing slicing(Parameters arguments, ZoneId zone) {
        Grid grid = Grid.of(arguments, zone);
        return new Landmarks(grid.edges(Sizes.duration(arguments, RESET)), Sizes.duration(arguments, SLIDE), grid);
    }

    /** A reset is a step too, so that the rows after the last whole slide are not lost. */
    private record Landmarks(Edges resets, TimeAmount slide, Grid grid) implements Slicing {
        @Override
        public Span windowEndingAfter(long time) {
            return new Span(resets.around(time).start(), sliceAt(time).end());
        }

        @Override
        public Span sliceAt(long time) {
            Span period = resets.around(time);
            Edges steps =
                    slide.unit().followsCalendar() ? grid.edges(slide) : new Edges.Even(period.start(), slide.length());
            Span step = steps.around(time);
            return new Span(Math.max(period.start(), step.start()), Math.min(period.end(), step.end()));
        }

        @Override
        public long shift() {
            return grid.shift();
        }
    }
}
