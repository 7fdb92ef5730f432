package weir.scripts.random;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.time.Span;

/** What the manual says is vouched for when a window ends, worked out millisecond by millisecond from a fleet's file. */
final class ReferenceCoverage {
    final List<GeneratedFleet.FleetLine> accepted = new ArrayList<>();

    private final GeneratedFleet fleet;
    private final long windowEnd;
    private final List<GeneratedFleet.FleetLine> voided = new ArrayList<>();
    private final IdentityHashMap<GeneratedFleet.FleetLine, Span> doubts = new IdentityHashMap<>();

    ReferenceCoverage(GeneratedFleet fleet, long windowEnd) {
        this.fleet = fleet;
        this.windowEnd = windowEnd;
        Integer slack = fleet.slack();
        long watermark = Long.MIN_VALUE;
        var awaitingRow = new ArrayList<GeneratedFleet.FleetLine>();
        for (GeneratedFleet.FleetLine line : fleet.lines()) {
            if (watermark >= windowEnd) {
                break;
            }
            if (line.damage() == GeneratedFleet.Damage.TIME) {
                doubts.put(line, new Span(watermark, Long.MAX_VALUE));
                awaitingRow.add(line);
                continue;
            }
            boolean spoilt = line.damage() == GeneratedFleet.Damage.VALUE;
            if (spoilt || line.time() < watermark) {
                voided.add(line);
            }
            if (line.time() >= watermark && (!spoilt || fleet.keepsSpoilt())) {
                accepted.add(line);
                if (slack != null) {
                    awaitingRow.forEach(
                            lost -> doubts.put(lost, new Span(doubts.get(lost).start(), line.time() + slack + 1)));
                    awaitingRow.clear();
                    watermark = Math.max(watermark, line.time() - slack);
                }
            }
        }
    }

    /** From the first accepted row to just after the last. */
    Span span() {
        LongSummaryStatistics times =
                accepted.stream().mapToLong(GeneratedFleet.FleetLine::time).summaryStatistics();
        return new Span(times.getMin(), times.getMax() + 1);
    }

    boolean hasStrangerAt(long time) {
        return Stream.concat(accepted.stream(), voided.stream())
                .anyMatch(line -> line.key().equals("w") && line.time() == time);
    }

    boolean vouches(String key, long time) {
        return voided.stream().noneMatch(line -> line.key().equals(key) && line.time() == time)
                && !isRepeated(key, time)
                && ((fleet.period() > 0 && byBeats(key, time))
                        || (fleet.numbered() && byNumbers(key, time))
                        || (fleet.statements() != null && byStatements(key, time)));
    }

    private List<GeneratedFleet.FleetLine> rowsOf(String key) {
        return accepted.stream()
                .filter(line -> line.key().equals(key))
                .sorted(Comparator.comparingLong(GeneratedFleet.FleetLine::time)
                        .thenComparingLong(GeneratedFleet.FleetLine::number))
                .toList();
    }

    private boolean isRepeated(String key, long time) {
        List<GeneratedFleet.FleetLine> rows =
                rowsOf(key).stream().filter(line -> line.time() == time).toList();
        return (fleet.period() > 0 && rows.size() > 1)
                || (fleet.numbered()
                        && rows.stream()
                                        .map(GeneratedFleet.FleetLine::number)
                                        .distinct()
                                        .count()
                                < rows.size());
    }

    private boolean byBeats(String key, long time) {
        long sign = fleet.stampedAtEnd() ? -1 : 1;
        long at = sign * time;
        long[] beats = rowsOf(key).stream()
                .mapToLong(line -> sign * line.time())
                .sorted()
                .toArray();
        return IntStream.range(0, beats.length)
                .anyMatch(index -> beats[index] <= at
                        && (at < beats[index] + fleet.period() - fleet.tolerance()
                                || (index + 1 < beats.length
                                        && at < beats[index + 1]
                                        && beats[index + 1] - beats[index] <= fleet.period() + fleet.tolerance())));
    }

    private boolean byNumbers(String key, long time) {
        List<GeneratedFleet.FleetLine> rows = rowsOf(key);
        boolean vouched = false;
        for (int index = 1; index < rows.size(); index++) {
            GeneratedFleet.FleetLine before = rows.get(index - 1);
            GeneratedFleet.FleetLine after = rows.get(index);
            long step = Math.floorMod(after.number() - before.number(), GeneratedFleet.MODULO);
            if (step > 1 && before.time() <= time && time <= after.time()) {
                return false;
            }
            vouched |= step == 1 && before.time() <= time && time < after.time();
        }
        return vouched && rows.get(0).time() != time;
    }

    private boolean byStatements(String key, long time) {
        boolean inDoubt = doubts.entrySet().stream()
                .anyMatch(doubt ->
                        doubt.getKey().key().equals(key) && doubt.getValue().contains(time));
        return fleet.statements().stream()
                .filter(statement -> !fleet.statementsFlow()
                        || fleet.slack() == null
                        || statement.time() - fleet.slack() <= windowEnd)
                .filter(statement -> statement.covers(key, time))
                .anyMatch(statement -> statement.count() == null
                        ? !inDoubt
                        : statement.count()
                                == accepted.stream()
                                        .filter(line ->
                                                !line.key().equals("w") && statement.covers(line.key(), line.time()))
                                        .count());
    }
}
