package weir.windows.timed;

import java.util.function.LongUnaryOperator;
import weir.api.time.Span;

/** An endless row of instants that never fall, numbered by whole numbers. */
interface WindowEdges {
    long at(long index);

    /** The index of the first edge that is later than the time. */
    long firstAfter(long time);

    /** The stretch between the two edges around the time. */
    default Span around(long time) {
        long next = firstAfter(time);
        return new Span(at(next - 1), at(next));
    }

    /** Edges at equal distances. */
    record EvenEdges(long origin, long step) implements WindowEdges {
        @Override
        public long at(long index) {
            return origin + index * step;
        }

        @Override
        public long firstAfter(long time) {
            return Math.floorDiv(time - origin, step) + 1;
        }
    }

    /**
     * Edges that a calendar places.
     *
     * @param meanStep their distance on average, from which a search starts
     */
    record CalendarEdges(LongUnaryOperator edge, double meanStep) implements WindowEdges {
        @Override
        public long at(long index) {
            return edge.applyAsLong(index);
        }

        @Override
        public long firstAfter(long time) {
            long index = (long) ((time - (double) at(0)) / meanStep);
            // The clock may have drifted by hours since the first edge, which is very many short steps.
            index += (long) ((double) (time - at(index)) / meanStep);
            while (at(index) > time) {
                index--;
            }
            while (at(index) <= time) {
                index++;
            }
            return index;
        }
    }
}
