package weir.init.guess;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import weir.api.data.LongColumn;
import weir.init.sample.SampleColumn;
import weir.support.keys.KeyIndex;
import weir.support.keys.RowSorter;

/** The rows that have a time, device by device, and each device's in order of time. */
public final class SampleRowsByDevice {
    private final long[] times;
    private final List<int[]> rows;
    private final long first;
    private final long last;

    /** @param key with no column, all rows are one device's */
    SampleRowsByDevice(SampleColumn time, List<SampleColumn> key) {
        times = ((LongColumn) time.values()).values();
        var devices = new KeyIndex(key.stream().map(SampleColumn::type).toList());
        int[] ids = devices.add(key.stream().map(SampleColumn::values).toList(), times.length);
        List<IntStream.Builder> gathered =
                Stream.generate(IntStream::builder).limit(devices.size()).toList();
        for (int row : RowSorter.byTime(times)) {
            if (!time.values().isNull(row)
                    && key.stream().noneMatch(column -> column.values().isNull(row))) {
                gathered.get(ids[row]).add(row);
            }
        }
        rows = gathered.stream()
                .map(track -> track.build().toArray())
                .filter(track -> track.length > 0)
                .toList();
        first = rows.stream().mapToLong(this::first).min().orElse(0);
        last = rows.stream().mapToLong(this::last).max().orElse(0);
    }

    /** How many devices there are. */
    public int size() {
        return rows.size();
    }

    List<int[]> each() {
        return rows;
    }

    long time(int row) {
        return times[row];
    }

    long first(int[] track) {
        return times[track[0]];
    }

    long last(int[] track) {
        return times[track[track.length - 1]];
    }

    public long first() {
        return first;
    }

    public long last() {
        return last;
    }

    /** The distances between a device's successive times, shortest first, without those of zero. */
    long[] gaps(int[] track) {
        return IntStream.range(1, track.length)
                .mapToLong(index -> times[track[index]] - times[track[index - 1]])
                .filter(gap -> gap > 0)
                .sorted()
                .toArray();
    }

    /** The share of the rows that have the time of their device's last. */
    public double repeats() {
        long all = rows.stream().mapToLong(track -> track.length).sum();
        return 1
                - (double) rows.stream()
                                .mapToLong(track -> 1 + gaps(track).length)
                                .sum()
                        / (double) Math.max(1, all);
    }

    /** The share of the distances that are within a tenth of their device's median. */
    double regularity() {
        long all = 0;
        long regular = 0;
        for (int[] track : rows) {
            long[] gaps = gaps(track);
            all += gaps.length + 1;
            regular += gaps.length < 2
                    ? 0
                    : LongStream.of(gaps)
                            .filter(gap -> Math.abs(gap - gaps[gaps.length / 2]) * 10 <= gap)
                            .count();
        }
        return (double) regular / (double) Math.max(1, all);
    }
}
