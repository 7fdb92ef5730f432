package weir.generator;

import java.util.Comparator;

/**
 * What one device sends at one beat.
 *
 * @param beat from 0
 * @param elapsed milliseconds from the start to the beat
 * @param arrival milliseconds from the start to when it comes
 * @param faulty whether one of its readings is to be wrong
 */
record Report(int device, long beat, long elapsed, long arrival, boolean faulty) implements Comparable<Report> {
    /** Comes before every other. */
    static final Report NONE = new Report(0, 0, 0, -1, false);

    private static final Comparator<Report> ORDER = Comparator.comparingLong(Report::arrival)
            .thenComparingLong(Report::beat)
            .thenComparingInt(Report::device);

    /** The order of arrival. */
    @Override
    public int compareTo(Report other) {
        return ORDER.compare(this, other);
    }
}
