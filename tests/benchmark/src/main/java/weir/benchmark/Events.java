package weir.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The generated input, in order of time, which starts at 0. Each vehicle reports once a second, at a millisecond of its
 * own, and now and then misses a report or repeats its speed.
 */
final class Events {
    static final int VEHICLES = 10_000;
    static final long SECOND = 1_000;
    static final long PANE = 10 * SECOND;
    static final long MINUTE = 60 * SECOND;

    private static final int LINES = 100;
    private static final int DEPOTS = 20;
    private static final int CARDS = 1_000_000;
    private static final int MISSES_ONE_IN = 100_000;
    private static final int REPEATS_ONE_IN = 100;
    private static final double TOP_SPEED = 60;

    /** A row of the fleet's table. */
    record Vehicle(String name, String line, String depot) {}

    /** Makes something of the events {@code [from, to)}. */
    @FunctionalInterface
    interface Cut<T> {
        T of(int from, int to);
    }

    final List<Vehicle> fleet;
    final long end;
    final int size;
    final long[] times;
    final String[] vehicles;
    final String[] lines;
    final double[] speeds;
    final long[] cards;

    Events(int minutes) {
        var random = new Random(1);
        fleet = fleet(random);
        end = minutes * MINUTE;
        int reports = Math.toIntExact(end / SECOND * VEHICLES);
        times = new long[reports];
        vehicles = new String[reports];
        lines = new String[reports];
        speeds = new double[reports];
        cards = new long[reports];
        var latestSpeeds = new double[VEHICLES];
        int event = 0;
        for (int report = 0; report < reports; report++) {
            int turn = report % VEHICLES;
            if (random.nextInt(REPEATS_ONE_IN) != 0) {
                latestSpeeds[turn] = random.nextDouble() * TOP_SPEED;
            }
            if (random.nextInt(MISSES_ONE_IN) != 0) {
                times[event] = report * SECOND / VEHICLES;
                vehicles[event] = fleet.get(turn).name();
                lines[event] = fleet.get(turn).line();
                speeds[event] = latestSpeeds[turn];
                cards[event] = random.nextInt(CARDS);
                event++;
            }
        }
        size = event;
    }

    private static List<Vehicle> fleet(Random random) {
        List<String> lines =
                IntStream.range(0, LINES).mapToObj(line -> "line-" + line).toList();
        List<String> depots =
                IntStream.range(0, DEPOTS).mapToObj(depot -> "depot-" + depot).toList();
        var fleet = new ArrayList<Vehicle>();
        for (int vehicle = 0; vehicle < VEHICLES; vehicle++) {
            fleet.add(new Vehicle("vehicle-" + vehicle, lines.get(vehicle % LINES), depots.get(vehicle % DEPOTS)));
        }
        Collections.shuffle(fleet, random);
        return fleet;
    }

    /** The first end of a window after a time. */
    static long endAfter(long time, long slide) {
        return (time / slide + 1) * slide;
    }

    /** The events in pieces, one for each stretch of so many milliseconds. */
    <T> List<T> cut(long length, Cut<T> cut) {
        var pieces = new ArrayList<T>();
        int from = 0;
        for (int to = 1; to <= size; to++) {
            if (to == size || times[to] / length != times[from] / length) {
                pieces.add(cut.of(from, to));
                from = to;
            }
        }
        return pieces;
    }
}
