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
record GeneratedDeviceReport(int device, long beat, long elapsed, long arrival, boolean faulty)
        implements Comparable<GeneratedDeviceReport> {
    /** Comes before every other. */
    static final GeneratedDeviceReport NONE = new GeneratedDeviceReport(0, 0, 0, -1, false);

    private static final Comparator<GeneratedDeviceReport> ORDER = Comparator.comparingLong(
                    GeneratedDeviceReport::arrival)
            .thenComparingLong(GeneratedDeviceReport::beat)
            .thenComparingInt(GeneratedDeviceReport::device);

    /** The order of arrival. */
    @Override
    public int compareTo(GeneratedDeviceReport other) {
        return ORDER.compare(this, other);
    }
}
