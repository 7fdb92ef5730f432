package weir.benchmark.breadth;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** How many rows a query must give, by plain loops over the readings in the order of time. Lengths are in milliseconds. */
final class ExpectedRowCounts {
    /** What the readings are grouped by. */
    enum GroupingKey {
        DEVICE,
        SITE,
        NOTHING
    }

    /** The values that a group of a continuous window holds. */
    private static final class HeldLevels {
        final TreeMap<Integer, Integer> counts = new TreeMap<>();
        int rows;
        int values;
        long total;
        double shown = Double.NEGATIVE_INFINITY;

        void add(int level, int weight, boolean maximum) {
            rows += weight;
            if (level != GeneratedDeviceReadings.NO_LEVEL) {
                values += weight;
                total += (long) weight * level;
                if (maximum) {
                    counts.merge(level, weight, (before, more) -> before + more == 0 ? null : before + more);
                }
            }
        }

        /** Whether the group has a row that it did not have before. */
        boolean show(boolean maximum) {
            double before = shown;
            if (rows == 0) {
                shown = Double.NEGATIVE_INFINITY;
            } else if (values == 0) {
                shown = GeneratedDeviceReadings.NO_LEVEL;
            } else {
                shown = maximum ? counts.lastKey() : (double) total / values;
            }
            return rows > 0 && shown != before;
        }
    }

    private final BenchmarkInputShape shape;
    private final int[] times;
    private final int[] devices;
    private final int[] levels;
    private int size;

    ExpectedRowCounts(GeneratedDeviceReadings readings) {
        shape = readings.shape();
        times = new int[readings.size()];
        devices = new int[readings.size()];
        levels = new int[readings.size()];
        readings.inTimeOrder((time, device, level) -> {
            times[size] = time;
            devices[size] = device;
            levels[size++] = level;
        });
    }

    long all() {
        return size;
    }

    long withLevel(IntPredicate wanted) {
        return Arrays.stream(levels).filter(wanted).count();
    }

    /** The groups of all the windows that step by time. */
    long groups(int range, int slide, GroupingKey key) {
        var lastStart = filled(Integer.MIN_VALUE);
        long groups = 0;
        for (int row = 0; row < size; row++) {
            int start = times[row] / slide;
            int group = keyOf(row, key);
            groups += start - Math.max(lastStart[group], start - range / slide);
            lastStart[group] = start;
        }
        return groups;
    }

    long minutes(GroupingKey key) {
        return groups(60_000, 60_000, key);
    }

    /** The groups, in each minute, that would appear if every key had a row. */
    long minutesWithEmptyGroups() {
        return (times[size - 1] / 60_000 + 1L) * shape.devices;
    }

    /** The devices of each minute, but at most so many. */
    long topDevices(int most) {
        var seen = new HashMap<Integer, HashSet<Integer>>();
        for (int row = 0; row < size; row++) {
            HashSet<Integer> minute = seen.computeIfAbsent(times[row] / 60_000, any -> new HashSet<>());
            if (minute.size() < most) {
                minute.add(devices[row]);
            }
        }
        return seen.values().stream().mapToLong(HashSet::size).sum();
    }

    long sessions(int gap) {
        int[] last = filled(-gap);
        long sessions = 0;
        for (int row = 0; row < size; row++) {
            sessions += times[row] - last[devices[row]] >= gap ? 1 : 0;
            last[devices[row]] = times[row];
        }
        return sessions;
    }

    /** An outage gives a row when it starts, and one when it ends. Before its first reading, a device is out too. */
    long outageRows() {
        int[] vouchedUntil = filled(times[0]);
        long rows = 0;
        for (int row = 0; row < size; row++) {
            rows += times[row] > vouchedUntil[devices[row]] ? 2 : 0;
            vouchedUntil[devices[row]] = times[row] + shape.periodOf(devices[row]);
        }
        return rows
                + Arrays.stream(vouchedUntil)
                        .filter(until -> until <= times[size - 1])
                        .count();
    }

    /** The whole steps of so many rows of each device. */
    long rowSteps(int slide) {
        int[] counts = filled(0);
        Arrays.stream(devices).forEach(device -> counts[device]++);
        return Arrays.stream(counts).mapToLong(count -> count / slide).sum();
    }

    /** The readings that are above their device's previous one by more than so many levels. */
    long rises(int least) {
        int[] previous = filled(GeneratedDeviceReadings.NO_LEVEL);
        long rises = 0;
        for (int row = 0; row < size; row++) {
            int before = previous[devices[row]];
            rises += before != GeneratedDeviceReadings.NO_LEVEL && levels[row] - before > least ? 1 : 0;
            previous[devices[row]] = levels[row];
        }
        return rises;
    }

    /** The readings whose device gives the same value again within so long. */
    long repeats(int longest) {
        var last = new HashMap<Integer, Integer>();
        long repeats = 0;
        for (int row = 0; row < size; row++) {
            Integer before = last.put(deviceAndLevel(row), times[row]);
            repeats +=
                    before != null && times[row] - before <= longest && levels[row] != GeneratedDeviceReadings.NO_LEVEL
                            ? 1
                            : 0;
        }
        return repeats;
    }

    /** The pairs of one device's readings with the same value, at most so long apart, or in one tumbling window of that length. */
    long pairs(int longest, boolean tumbling) {
        var earlier = new HashMap<Integer, Integer>();
        long pairs = 0;
        for (int row = 0, oldest = 0; row < size; row++) {
            while (times[row] - times[oldest] > longest
                    || (tumbling && times[oldest] / longest < times[row] / longest)) {
                earlier.merge(deviceAndLevel(oldest++), -1, (before, less) -> before == 1 ? null : before - 1);
            }
            int matches = earlier.merge(deviceAndLevel(row), 1, Integer::sum) - 1;
            pairs += levels[row] == GeneratedDeviceReadings.NO_LEVEL ? 0 : matches;
        }
        return pairs;
    }

    /** The new means or maxima of a window that holds rows for so long, and at most so many of each device. */
    long changes(int range, int rowsByDevice, GroupingKey key, boolean maximum) {
        var groups = new HeldLevels[shape.devices];
        Arrays.setAll(groups, group -> new HeldLevels());
        Map<Integer, ArrayDeque<Integer>> held = new HashMap<>();
        var touched = new ArrayDeque<HeldLevels>();
        long changes = 0;
        for (int next = 0, oldest = 0; next < size; ) {
            long instant = Math.min(times[next], (long) times[oldest] + range);
            for (; (long) times[oldest] + range == instant; oldest++) {
                touched.add(groups[keyOf(oldest, key)]);
                touched.getLast().add(levels[oldest], -1, maximum);
            }
            for (; next < size && times[next] == instant; next++) {
                touched.add(groups[keyOf(next, key)]);
                touched.getLast().add(levels[next], 1, maximum);
                if (rowsByDevice < Integer.MAX_VALUE) {
                    ArrayDeque<Integer> own = held.computeIfAbsent(devices[next], device -> new ArrayDeque<>());
                    own.addLast(levels[next]);
                    if (own.size() > rowsByDevice) {
                        touched.getLast().add(own.removeFirst(), -1, maximum);
                    }
                }
            }
            while (!touched.isEmpty()) {
                changes += touched.removeFirst().show(maximum) ? 1 : 0;
            }
        }
        return changes;
    }

    private int deviceAndLevel(int row) {
        return devices[row] * (GeneratedDeviceReadings.LEVELS + 1) + levels[row];
    }

    private int keyOf(int row, GroupingKey key) {
        return switch (key) {
            case DEVICE -> devices[row];
            case SITE -> devices[row] % BenchmarkInputShape.SITES;
            case NOTHING -> 0;
        };
    }

    private int[] filled(int value) {
        var byDevice = new int[shape.devices];
        Arrays.fill(byDevice, value);
        return byDevice;
    }
}
