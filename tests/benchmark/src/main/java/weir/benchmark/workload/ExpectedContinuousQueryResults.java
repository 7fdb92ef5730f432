package weir.benchmark.workload;

import java.util.ArrayDeque;
import java.util.HashMap;

/** The results of the continuous queries, by plain loops. A vehicle's event leaves a window only as its next one enters. */
record ExpectedContinuousQueryResults(Workload workload, GeneratedVehicleEvents events, ResultDigest results) {
    private static final class HeldEvents {
        final ArrayDeque<Integer> events = new ArrayDeque<>();
        double total;
        int count;
    }

    void run() {
        switch (workload) {
            case MEAN, LAST_ROWS -> mean();
            case MAXIMUM -> maximum();
            case LATEST -> latest();
            case BAND -> band();
            default -> throw new IllegalArgumentException(workload + " is not continuous");
        }
    }

    private void mean() {
        var vehicles = new HashMap<String, HeldEvents>();
        for (int event = 0; event < events.size; event++) {
            HeldEvents held = vehicles.computeIfAbsent(events.vehicles[event], vehicle -> new HeldEvents());
            held.events.addLast(event);
            held.total += events.speeds[event];
            while (workload == Workload.LAST_ROWS
                    ? held.events.size() > Workload.ROWS_BY_KEY
                    : age(held.events.getFirst(), event) >= workload.range()) {
                held.total -= events.speeds[held.events.removeFirst()];
            }
            results.add(0, events.vehicles[event], 0, held.total / held.events.size());
        }
    }

    private void maximum() {
        var vehicles = new HashMap<String, ArrayDeque<Integer>>();
        for (int event = 0; event < events.size; event++) {
            ArrayDeque<Integer> falling = vehicles.computeIfAbsent(events.vehicles[event], any -> new ArrayDeque<>());
            double before = falling.isEmpty() ? Double.NaN : events.speeds[falling.getFirst()];
            while (!falling.isEmpty() && events.speeds[falling.getLast()] <= events.speeds[event]) {
                falling.removeLast();
            }
            falling.addLast(event);
            while (age(falling.getFirst(), event) >= workload.range()) {
                falling.removeFirst();
            }
            double top = events.speeds[falling.getFirst()];
            if (top != before) {
                results.add(0, events.vehicles[event], Double.doubleToRawLongBits(top));
            }
        }
    }

    private void latest() {
        var speeds = new HashMap<String, Double>();
        var lines = new HashMap<String, HeldEvents>();
        for (int event = 0; event < events.size; event++) {
            HeldEvents line = lines.computeIfAbsent(events.lines[event], any -> new HeldEvents());
            Double before = speeds.put(events.vehicles[event], events.speeds[event]);
            line.count += before == null ? 1 : 0;
            line.total += events.speeds[event] - (before == null ? 0 : before);
            results.add(0, events.lines[event], 0, line.total / line.count);
        }
    }

    private void band() {
        var vehicles = new HashMap<String, ArrayDeque<Integer>>();
        for (int event = 0; event < events.size; event++) {
            ArrayDeque<Integer> fast = vehicles.computeIfAbsent(events.vehicles[event], any -> new ArrayDeque<>());
            while (!fast.isEmpty() && age(fast.getFirst(), event) > workload.range()) {
                fast.removeFirst();
            }
            if (workload.streamOf(events.speeds[event]) == 0) {
                fast.addLast(event);
            } else {
                for (int earlier : fast) {
                    results.add(events.times[event], events.vehicles[event], events.times[earlier]);
                }
            }
        }
    }

    private long age(int earlier, int event) {
        return events.times[event] - events.times[earlier];
    }
}
