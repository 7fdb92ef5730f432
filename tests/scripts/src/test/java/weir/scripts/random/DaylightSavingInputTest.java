package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** Devices write local times through a clock change, and rows are lost, sent again and shuffled. */
class DaylightSavingInputTest {
    private static final long MINUTE = 60_000;
    private static final List<String> ZONES =
            List.of("Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Havana", "Pacific/Chatham");
    private static final List<String> TIMES = List.of(
            "ts TIMESTAMP",
            "ts TIMESTAMP FORMAT 'yyyy-MM-dd HH:mm'",
            "text STRING FROM 'ts', ts AS TO_TIMESTAMP(text)");

    @TempDir
    Path folder;

    private int completeInTheHour;
    private int withheld;

    /** @param number counts its device's rows */
    private record DeviceRow(long time, LocalDateTime local, int device, int number, long value) {}

    @Test
    void aCompleteRowEqualsTheRowOnTheTrueData() {
        SeededTrials.run(60, (seed, report) -> trial(new Random(31 * seed * seed + seed), seed, report));
        assertThat(completeInTheHour).isPositive();
        assertThat(withheld).isPositive();
    }

    private void trial(Random random, long seed, StringBuilder report) {
        ZoneId zone = ZoneId.of(oneOf(random, ZONES));
        ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.parse("2024-01-01T00:00:00Z"));
        if (change.isOverlap() == (random.nextInt(5) == 0)) {
            change = zone.getRules().nextTransition(change.getInstant());
        }
        long at = change.getInstant().toEpochMilli();
        int period = oneOf(random, List.of(10, 15, 25, 30, 60));
        int devices = random.nextInt(1, 4);
        boolean isDamaged = random.nextInt(4) > 0;

        var truth = new ArrayList<DeviceRow>();
        var sent = new ArrayList<List<DeviceRow>>();
        for (int device = 0; device < devices; device++) {
            var own = new ArrayList<DeviceRow>();
            long first = at - 180 * MINUTE + (random.nextBoolean() ? 0 : random.nextInt(period) * MINUTE);
            for (long time = first; time < at + 180 * MINUTE; time += period * MINUTE) {
                var local = LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone);
                own.add(new DeviceRow(time, local, device, own.size(), random.nextInt(1_000_000)));
            }
            truth.addAll(own);
            sent.add(isDamaged ? damaged(own, change, random) : own);
        }

        int layout = random.nextInt(4);
        List<DeviceRow> rows = layout % 2 == 0
                ? interleaved(sent)
                : sent.stream().flatMap(List::stream).collect(Collectors.toList());
        if (layout >= 2) {
            Collections.reverse(rows);
        }
        boolean isLive = layout == 0 && random.nextBoolean();
        String slack = isLive || (layout == 0 && random.nextBoolean())
                ? oneOf(random, List.of("SLACK 1 MINUTE", "SLACK 70 MINUTES"))
                : "";
        StockWorkbench.write(
                folder.resolve("fleet.csv"),
                IntStream.range(0, devices)
                        .mapToObj(device -> device + "\n")
                        .collect(Collectors.joining("", "device\n", "")));
        List<String> lines = rows.stream()
                .map(row ->
                        row.local.toString().replace('T', ' ') + "," + row.device + "," + row.number + "," + row.value)
                .toList();
        StockWorkbench.write(folder.resolve("s.csv"), "ts,device,n,v\n" + String.join("\n", lines));
        String evidence = random.nextInt(3) > 0 ? "every = '" + period + " minutes'" : "sequence = n";
        Script script = StockWorkbench.script(
                """
                SET time_zone = '%s';
                CREATE TABLE fleet (device BIGINT) WITH (path = 'fleet.csv');
                CREATE STREAM s (%s, device BIGINT, n BIGINT, v BIGINT) ORDER BY ts %s WITH (%s);
                CREATE HIERARCHY ON s (device) FROM fleet;
                CREATE COMPLETENESS ON s WITH (%s);
                SELECT window_start, window_end, device, SUM(v), COMPLETENESS() FROM s [TUMBLE %d MINUTES] GROUP BY device;
                """.formatted(
                                zone,
                                oneOf(random, TIMES),
                                slack,
                                isLive ? "transport = 'recital', header = false" : "path = 's.csv'",
                                evidence,
                                oneOf(random, List.of(15, 60, 180))),
                folder);
        Map<String, String> settings = Map.of("batch_size", oneOf(random, List.of("1", "5", "1000")));
        report.append(String.join(" ", lines))
                .append('\n')
                .append(script.text())
                .append(settings);

        Outcome outcome = isLive
                ? StockWorkbench.STOCK.with(new CsvMessageTransport(lines)).run(script, settings)
                : random.nextInt(6) == 0
                        ? StockWorkbench.STOCK.runDivided(script, settings, 3, seed)
                        : StockWorkbench.STOCK.run(script, settings);
        for (List<Object> result : outcome.rows()) {
            long start = (Long) result.get(0);
            long end = (Long) result.get(1);
            boolean isInTheHour = change.isOverlap() && start < at + 30 * MINUTE && end > at - 30 * MINUTE;
            if (result.get(4).equals("COMPLETE")) {
                long sum = truth.stream()
                        .filter(row -> row.device == (Long) result.get(2) && row.time >= start && row.time < end)
                        .mapToLong(DeviceRow::value)
                        .sum();
                assertThat(result.get(3)).as("%s in\n%s", result, outcome.csv()).isEqualTo(sum);
                completeInTheHour += isInTheHour ? 1 : 0;
            } else if (isInTheHour) {
                withheld++;
            }
        }
        if (!isDamaged && !isLive && period <= -change.getDuration().toMinutes()) {
            assertThat(outcome.summary()).isEmpty();
        }
    }

    /** Damage that leaves just one step back in the wrong place makes a file that sound data could have, so it is drawn again. */
    private static List<DeviceRow> damaged(List<DeviceRow> sound, ZoneOffsetTransition change, Random random) {
        while (true) {
            var rows = new ArrayList<>(sound);
            for (int faults = random.nextInt(3); faults > 0; faults--) {
                int from = Math.max(0, rows.size() / 2 + random.nextInt(-rows.size() / 4, rows.size() / 4 + 1) - 1);
                int to = Math.min(rows.size() - 1, from + random.nextInt(1, 6));
                List<DeviceRow> part = rows.subList(Math.min(from, to), to);
                switch (random.nextInt(3)) {
                    case 0 -> part.clear();
                    case 1 -> part.addAll(List.copyOf(part));
                    default -> Collections.shuffle(part, random);
                }
            }
            if (!passesForSound(rows, change)) {
                return rows;
            }
        }
    }

    private static boolean passesForSound(List<DeviceRow> rows, ZoneOffsetTransition change) {
        var run = new ArrayList<DeviceRow>();
        for (int index = 0; change.isOverlap() && index <= rows.size(); index++) {
            LocalDateTime local = index < rows.size() ? rows.get(index).local : LocalDateTime.MAX;
            if (!local.isBefore(change.getDateTimeAfter()) && local.isBefore(change.getDateTimeBefore())) {
                run.add(rows.get(index));
            } else if (misleads(run, change.getInstant().toEpochMilli(), 1)
                    || misleads(run, change.getInstant().toEpochMilli(), -1)) {
                return true;
            } else {
                run.clear();
            }
        }
        return false;
    }

    /** Whether a run has one step against a direction, which is neither the true one nor the start of rows that were sent again. */
    private static boolean misleads(List<DeviceRow> run, long change, int direction) {
        boolean hasOneTime = run.stream().map(DeviceRow::local).distinct().count() == 1;
        int[] steps = IntStream.range(1, run.size())
                .filter(row -> hasOneTime
                        ? direction > 0 && !run.get(row).equals(run.get(row - 1))
                        : direction * run.get(row).local.compareTo(run.get(row - 1).local) < 0)
                .toArray();
        if (steps.length != 1) {
            return false;
        }
        List<DeviceRow> first = run.subList(0, steps[0]);
        List<DeviceRow> shared = run.stream()
                .skip(steps[0])
                .filter(row -> first.stream().anyMatch(other -> other.local.equals(row.local)))
                .toList();
        boolean isSentAgain = !shared.isEmpty() && first.containsAll(shared);
        boolean isSound = run.stream()
                .sorted(Comparator.comparingLong(DeviceRow::time))
                .toList()
                .equals(run);
        return !isSentAgain
                && !(direction < 0 && isSound)
                && IntStream.range(0, run.size())
                        .anyMatch(row -> (run.get(row).time >= change) != (row >= steps[0] == direction > 0));
    }

    /** By time, as far as each device's own order allows. */
    private static List<DeviceRow> interleaved(List<List<DeviceRow>> devices) {
        List<List<DeviceRow>> left =
                devices.stream().<List<DeviceRow>>map(ArrayList::new).toList();
        var rows = new ArrayList<DeviceRow>();
        for (long count = devices.stream().mapToLong(List::size).sum(); count > 0; count--) {
            rows.add(left.stream()
                    .filter(own -> !own.isEmpty())
                    .min(Comparator.comparingLong(own -> own.get(0).time))
                    .orElseThrow()
                    .remove(0));
        }
        return rows;
    }

    private static <T> T oneOf(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
