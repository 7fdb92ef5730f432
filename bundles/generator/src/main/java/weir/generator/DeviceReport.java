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
record DeviceReport(int device, long beat, long elapsed, long arrival, boolean faulty)
        implements Comparable<DeviceReport> {
    /** Comes before every other. */
    static final DeviceReport NONE = new DeviceReport(0, 0, 0, -1, false);

    private static final Comparator<DeviceReport> ORDER = Comparator.comparingLong(DeviceReport::arrival)
            .thenComparingLong(DeviceReport::beat)
            .thenComparingInt(DeviceReport::device);

    /** The order of arrival. */
    @Override
    public int compareTo(DeviceReport other) {
        return ORDER.compare(this, other);
    }
}
