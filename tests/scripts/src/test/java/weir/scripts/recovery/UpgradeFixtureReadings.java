package weir.scripts.recovery;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The input of the stored folders, which must never change. Three devices report every 5 ticks, with outages, repeats, late rows and broken ones. */
final class UpgradeFixtureReadings {
    private static final Instant START = Instant.parse("2024-07-01T00:00:00Z");

    private UpgradeFixtureReadings() {}

    static List<String> json(int ticks, Duration tick) {
        return lines("{\"ts\": \"%s\", \"k\": \"%s\", \"v\": %s, \"x\": %s, \"seq\": %s}", ticks, tick);
    }

    static List<String> csv(int ticks, Duration tick) {
        return lines("%s,%s,%s,%s,%s", ticks, tick);
    }

    private static List<String> lines(String pattern, int ticks, Duration tick) {
        var random = new Random(2);
        var lines = new ArrayList<String>();
        for (int time = 0; time < ticks; time++) {
            int luck = random.nextInt(30);
            if (time % 5 < 3 && luck > 1) {
                String line = pattern.formatted(
                        START.plus(tick.multipliedBy(luck == 2 ? time - 15 : time)),
                        "abc".charAt(time % 5),
                        random.nextInt(6),
                        luck == 5 ? null : random.nextInt(400) / 4.0,
                        time / 5);
                lines.addAll(luck == 3 ? List.of(line, line) : List.of(luck == 4 ? "broken" : line));
            }
        }
        return lines;
    }
}
