package weir.api.time;

/** The two ends of time, and arithmetic that stops at them. */
public final class EventTime {
    /** The watermark before any row, and the event time of a table's rows. */
    public static final long BEGINNING = Long.MIN_VALUE;

    /** The watermark once the input has ended. */
    public static final long END = Long.MAX_VALUE;

    /** No row of a stream is further from zero than this, which leaves room to add a window's length. */
    public static final long LIMIT = Long.MAX_VALUE / 4;

    private EventTime() {}

    /** The sum, or the end of time that it would pass. The ends themselves do not move. */
    public static long plus(long time, long length) {
        if (time == BEGINNING || time == END) {
            return time;
        }
        long sum = time + length;
        boolean overflowed = ((time ^ sum) & (length ^ sum)) < 0;
        return !overflowed ? sum : length > 0 ? END : BEGINNING;
    }

    /** In times that never fall, the first index from {@code from} on whose time is at least the given one; else their length. */
    public static int firstAtOrAfter(long[] times, int from, long time) {
        int low = from;
        int high = times.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (times[middle] < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
