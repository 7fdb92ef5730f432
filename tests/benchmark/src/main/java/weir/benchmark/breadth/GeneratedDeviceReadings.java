package weir.benchmark.breadth;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Generated readings, from a fixed seed. One report in 20,000 is lost. Values are quarters, so their sums are exact. */
record GeneratedDeviceReadings(BenchmarkInputShape shape, int size) {
    static final long ORIGIN = Instant.parse("2024-05-01T00:00:00Z").toEpochMilli();

    /** The level of a NULL. Any other value is a quarter of its level. */
    static final int NO_LEVEL = -1;

    static final int LEVELS = 400;

    private static final int LOSES_ONE_IN = 20_000;
    private static final int DELAYS_ONE_IN = 20;
    private static final int DELAY = 2_000;

    /** Takes one reading, whose time counts from {@link #ORIGIN}. */
    @FunctionalInterface
    interface ReadingConsumer {
        void accept(int time, int device, int level);
    }

    void inTimeOrder(ReadingConsumer consumer) {
        var random = new SplittableRandom(1);
        for (int report = 0, sent = 0; sent < size; report++) {
            if (random.nextInt(LOSES_ONE_IN) != 0) {
                boolean isNull = shape == BenchmarkInputShape.NULLS && random.nextInt(10) == 0;
                consumer.accept(
                        shape.timeOf(report), shape.deviceOf(report), isNull ? NO_LEVEL : random.nextInt(LEVELS));
                sent++;
            }
        }
    }

    void inArrivalOrder(ReadingConsumer consumer) {
        var random = new SplittableRandom(2);
        var delayed = new ArrayDeque<int[]>();
        inTimeOrder((time, device, level) -> {
            while (!delayed.isEmpty() && delayed.getFirst()[0] + DELAY <= time) {
                int[] reading = delayed.removeFirst();
                consumer.accept(reading[0], reading[1], reading[2]);
            }
            if (shape == BenchmarkInputShape.DISORDER && random.nextInt(DELAYS_ONE_IN) == 0) {
                delayed.addLast(new int[] {time, device, level});
            } else {
                consumer.accept(time, device, level);
            }
        });
        delayed.forEach(reading -> consumer.accept(reading[0], reading[1], reading[2]));
    }

    /** A reading at this time closes every window that holds another. */
    int closingTime() {
        return size / BenchmarkInputShape.EACH_MILLISECOND + 10 * 60_000;
    }

    String[] deviceNames() {
        return IntStream.range(0, shape.devices)
                .mapToObj(device -> "d" + device)
                .toArray(String[]::new);
    }

    /** By device. */
    String[] siteNames() {
        String[] sites = IntStream.range(0, BenchmarkInputShape.SITES)
                .mapToObj(site -> "s" + site)
                .toArray(String[]::new);
        return IntStream.range(0, shape.devices)
                .mapToObj(device -> sites[device % sites.length])
                .toArray(String[]::new);
    }
}
