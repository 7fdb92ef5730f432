package weir.benchmark.workload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The generated input, whose time starts at 0. Each vehicle reports once a second, at a millisecond of its own, and now
 * and then misses a report or repeats its speed. Only the first {@link #size} values of each array count.
 *
 * <p>For a continuous query, fewer vehicles neither miss nor repeat a report, and those of one millisecond are on different
 * lines. An engine that gives results after each event then gives the same ones as one that does so after each instant.
 */
public final class GeneratedVehicleEvents {
    public static final long SECOND = 1_000;
    public static final long MINUTE = 60 * SECOND;
    public static final int VEHICLES = 10_000;
    public static final int EACH_MINUTE = 60 * VEHICLES;

    static final int LINES = 100;
    static final double TOP_SPEED = 60;

    private static final int CONTINUOUS_VEHICLES = 2_000;
    private static final int DEPOTS = 20;
    private static final int CARDS = 1_000_000;
    private static final int MANY_KEYS = 1_000_000;
    private static final int MISSES_ONE_IN = 100_000;
    private static final int REPEATS_ONE_IN = 100;
    private static final int DELAYS_ONE_IN = 20;

    /** A row of the fleet's table. */
    public record Vehicle(String name, String line, String depot) {}

    /** Makes something of the events {@code [from, to)}. */
    @FunctionalInterface
    public interface EventRangeFunction<T> {
        T of(int from, int to);
    }

    public final List<Vehicle> fleet;
    public final long end;
    public final int size;
    public final long[] times;
    public final String[] vehicles;
    public final String[] lines;
    public final double[] speeds;
    public final long[] cards;

    /** As many events as the whole fleet sends in so many minutes. A continuous query's smaller fleet takes longer. */
    public static GeneratedVehicleEvents ofMinutes(Workload workload, int minutes) {
        return new GeneratedVehicleEvents(
                workload,
                Math.multiplyExact(minutes, EACH_MINUTE),
                workload.isContinuous() ? Long.MAX_VALUE : minutes * MINUTE);
    }

    public static GeneratedVehicleEvents ofRows(Workload workload, int rows) {
        return new GeneratedVehicleEvents(workload, rows, Long.MAX_VALUE);
    }

    private GeneratedVehicleEvents(Workload workload, int most, long until) {
        var random = new SplittableRandom(1);
        boolean flawless = workload.isContinuous();
        fleet = fleet(flawless ? CONTINUOUS_VEHICLES : VEHICLES);
        if (!flawless) {
            Collections.shuffle(fleet, new Random(1));
        }
        times = new long[most];
        vehicles = new String[most];
        lines = new String[most];
        speeds = new double[most];
        cards = new long[most];
        var latestSpeeds = new double[fleet.size()];
        int event = 0;
        for (int report = 0; event < most && report * SECOND / fleet.size() < until; report++) {
            int turn = report % fleet.size();
            if (flawless || random.nextInt(REPEATS_ONE_IN) != 0) {
                latestSpeeds[turn] = random.nextDouble() * TOP_SPEED;
            }
            if (flawless || random.nextInt(MISSES_ONE_IN) != 0) {
                times[event] = report * SECOND / fleet.size();
                vehicles[event] = fleet.get(turn).name();
                lines[event] = fleet.get(turn).line();
                speeds[event] = latestSpeeds[turn];
                cards[event] = random.nextInt(CARDS);
                event++;
            }
        }
        size = event;
        end = endAfter(times[size - 1], MINUTE);
        if (workload == Workload.KEYS) {
            drawVehiclesFromMany(random);
        } else if (workload.slack() > 0) {
            backdateSome(workload.slack(), random);
        }
    }

    static String line(int number) {
        return "line-" + number;
    }

    private static List<Vehicle> fleet(int vehicles) {
        List<String> lines =
                IntStream.range(0, LINES).mapToObj(GeneratedVehicleEvents::line).toList();
        List<String> depots =
                IntStream.range(0, DEPOTS).mapToObj(depot -> "depot-" + depot).toList();
        var fleet = new ArrayList<Vehicle>();
        for (int vehicle = 0; vehicle < vehicles; vehicle++) {
            fleet.add(new Vehicle("vehicle-" + vehicle, lines.get(vehicle % LINES), depots.get(vehicle % DEPOTS)));
        }
        return fleet;
    }

    private void drawVehiclesFromMany(SplittableRandom random) {
        var names = new String[MANY_KEYS];
        Arrays.setAll(names, vehicle -> "vehicle-" + vehicle);
        Arrays.setAll(vehicles, event -> names[random.nextInt(MANY_KEYS)]);
    }

    /** The first event of each millisecond keeps its time, so that the latest time seen moves as it did. */
    private void backdateSome(long slack, SplittableRandom random) {
        int eachMillisecond = (int) (VEHICLES / SECOND);
        for (int event = size - 1; event > 0; event--) {
            if (times[event] == times[event - 1]
                    && random.nextInt(DELAYS_ONE_IN * (eachMillisecond - 1)) < eachMillisecond) {
                times[event] = Math.max(0, times[event] - 1 - random.nextLong(slack));
            }
        }
    }

    /** The first end of a window after a time. */
    public static long endAfter(long time, long slide) {
        return (time / slide + 1) * slide;
    }

    /** The events in pieces, one for each so many milliseconds by which the latest time seen moves. */
    public <T> List<T> cut(long length, EventRangeFunction<T> rangeFunction) {
        var pieces = new ArrayList<T>();
        int from = 0;
        long next = length;
        for (int to = 1; to <= size; to++) {
            if (to == size || times[to] >= next) {
                pieces.add(rangeFunction.of(from, to));
                from = to;
                next += length;
            }
        }
        return pieces;
    }
}
