package weir.web.watch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import weir.api.time.EventTime;

/** The outages of a stream that have ended, oldest first. No two of one device overlap. */
final class EndedOutages {
    private static final int MOST = 200_000;

    private final Deque<OutageTimeline.OutageChange> changes = new ArrayDeque<>();
    private final Map<Integer, NavigableMap<Long, Long>> byDevice = new HashMap<>();
    private long forgottenBefore = EventTime.BEGINNING;
    private long lastForgotten = -1;

    /** The parts of an outage that are not known yet. Hindsight may tell again of a time that was out anyway. */
    List<OutageTimeline.OutageView> news(OutageTimeline.OutageView outage) {
        NavigableMap<Long, Long> known = byDevice.getOrDefault(outage.device(), Collections.emptyNavigableMap());
        long until = requireNonNull(outage.until());
        long from = outage.since();
        var parts = new ArrayList<OutageTimeline.OutageView>();
        for (var other : known.subMap(Objects.requireNonNullElse(known.floorKey(from), from), until)
                .entrySet()) {
            if (other.getKey() > from) {
                parts.add(new OutageTimeline.OutageView(outage.device(), from, other.getKey(), outage.reason()));
            }
            from = Math.max(from, other.getValue());
        }
        if (from < until) {
            parts.add(new OutageTimeline.OutageView(outage.device(), from, until, outage.reason()));
        }
        return parts;
    }

    void add(OutageTimeline.OutageChange change) {
        OutageTimeline.OutageView outage = change.outage();
        changes.add(change);
        if (requireNonNull(outage.until()) > outage.since()) {
            byDevice.computeIfAbsent(outage.device(), first -> new TreeMap<>()).put(outage.since(), outage.until());
        }
        if (changes.size() > MOST) {
            OutageTimeline.OutageChange oldest = changes.remove();
            Optional.ofNullable(byDevice.get(oldest.outage().device()))
                    .ifPresent(known -> known.remove(
                            oldest.outage().since(), oldest.outage().until()));
            forgottenBefore =
                    Math.max(forgottenBefore, requireNonNull(oldest.outage().until()));
            lastForgotten = oldest.number();
        }
    }

    Stream<OutageTimeline.OutageChange> stream() {
        return changes.stream();
    }

    /** No outage from this time on has been forgotten. */
    long forgottenBefore() {
        return forgottenBefore;
    }

    /** Whether it still has every change after that of a number. */
    boolean reachesBackTo(long number) {
        return number >= lastForgotten;
    }
}
