package weir.scripts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.init.StarterScriptGenerator;
import weir.kit.Outcome;
import weir.scripts.random.SeededTrials;

class InitCommandDraftTest {
    private static final long START = Instant.parse("2025-03-14T00:00:00Z").toEpochMilli();

    @TempDir
    Path folder;

    private String told;
    private String script;

    /** Whatever the names, the layout and the order, no window with a lost row is COMPLETE, and every other inner one is. */
    @Test
    void aGeneratedFleetIsFoundAndItsLabelsAreTrue() {
        SeededTrials.run(12, (seed, report) -> {
            var random = new Random(seed);
            long period = List.of(5_000L, 60_000L, 600_000L).get(random.nextInt(3));
            int jitter = random.nextBoolean() ? 0 : (int) period / 20;
            boolean numbered = random.nextInt(3) == 0;
            String separator = List.of(",", ";", "\t").get(random.nextInt(3));
            int devices = 6 + random.nextInt(6);
            var rows = new ArrayList<String>();
            var lost = new ArrayList<Map.Entry<String, Long>>();
            for (int device = 0; device < devices; device++) {
                long phase = jitter == 0 ? 0 : random.nextInt((int) period / 2);
                for (int beat = 0; beat < 150; beat++) {
                    long time = START + beat * period + phase + random.nextInt(jitter + 1);
                    if (beat > 0 && random.nextInt(200) == 0) {
                        lost.add(Map.entry("h" + device % 3, time));
                        continue;
                    }
                    rows.add(String.join(
                            separator,
                            random.nextBoolean() ? "on" : "idle",
                            "h" + device % 3,
                            "k" + device,
                            Instant.ofEpochMilli(time).toString(),
                            "" + (numbered ? device * 9 + beat : random.nextInt(9)),
                            "" + random.nextInt(4000) / 100.0));
                }
            }
            Collections.shuffle(rows, random);
            Outcome outcome = draft(
                    "log.csv",
                    String.join(separator, "Mode", "Hall", "Kiln", "Seen At", numbered ? "msg" : "gear", "Heat (°C)")
                            + "\n" + String.join("\n", rows));
            report.append(script);

            assertThat(told)
                    .contains(
                            devices + " devices, by Hall above Kiln",
                            numbered
                                    ? "msg numbers each"
                                    : "reports every "
                                            + Map.of(5_000L, "5 seconds", 60_000L, "1 minute", 600_000L, "10 minutes")
                                                    .get(period));
            assertThat(outcome.warnings()).isEmpty();
            long[] starts = outcome.rows().stream()
                    .mapToLong(row -> (Long) row.get(0))
                    .distinct()
                    .toArray();
            long width = starts[1] - starts[0];
            for (List<Object> row : outcome.rows()) {
                long start = (Long) row.get(0);
                List<Long> losses = lost.stream()
                        .filter(loss -> loss.getKey().equals(row.get(1)))
                        .map(Map.Entry::getValue)
                        .toList();
                if (losses.stream().anyMatch(time -> time >= start && time < start + width)) {
                    assertThat(row).doesNotContain("COMPLETE");
                } else if (start > START
                        && start + width < START + 148 * period
                        && losses.stream()
                                .noneMatch(time -> time > start - 2 * period && time < start + width + 2 * period)) {
                    assertThat(row).contains("COMPLETE");
                }
            }
        });
    }

    @Test
    void rowsThatAlsoComeBetweenTheBeatsVouchForNothing() {
        Outcome outcome = draft(
                "doors.csv",
                "door,ts\n"
                        + lines(100, row -> "d," + at(row * 60) + (row % 7 == 0 ? "\nd," + at(row * 60 + 10) : "")));
        assertThat(told).contains("a lost one would not show");
        assertThat(outcome.csv()).contains("UNKNOWN").doesNotContain("COMPLETE");
    }

    @Test
    void anExportsRowNumberIsNoEvidence() {
        draft(
                "tank.csv",
                "seq,ts\n" + lines(100, row -> (row < 9 ? row : row + 1) + "," + at(60 * (row < 50 ? row : row + 20))));
        assertThat(script).contains("every = '1 minute'").doesNotContain("sequence =");
        assertThat(told).contains("1 outage:", "from 2025-03-14T00:50:00Z until 2025-03-14T01:10:00Z");
    }

    @Test
    void aCountThatWrapsGetsItsModulo() {
        draft(
                "node.jsonl",
                lines(
                        400,
                        row -> "{\"t\": " + (START / 1000 + (long) row * row) + ", \"up\": {\"frame\": " + row % 256
                                + "}}"));
        assertThat(script)
                .contains(
                        "t TIMESTAMP FORMAT 'epoch_s'",
                        "frame BIGINT FROM 'up.frame'",
                        "sequence = 'frame', modulo = 256");
    }

    @Test
    void devicesWithPeriodsOfTheirOwnGetThemInTheRoster() throws IOException {
        Outcome outcome = draft(
                "m.csv",
                "meter,ts\n"
                        + lines(
                                120,
                                row -> "fast," + at(row * 60)
                                        + (row % 15 == 0
                                                ? "\nslow," + at(row * 60) + "\nslower," + at(row * 60)
                                                : "")));
        assertThat(folder.resolve("m-roster.csv")).content().contains("fast,1 minute,", "slow,15 minutes,");
        assertThat(outcome.csv()).doesNotContain("PARTIAL", "UNKNOWN");
    }

    @Test
    void aDeviceThatFallsSilentHasAnOutageAndOneThatBeginsLateHasNone() {
        draft(
                "p.csv",
                "probe,ts\n"
                        + lines(
                                100,
                                row -> Stream.of("a", "b", "c", row < 60 ? "dies" : "", row >= 40 ? "joins" : "")
                                        .filter(name -> !name.isEmpty())
                                        .map(name -> name + "," + at(row * 60))
                                        .collect(Collectors.joining("\n"))));
        assertThat(told).contains("1 outage:", "probe dies, 1 device, from 2025-03-14T01:00:00Z on");
        assertThat(script.replace("\n--", "")).contains("cannot know of a device that never spoke");
    }

    @Test
    void aTableOfDevicesBecomesTheRosterAndKnowsOfOneThatNeverSpoke() {
        Outcome outcome = draft(
                "r.csv",
                "unit,ts\n" + lines(120, row -> "u" + row % 3 + "," + at(row / 3 * 60)),
                "units.csv",
                "No,Floor\nu0,up\nu1,up\nu2,down\nu3,down\n");
        assertThat(script).contains("unit STRING FROM 'No'", "(Floor, unit) FROM units");
        assertThat(outcome.csv().lines().skip(1))
                .allMatch(line -> line.contains(line.contains(",up,") ? "COMPLETE" : "PARTIAL"));
    }

    @Test
    void sentinelsBecomeNullAndAWildValueIsMarkedDown() {
        Outcome outcome = draft(
                "w.csv",
                "Datum;Zeit;Wert\n"
                        + lines(
                                200,
                                row -> "%d.03.2025;%02d:00;%s"
                                        .formatted(
                                                13 + row / 24,
                                                row % 24,
                                                row % 50 == 1
                                                        ? "-999"
                                                        : row % 50 == 2
                                                                ? "--"
                                                                : row == 77 ? "5000,5" : row % 17 + ",25")));
        assertThat(script).contains("FROM ('Datum', 'Zeit')", "nulls = '--, -999'");
        assertThat(told).contains("Wert has 1 implausible value");
        assertThat(outcome.summary()).isEmpty();
    }

    @Test
    void ambiguousDatesAreReadTheCloserWayAndThatIsSaid() {
        Outcome outcome = draft("d.csv", "day,level\n" + lines(9, row -> "03/0" + (row + 1) + "/2025," + row * 1.5));
        assertThat(script).contains("FORMAT 'M/d/yyyy'", "whether the day or the month comes first");
        assertThat(outcome.csv()).contains("2025-03-03T");
    }

    @Test
    void namesStayWhatTheyAreInTheScriptAndOutOfASpreadsheetsReach() {
        Outcome outcome = draft(
                "it's.csv",
                "\"order\",\"from\n; DROP\",device,select\n"
                        + lines(
                                90,
                                row -> at(row / 3 * 60) + "," + row * 0.7 + ","
                                        + List.of("=cmd()", "\"a,\"\"b\"", "<b>")
                                                .get(row % 3) + "," + row % 11));
        assertThat(folder.resolve("it_s-roster.jsonl")).content().contains("\"=cmd()\"");
        assertThat(outcome.warnings()).isEmpty();
        assertThat(outcome.csv()).doesNotContain("PARTIAL", "UNKNOWN");
    }

    @Test
    void filesThatAreAlikeAreOneStreamInAnyLayout() {
        Outcome outcome = draft(
                "log-1.json",
                "{\"data\": [" + lines(30, row -> "{\"time\": " + row + ", \"v\": 1},") + "]}",
                "log-2.json",
                "{\"data\": [" + lines(30, row -> "{\"v\": 2, \"time\": " + (30 + row) + "},") + "]}");
        assertThat(script).contains("path = '{log-1,log-2}.json', records = 'data'", "every = '1'");
        assertThat(outcome.rows()).hasSize(6);
        assertThat(draft("bare.txt", lines(20, row -> at(row * 60) + "  " + row * 1.5))
                        .csv())
                .contains("COMPLETE");
    }

    @Test
    void nothingIsWrittenOverAndAFileWithNoTimeIsRefused() {
        draft("a.csv", "ts,v\n" + lines(9, row -> at(row) + ",1"));
        StockWorkbench.write(folder.resolve("a.cql"), "edited");
        assertThatThrownBy(() -> run(List.of(folder.resolve("a.csv")), false)).hasMessageContaining("--force");
        assertThat(folder.resolve("a.cql")).hasContent("edited");
        assertThatThrownBy(() -> draft("b.csv", "name,v\na,1\nb,2"))
                .hasMessageContaining("no column seems to hold a time, among name, v");
    }

    /** Drafts from files, given as names and texts in turn, and runs the draft. */
    private Outcome draft(String... namesAndTexts) {
        var files = new ArrayList<Path>();
        for (int index = 0; index < namesAndTexts.length; index += 2) {
            files.add(folder.resolve(namesAndTexts[index]));
            StockWorkbench.write(files.get(index / 2), namesAndTexts[index + 1]);
        }
        Script drafted = ScriptFile.read(run(files, true), Options.NONE);
        script = drafted.text();
        return StockWorkbench.STOCK.run(drafted, Map.of());
    }

    private Path run(List<Path> files, boolean replace) {
        var out = new StringWriter();
        try (Session session = StockWorkbench.STOCK.engine().open(Map.of(), warning -> {})) {
            Path written = new StarterScriptGenerator(session, folder, new PrintWriter(out)).run(files, replace);
            told = out.toString();
            return written;
        }
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    private static String at(int second) {
        return Instant.ofEpochMilli(START + 1000L * second).toString();
    }

    @Test
    void loggersWithAFileEachAreToldApartByIt() {
        draft(
                "garage.csv",
                "ts,v\n" + lines(100, row -> at(row * 60) + ",1"),
                "kitchen.csv",
                "ts,v\n" + lines(80, row -> at((row < 40 ? row : row + 20) * 60) + ",2"));
        assertThat(told)
                .contains(
                        "2 devices, by file",
                        "file kitchen.csv, 1 device, from 2025-03-14T00:40:00Z until 2025-03-14T01:00:00Z");
    }

    @Test
    void devicesThatNothingTellsApartVouchForNothing() {
        assertThat(draft("x.csv", "ts,v\n" + lines(200, row -> at(row / 2 * 60) + "," + row * 0.37))
                        .csv())
                .doesNotContain("COMPLETE");
    }

    @Test
    void aKeyMayTakeThreeColumnsAndItsInventoryMayHaveADate() {
        Outcome outcome = draft(
                "x.csv",
                "ts,site,unit,metric\n"
                        + lines(
                                400,
                                row -> at(row / 8 * 60) + ",s" + row % 2 + ",u" + row / 2 % 2 + ",m" + row / 4 % 2),
                "stock.csv",
                "site,unit,metric,installed\n"
                        + lines(
                                9,
                                row -> "s" + row % 2 + ",u" + (row == 8 ? 7 : row / 2 % 2) + ",m" + row / 4 % 2
                                        + ",2020-01-1" + row));
        assertThat(script).contains("(site, unit, metric) FROM stock");
        assertThat(outcome.csv().lines().skip(1))
                .allMatch(line -> line.contains(line.contains(",s1,") ? "COMPLETE" : "PARTIAL"));
    }

    @Test
    void devicesThatDieAreNotRetiredAndOneCalled999IsNoSentinel() {
        draft(
                "x.csv",
                "station,ts\n"
                        + lines(100, row -> (row < 50 ? "1,@\n999,@\n2,@" : "3,@\n2,@").replace("@", at(row * 60))));
        assertThat(told).contains("4 devices", "2 outages", "station 999");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "time|%1$tY%1$tm%1$td%1$tH",
                "time|%tQ000000",
                "date,hour|%1$tm/%1$td/%1$tY,%1$tk",
                "Jahr,Monat,Tag,Stunde|%1$tY,%1$tm,%1$td,%1$tk",
                "Date,Time,exported|%1$tF,%1$tR,2026-01-01 10:00"
            })
    void hoursAreFoundHoweverTheyAreWritten(String header, String pattern) {
        Outcome outcome = draft(
                "x.csv",
                header + ",v\n"
                        + lines(
                                72,
                                row -> String.format(
                                                Locale.ROOT,
                                                pattern,
                                                Instant.parse(at(row * 3600)).atZone(ZoneOffset.UTC))
                                        + "," + row));
        assertThat(told).contains("every 1 hour", "0 outages");
        assertThat(outcome.csv()).contains("2025-03-15T00:00:00Z,24,35.5,COMPLETE");
    }

    @Test
    void theHour24IsTheNextMidnight() {
        draft("x.csv", "date,hour,v\n" + lines(72, row -> "2025-03-" + (14 + row / 24) + "," + (1 + row % 24) + ",1"));
        assertThat(told).contains("72 rows", "0 outages");
    }

    @Test
    void numbersAreNotMisreadInSilence() {
        draft(
                "x.csv",
                "ts,load,rain,a,a\n"
                        + lines(
                                50_000,
                                row -> at(row) + (row % 2 == 0 ? ",900," : ",\"1,100\",") + (row == 1 ? "0.4" : "0")
                                        + ",1,2"));
        assertThat(script).contains("rain DOUBLE");
        assertThat(told).contains("'a' are left out");
        assertThat(StockWorkbench.run(script + "SELECT AVG(load), SUM(rain) FROM x", folder)
                        .csv())
                .endsWith("1000,0.4\n");
    }

    @Test
    void aSpreadsheetsDaysAreNotSecondsAndABrokenLastLineIsCounted() {
        Outcome outcome = draft("x.csv", "time,v\n" + lines(72, row -> (45_730 + row / 24.0) + "," + row) + "45733\n");
        assertThat(outcome.csv()).contains("2025-03-15T00:00:00Z,24,35.5,COMPLETE");
        assertThat(outcome.summary().get(0)).contains("1 dropped");
    }

    @Test
    void devicesThatWorkInShiftsAreExpectedOnlyDuringThem() {
        draft("x.csv", "van,ts\n" + lines(300, row -> "v" + row / 30 + "," + at((row / 30 * 10 + row % 30) * 60)));
        assertThat(told).contains("9 devices fell silent for good", "0 outages");
    }
}
