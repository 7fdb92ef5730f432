package weir.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each query's result, by plain loops that share nothing with any engine. */
record Expected(Events events) {
    /** The top of Q6's range. */
    static final double PLAUSIBLE_SPEED = 59;

    private record Group(long end, String key) {}

    Digest of(Workload workload) {
        var digest = new Digest();
        switch (workload) {
            case Q1 ->
                all().filter(event -> events.speeds[event] > 30)
                        .forEach(event -> digest.add(
                                events.times[event],
                                events.vehicles[event],
                                Double.doubleToRawLongBits(events.speeds[event])));
            case Q2 ->
                speeds(Events.MINUTE, event -> events.vehicles[event])
                        .forEach((group, speeds) ->
                                digest.add(group.end, group.key, speeds.getCount(), speeds.getAverage()));
            case Q3 ->
                speeds(Events.PANE, event -> events.lines[event])
                        .forEach((group, speeds) -> digest.add(
                                group.end,
                                group.key,
                                speeds.getCount() + Double.doubleToRawLongBits(speeds.getMax()),
                                speeds.getAverage()));
            case Q4 -> countByDepot(digest);
            case Q5 -> pair(digest);
            case Q6 -> labelAndRate(digest);
        }
        return digest;
    }

    private void countByDepot(Digest digest) {
        Map<String, String> depots =
                events.fleet.stream().collect(Collectors.toMap(Events.Vehicle::name, Events.Vehicle::depot));
        speeds(Events.MINUTE, event -> requireNonNull(depots.get(events.vehicles[event])))
                .forEach((group, speeds) -> digest.add(group.end, group.key, speeds.getCount()));
    }

    private void pair(Digest digest) {
        for (IntStream minute : events.cut(Events.MINUTE, IntStream::range)) {
            var timesByCard = new HashMap<Long, List<Long>>();
            minute.forEach(event -> {
                List<Long> times = timesByCard.computeIfAbsent(events.cards[event], card -> new ArrayList<>());
                times.stream()
                        .filter(earlier -> earlier < events.times[event])
                        .forEach(earlier -> digest.add(events.times[event], events.vehicles[event], earlier));
                times.add(events.times[event]);
            });
        }
    }

    private void labelAndRate(Digest digest) {
        var previous = new HashMap<String, Integer>();
        var passed = new HashMap<Group, Integer>();
        var vouched = new HashMap<Group, Long>();
        all().forEach(event -> {
            String vehicle = events.vehicles[event];
            Integer before = previous.put(vehicle, event);
            boolean plausible = events.speeds[event] <= PLAUSIBLE_SPEED;
            boolean moving = before == null || events.speeds[before] != events.speeds[event];
            long time = events.times[event];
            long end = Events.endAfter(time, Events.MINUTE);
            passed.merge(
                    new Group(end, vehicle),
                    (plausible ? 1 : 0) + (moving ? 1 : 0) + (plausible && moving ? 1 : 0),
                    Integer::sum);
            long inside = Math.min(Events.SECOND, end - time);
            vouched.merge(new Group(end, vehicle), inside, Long::sum);
            vouched.merge(new Group(end + Events.MINUTE, vehicle), Events.SECOND - inside, Long::sum);
        });
        speeds(Events.MINUTE, event -> events.vehicles[event])
                .forEach((group, speeds) -> digest.add(
                        group.end,
                        group.key,
                        vouched.getOrDefault(group, 0L) == Events.MINUTE ? speeds.getCount() : -speeds.getCount(),
                        speeds.getAverage() + passed.getOrDefault(group, 0) / (double) speeds.getCount()));
    }

    /** The speeds of each key in each window of a minute that ends within the input. */
    private Map<Group, DoubleSummaryStatistics> speeds(long slide, IntFunction<String> key) {
        var groups = new HashMap<Group, DoubleSummaryStatistics>();
        all().forEach(event -> {
            long last = Math.min(events.times[event] + Events.MINUTE, events.end);
            for (long end = Events.endAfter(events.times[event], slide); end <= last; end += slide) {
                groups.computeIfAbsent(new Group(end, key.apply(event)), group -> new DoubleSummaryStatistics())
                        .accept(events.speeds[event]);
            }
        });
        return groups;
    }

    private IntStream all() {
        return IntStream.range(0, events.size);
    }
}
