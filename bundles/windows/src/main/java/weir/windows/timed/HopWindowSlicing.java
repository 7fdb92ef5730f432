package weir.windows.timed;

import weir.api.time.Span;
import weir.api.time.TimeAmount;
import weir.api.window.Slicing;

/** Windows that each run from one of the starts to the end with the same index. */
record HopWindowSlicing(WindowEdges starts, WindowEdges ends, long shift) implements Slicing {
    static HopWindowSlicing of(TimeAmount range, TimeAmount slide, CalendarWindowGrid grid) {
        if (range.unit() == TimeAmount.Unit.MONTH && slide.unit() != TimeAmount.Unit.MONTH) {
            // Counted from their starts, the months from 28 to 31 January would all end together.
            return new HopWindowSlicing(
                    grid.edges(slide, new TimeAmount(-range.amount(), range.unit())), grid.edges(slide), grid.shift());
        }
        return new HopWindowSlicing(grid.edges(slide), grid.edges(slide, range), grid.shift());
    }

    @Override
    public Span windowEndingAfter(long time) {
        long index = ends.firstAfter(time);
        return new Span(starts.at(index), ends.at(index));
    }

    @Override
    public Span sliceAt(long time) {
        Span noStart = starts.around(time);
        Span noEnd = ends.around(time);
        return new Span(Math.max(noStart.start(), noEnd.start()), Math.min(noStart.end(), noEnd.end()));
    }
}
