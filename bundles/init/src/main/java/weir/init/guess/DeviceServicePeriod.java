package weir.init.guess;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import weir.init.sample.SampleColumn;

/**
 * A device's time under one parent.
 *
 * @param row one of its rows in that time
 * @param since null for no bound, as is until
 */
public record DeviceServicePeriod(
        int device, int row, @Nullable Long since, @Nullable Long until) {
    /** A device counts as there from the start if it begins within this share of the sample's time. */
    private static final double EDGE = 0.1;

    private static final int FEWEST_NEWCOMERS = 3;
    private static final int FEWEST_DEPARTURES = 20;

    /** Unless most devices come and go, or dozens leave one by one, one that falls silent has an outage, and is not retired. */
    static boolean comeAndGo(SampleRowsByDevice rowsByDevice) {
        long late = rowsByDevice.each().stream()
                .filter(track -> beginsLate(rowsByDevice, track))
                .count();
        long[] ends = rowsByDevice.each().stream()
                .mapToLong(rowsByDevice::last)
                .filter(last -> (double) (rowsByDevice.last() - last) > edge(rowsByDevice))
                .toArray();
        boolean worksInShifts = late >= Math.max(FEWEST_NEWCOMERS, rowsByDevice.size() / 10)
                || LongStream.of(ends).distinct().count() >= FEWEST_DEPARTURES;
        return worksInShifts && (late + ends.length) * 2 > rowsByDevice.size();
    }

    static List<DeviceServicePeriod> of(SampleRowsByDevice rowsByDevice, List<SampleColumn> above, boolean retires) {

        var all = new ArrayList<DeviceServicePeriod>();

        for (int device = 0; device < rowsByDevice.size(); device++) {
            int[] track = rowsByDevice.each().get(device);
            int from = track[0];
            Long since = (retires ? rowsByDevice.first(track) > rowsByDevice.first() : beginsLate(rowsByDevice, track))
                    ? rowsByDevice.first(track)
                    : null;
            for (int row : track) {
                int earlier = from;
                if (rowsByDevice.time(row) > rowsByDevice.time(from)
                        && above.stream().anyMatch(level -> level.id(row) != level.id(earlier))) {
                    all.add(new DeviceServicePeriod(device, from, since, rowsByDevice.time(row)));
                    from = row;
                    since = rowsByDevice.time(row);
                }
            }
            all.add(new DeviceServicePeriod(
                    device,
                    from,
                    since,
                    retires && rowsByDevice.last(track) < rowsByDevice.last() ? rowsByDevice.last(track) + 1 : null));
        }
        return all;
    }

    private static boolean beginsLate(SampleRowsByDevice rowsByDevice, int[] track) {
        return (double) (rowsByDevice.first(track) - rowsByDevice.first()) > edge(rowsByDevice);
    }

    private static double edge(SampleRowsByDevice rowsByDevice) {
        return EDGE * (double) (rowsByDevice.last() - rowsByDevice.first());
    }
}
