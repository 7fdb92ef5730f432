package weir.windows.timed;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import weir.api.time.EventTime;

/**
 * A zone's wall clock as edges at a step see it, for a step that divides a day. A clock change by a whole number of steps moves no edge,
 * so only the remainder of each change counts. This clock therefore differs from the wall's by whole steps, and never jumps by one.
 */
final class WindowGridWallClock {
    private final ZoneRules rules;
    private final long step;

    /** The instants at which it jumps, and its offsets from UTC before the first, between them and after the last. */
    private final long[] jumps;

    private final long[] offsets;

    /** From when the zone's yearly rules make it jump, and the zone's offset until then. */
    private final long yearlyFrom;

    private final long offsetUntilYearly;

    WindowGridWallClock(ZoneId zone, long step) {
        rules = zone.getRules();
        this.step = step;
        List<ZoneOffsetTransition> listed = rules.getTransitions();
        List<ZoneOffsetTransition> moving = listed.stream()
                .filter(change -> change.getDuration().toMillis() % step != 0)
                .toList();
        jumps = moving.stream().mapToLong(WindowGridWallClock::instantOf).toArray();
        offsets = new long[jumps.length + 1];
        offsets[0] = millis(
                listed.isEmpty()
                        ? rules.getOffset(Instant.EPOCH)
                        : listed.get(0).getOffsetBefore());
        for (int index = 0; index < jumps.length; index++) {
            offsets[index + 1] =
                    offsets[index] + moving.get(index).getDuration().toMillis() % step;
        }
        boolean jumpsYearly = rules.getTransitionRules().stream()
                .anyMatch(rule -> (millis(rule.getOffsetAfter()) - millis(rule.getOffsetBefore())) % step != 0);
        yearlyFrom = jumpsYearly ? instantOf(listed.get(listed.size() - 1)) : EventTime.END;
        offsetUntilYearly = jumpsYearly ? zoneOffsetAt(yearlyFrom) : 0;
    }

    /** The instants at which it first shows a time, plus each multiple of the step, or more. Each is then moved by the shift. */
    WindowEdges edges(long first, long shift) {
        if (jumps.length == 0 && yearlyFrom == EventTime.END) {
            return new WindowEdges.EvenEdges(first - offsets[0] + shift, step);
        }
        return new WindowEdges.CalendarEdges(index -> firstReaching(first + index * step) + shift, (double) step);
    }

    /** What it shows at an instant. */
    long timeAt(long instant) {
        return instant + offsetAt(instant);
    }

    private long firstReaching(long time) {
        long from = time - offsetAt(time) - 2 * step;
        while (timeAt(from) >= time) {
            from -= step;
        }
        for (long next = nextJump(from); time - offsetAt(from) >= next; next = nextJump(from)) {
            from = next;
        }
        return Math.max(from, time - offsetAt(from));
    }

    private long offsetAt(long instant) {
        long offset = offsets[EventTime.firstAtOrAfter(jumps, 0, instant + 1)];
        return instant < yearlyFrom ? offset : offset + (zoneOffsetAt(instant) - offsetUntilYearly) % step;
    }

    private long nextJump(long after) {
        int next = EventTime.firstAtOrAfter(jumps, 0, after + 1);
        if (next < jumps.length) {
            return jumps[next];
        }
        return yearlyFrom == EventTime.END
                ? EventTime.END
                : instantOf(rules.nextTransition(Instant.ofEpochMilli(Math.max(after, yearlyFrom))));
    }

    private long zoneOffsetAt(long instant) {
        return millis(rules.getOffset(Instant.ofEpochMilli(instant)));
    }

    private static long instantOf(ZoneOffsetTransition change) {
        return change.toEpochSecond() * 1000;
    }

    private static long millis(ZoneOffset offset) {
        return offset.getTotalSeconds() * 1000L;
    }
}
