package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.scripts.StockWorkbench;

/** Holds windows around clock changes against edges that are found by watching a {@code java.time} clock minute by minute. */
class DaylightSavingWindowTest {
    private static final long MINUTE = 60_000;
    private static final long DAY = 1440 * MINUTE;

    @TempDir
    Path folder;

    @Test
    void aSlideThatDividesADayFollowsTheWallClock() {
        SeededTrials.run(120, (seed, report) -> {
            var choices = new SeededChoices(seed);
            ZoneId zone = ZoneId.of(choices.of(
                    "Europe/Berlin",
                    "America/New_York",
                    "Australia/Lord_Howe",
                    "Asia/Kathmandu",
                    "Asia/Singapore",
                    "America/Havana",
                    "America/Sao_Paulo",
                    "America/St_Johns",
                    "Antarctica/Troll",
                    "Africa/Casablanca"));
            Instant near = Instant.parse(
                    choices.of("1986", "2010", "2018", "2024", "2029") + choices.of("-06", "-12") + "-01T00:00:00Z");
            ZoneOffsetTransition change = zone.getRules().previousTransition(near);
            long middle = (change == null ? near : change.getInstant()).toEpochMilli();
            long[] times = LongStream.rangeClosed(-70, 70)
                    .map(step -> middle + step * 10 * MINUTE - choices.of(0, 0, 1))
                    .toArray();
            StockWorkbench.write(
                    folder.resolve("s.csv"),
                    LongStream.of(times).mapToObj(time -> time + "\n").collect(Collectors.joining("", "ts\n", "")));

            int slide = choices.of(15, 30, 60, 60, 120, 180, 360, 480, 720, 1440);
            int offset = choices.of(0, 0, 0, 15, 90, 150);
            int shift = choices.of(0, 0, 1);
            int slides = choices.of(1, 1, 2, 3, 0);
            String window = (slides == 0
                            ? "LANDMARK RESET 24 HOURS SLIDE %d MINUTES".formatted(slide)
                            : slides == 1
                                    ? "TUMBLE %d MINUTES".formatted(slide)
                                    : "RANGE %d MINUTES SLIDE %d MINUTES".formatted(slides * slide, slide))
                    + " OFFSET %d MINUTES CLOSED %s".formatted(offset, shift == 0 ? "LEFT" : "RIGHT");
            String stream =
                    "SET time_zone = '%s'; CREATE STREAM s (ts TIMESTAMP FORMAT 'epoch_ms') ORDER BY ts WITH (path = 's.csv');"
                            .formatted(zone);
            String script = stream + "SELECT window_start, window_end, COUNT(*) FROM s [" + window + "]";
            report.append(change).append('\n').append(script);

            var resets = new TreeSet<>(edges(zone, middle, 1440, offset));
            var steps = new TreeSet<>(edges(zone, middle, slide, offset));
            if (slides == 0) {
                steps.addAll(resets);
            }
            List<Long> edges = List.copyOf(steps);
            var expected = new ArrayList<List<Object>>();
            for (int index = 3; index < edges.size(); index++) {
                long end = edges.get(index);
                long start =
                        slides == 0 ? Objects.requireNonNullElse(resets.lower(end), end) : edges.get(index - slides);
                long count = LongStream.of(times)
                        .filter(time -> time - shift >= start && time - shift < end)
                        .count();
                if (count > 0) {
                    expected.add(List.of(start, end, count));
                }
            }
            assertThat(StockWorkbench.run(script, folder).rows()).isEqualTo(expected);

            var hours = new TreeSet<>(edges(zone, middle, 60, 0));
            assertThat(StockWorkbench.run(stream + "SELECT DATE_TRUNC('hour', ts) FROM s", folder)
                            .rows())
                    .isEqualTo(LongStream.of(times)
                            .mapToObj(time -> List.of(hours.floor(time)))
                            .toList());
        });
    }

    /**
     * An edge is where the clock shows a multiple of the slide. A change by whole slides does nothing more. In any other, a multiple that
     * the clock shows again is no edge, and one that it skips is an edge at the change.
     */
    private static List<Long> edges(ZoneId zone, long middle, int slide, int offset) {
        var edges = new ArrayList<Long>();
        long latest = minutesShown(zone, middle - 6 * DAY) - offset;
        for (long now = middle - 6 * DAY + MINUTE; now < middle + 5 * DAY; now += MINUTE) {
            long shown = minutesShown(zone, now) - offset;
            long change = shown - (minutesShown(zone, now - MINUTE) - offset) - 1;
            latest += change / slide * slide;
            if (Math.floorDiv(shown, slide) > Math.floorDiv(latest, slide)) {
                edges.add(now);
            }
            latest = Math.max(latest, shown);
        }
        return edges;
    }

    private static long minutesShown(ZoneId zone, long instant) {
        return Math.floorDiv(
                LocalDateTime.ofInstant(Instant.ofEpochMilli(instant), zone).toEpochSecond(ZoneOffset.UTC), 60);
    }
}
