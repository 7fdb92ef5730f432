package weir.benchmark.workload;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each query's result, by plain loops with a HashMap on the strings. They share nothing with any engine. */
public record ExpectedBenchmarkResults(Workload workload, GeneratedVehicleEvents events) {
    /** The top of Q6's range. */
    public static final double PLAUSIBLE_SPEED = 59;

    private static final class Speeds {
        long count;
        double total;
        double top;

        void add(long more, double theirTotal, double theirTop) {
            count += more;
            total += theirTotal;
            top = Math.max(top, theirTop);
        }
    }

    /** What Q6 knows of a vehicle. A report vouches for the second that it begins. */
    private static final class VehicleState {
        final Speeds speeds = new Speeds();
        double previous = Double.NaN;
        long vouchedUntil;
        long vouched;
        long passed;
    }

    /** Adds an event to a pane's groups. */
    private interface PaneGrouping {
        void add(int event, Map<String, Speeds> pane);
    }

    public ResultDigest digest() {
        var digest = new ResultDigest();
        run(digest);
        return digest;
    }

    public void run(ResultDigest results) {
        switch (workload) {
            case Q1 -> filter(results);
            case Q2, DISORDER, KEYS -> aggregate(results, (event, pane) -> add(event, pane, events.vehicles[event]));
            case Q3, SLIDES, BRIEF -> aggregate(results, (event, pane) -> add(event, pane, events.lines[event]));
            case Q4 -> aggregate(results, byDepot());
            case Q5 -> pair(results);
            case Q6 -> labelAndRate(results);
            case FILTERS -> aggregate(results, byFilter());
            case MEAN, MAXIMUM, LAST_ROWS, LATEST, BAND ->
                new ExpectedContinuousQueryResults(workload, events, results).run();
        }
    }

    private void filter(ResultDigest results) {
        for (int event = 0; event < events.size; event++) {
            if (events.speeds[event] > 30) {
                results.add(
                        events.times[event], events.vehicles[event], Double.doubleToRawLongBits(events.speeds[event]));
            }
        }
    }

    private PaneGrouping byDepot() {
        Map<String, String> depots = events.fleet.stream()
                .collect(Collectors.toMap(GeneratedVehicleEvents.Vehicle::name, GeneratedVehicleEvents.Vehicle::depot));
        return (event, pane) -> add(event, pane, requireNonNull(depots.get(events.vehicles[event])));
    }

    private PaneGrouping byFilter() {
        Map<String, List<VehicleSpeedFilter>> filters =
                VehicleSpeedFilter.all().stream().collect(Collectors.groupingBy(VehicleSpeedFilter::line));
        return (event, pane) -> {
            for (VehicleSpeedFilter filter : requireNonNull(filters.get(events.lines[event]))) {
                if (events.speeds[event] > filter.above()) {
                    add(event, pane, filter.name());
                }
            }
        };
    }

    private void add(int event, Map<String, Speeds> pane, String key) {
        pane.computeIfAbsent(key, absent -> new Speeds()).add(1, events.speeds[event], events.speeds[event]);
    }

    /** Gives the windows that end within the input. */
    private void aggregate(ResultDigest results, PaneGrouping grouping) {
        long slide = workload.slide();
        var panes = new ArrayList<Map<String, Speeds>>();
        while (panes.size() * slide < events.end) {
            panes.add(new HashMap<>());
        }
        int closed = 0;
        for (int event = 0; event < events.size; event++) {
            if (events.times[event] - workload.slack() >= (closed + 1) * slide) {
                close(panes, closed++, results);
            }
            grouping.add(event, panes.get((int) (events.times[event] / slide)));
        }
        while (closed < panes.size()) {
            close(panes, closed++, results);
        }
    }

    private void close(List<Map<String, Speeds>> panes, int last, ResultDigest results) {
        int first = last + 1 - (int) (workload.range() / workload.slide());
        Map<String, Speeds> window =
                first == last ? panes.get(last) : merge(panes.subList(Math.max(0, first), last + 1));
        long end = (last + 1) * workload.slide();
        window.forEach((key, speeds) -> {
            double mean = speeds.total / (double) speeds.count;
            switch (workload.form()) {
                case Q2 -> results.add(end, key, speeds.count, mean);
                case Q3 -> results.add(end, key, speeds.count + Double.doubleToRawLongBits(speeds.top), mean);
                default -> results.add(end, key, speeds.count);
            }
        });
        if (first >= 0) {
            panes.set(first, Map.of());
        }
    }

    private static Map<String, Speeds> merge(List<Map<String, Speeds>> panes) {
        var merged = new HashMap<String, Speeds>();
        for (Map<String, Speeds> pane : panes) {
            pane.forEach((key, speeds) ->
                    merged.computeIfAbsent(key, absent -> new Speeds()).add(speeds.count, speeds.total, speeds.top));
        }
        return merged;
    }

    private void pair(ResultDigest results) {
        for (IntStream minute : events.cut(GeneratedVehicleEvents.MINUTE, IntStream::range)) {
            var timesByCard = new HashMap<Long, List<Long>>();
            minute.forEach(event -> {
                List<Long> times = timesByCard.computeIfAbsent(events.cards[event], card -> new ArrayList<>(1));
                for (long earlier : times) {
                    if (earlier < events.times[event]) {
                        results.add(events.times[event], events.vehicles[event], earlier);
                    }
                }
                times.add(events.times[event]);
            });
        }
    }

    private void labelAndRate(ResultDigest results) {
        var fleet = new HashMap<String, VehicleState>();
        long start = 0;
        for (IntStream minute : events.cut(GeneratedVehicleEvents.MINUTE, IntStream::range)) {
            long end = start + GeneratedVehicleEvents.MINUTE;
            minute.forEach(event ->
                    rate(event, end, fleet.computeIfAbsent(events.vehicles[event], any -> new VehicleState())));
            fleet.forEach((vehicle, vehicleState) -> {
                Speeds speeds = vehicleState.speeds;
                results.add(
                        end,
                        vehicle,
                        vehicleState.vouched == GeneratedVehicleEvents.MINUTE ? speeds.count : -speeds.count,
                        (speeds.total + (double) vehicleState.passed) / (double) speeds.count);
                vehicleState.vouched = Math.max(0, vehicleState.vouchedUntil - end);
                vehicleState.passed = 0;
                speeds.count = 0;
                speeds.total = 0;
            });
            start = end;
        }
    }

    private void rate(int event, long end, VehicleState vehicleState) {
        double speed = events.speeds[event];
        boolean plausible = speed <= PLAUSIBLE_SPEED;
        boolean moving = speed != vehicleState.previous;
        vehicleState.previous = speed;
        vehicleState.speeds.add(1, speed, speed);
        vehicleState.passed += (plausible ? 1 : 0) + (moving ? 2 : 0) + (plausible && moving ? 4 : 0);
        vehicleState.vouchedUntil = events.times[event] + GeneratedVehicleEvents.SECOND;
        vehicleState.vouched += Math.min(vehicleState.vouchedUntil, end) - events.times[event];
    }
}
