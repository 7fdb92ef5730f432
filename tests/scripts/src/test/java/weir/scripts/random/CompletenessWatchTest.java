package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Job;
import weir.api.engine.Session;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** A watch must say of each window what the query itself would, had it run. */
class CompletenessWatchTest {
    private static final int QUERY = 0;
    private static final int START = 1;
    private static final int END = 2;
    private static final int LABEL = 3;
    private static final int FINAL = 5;

    @TempDir
    Path folder;

    private final Kit kit = new Kit(StockWorkbench.STOCK);
    private int complete;

    private Function<Session, Job> watching(String declarations, Map<String, String> selects) {
        return session -> {
            session.prepare(StockWorkbench.script(declarations, folder));
            return session.watch(selects);
        };
    }

    @Test
    void finalNoticesAreTheLabelsOfTheQueries() {
        SeededTrials.run(60, (seed, report) -> {
            var choices = new SeededChoices(seed);
            String declarations = GeneratedFleet.random("a", choices).declareArrived(folder);
            String window = RandomWindow.timed(choices).sql();
            var selects = new TreeMap<String, String>();
            for (String condition : List.of(
                    "v > 1",
                    "g = 'p'",
                    "k = 'z'",
                    "k = 'w'",
                    "k <> 'x' AND ts < TIMESTAMP '1970-01-01 00:00:00.033'")) {
                selects.put(condition, "SELECT %s FROM a " + window + " WHERE " + condition);
            }
            report.append(SeededTrials.filesIn(folder)).append(declarations).append(window);
            compareWithLabels(declarations, selects, choices.oneIn(3));
        });
        assertThat(complete).isGreaterThan(400);
    }

    @Test
    void soTheyAreInLargeOrthogonalHierarchies() {
        SeededTrials.run(2, (seed, report) -> {
            var choices = new SeededChoices(seed);
            var selects = new TreeMap<String, String>();
            for (String condition : List.of(
                    "TRUE",
                    "kind = 1",
                    "line = 'l0'",
                    "line = 'l3' AND kind = 0",
                    "owner = 'o2'",
                    "owner = 'o1' AND line = 'l1'",
                    "bus = 7",
                    "bus > 30",
                    "line IN ('l1', 'l2')",
                    "line = 'nowhere'")) {
                selects.put(condition, "SELECT %s FROM scans [TUMBLE 10] WHERE " + condition);
            }
            compareWithLabels(largeFleet(choices), selects, true);
        });
        assertThat(complete).isGreaterThan(60);
    }

    @Test
    void queriesThatDifferOnlyInConstantsGetTheNoticesThatEachWouldAlone() {
        List<String> forms = List.of(
                "SELECT * FROM a [TUMBLE 10 ms] WHERE k = '%s' AND v > %3$d",
                "SELECT * FROM a [TUMBLE 10 ms] WHERE k IN ('%s', '%s') OR NOT LENGTH(k) <= %d",
                "SELECT * FROM a [TUMBLE 10 ms] WHERE ts < '1970-01-01 00:00:00.0%3$d5' AND k <> '%1$s'",
                "SELECT * FROM (SELECT k, 'x' AS own FROM a) [TUMBLE 10 ms] WHERE own = '%s' AND k >= '%s'",
                "SELECT l.k FROM a [TUMBLE 10 ms] l JOIN a [TUMBLE 10 ms] r ON l.v = r.v AND l.k = '%s' WHERE r.k = '%s'",
                "SELECT * FROM (SELECT v FROM a WHERE k = '%s' UNION ALL SELECT v FROM a WHERE k = '%s' UNION ALL SELECT v FROM a) [TUMBLE 10 ms]",
                "SELECT * FROM a [TUMBLE 1%3$d ms] WHERE k = '%1$s' /* AND k = '%2$s' */");
        List<String> logical = List.of(
                "SELECT * FROM scans [TUMBLE 10] WHERE ts >= %3$d5 AND bus = %3$d",
                "SELECT * FROM scans [TUMBLE 10] WHERE line = 'l%3$d'");
        SeededTrials.run(4, (seed, report) -> {
            var choices = new SeededChoices(seed);
            boolean large = seed % 4 == 0;
            String declarations = large
                    ? largeFleet(choices)
                    : GeneratedFleet.random("a", choices).declareArrived(folder);
            var similar = new TreeMap<String, String>();
            var unlike = new TreeMap<String, String>();
            for (String form : large ? logical : forms) {
                for (int copy = 0; copy < 8; copy++) {
                    String select = form.formatted(
                            choices.of("x", "y", "z", "w"), choices.of("x", "y", "it''s"), choices.from(0, 4));
                    String name = "q%03d".formatted(similar.size());
                    similar.put(name, select);
                    unlike.put(name, select + " -- " + name);
                }
            }
            report.append(declarations);

            List<List<Object>> notices = StockWorkbench.STOCK
                    .run(watching(declarations, similar), Map.of())
                    .rows();

            assertThat(notices)
                    .isNotEmpty()
                    .isEqualTo(StockWorkbench.STOCK
                            .run(watching(declarations, unlike), Map.of())
                            .rows());
        });
    }

    @Test
    void soTheyAreAcrossClockChanges() {
        var selects = new TreeMap<String, String>();
        for (String window :
                List.of("TUMBLE 1 HOUR", "TUMBLE 8 HOURS", "TUMBLE 1 DAY", "RANGE 3 HOURS SLIDE 90 MINUTES")) {
            selects.put(window, "SELECT %s FROM s [" + window + "]");
        }
        for (String start : List.of("2024-03-29T23:00:00Z", "2024-10-25T22:00:00Z")) {
            StockWorkbench.write(
                    folder.resolve("s.csv"),
                    IntStream.range(0, 144)
                            .filter(beat -> beat != 54)
                            .mapToObj(beat -> Instant.parse(start)
                                    .plusSeconds(1800L * beat)
                                    .toString())
                            .collect(Collectors.joining("\n", "ts\n", "\n")));
            compareWithLabels("""
                    SET time_zone = 'Europe/Berlin';
                    SET watch_interval = '10 minutes';
                    CREATE STREAM s (ts TIMESTAMP) ORDER BY ts SLACK 1 MINUTE WITH (path = 's.csv');
                    CREATE COMPLETENESS ON s WITH (every = '30 minutes');
                    """, selects, false);
        }
        assertThat(complete).isGreaterThan(200);
    }

    /** Statements name any level of either hierarchy, and a line has more buses than a node has children. */
    private String largeFleet(SeededChoices choices) {
        var fleet = new StringBuilder("kind,line,owner,bus,since\n");
        for (int bus = 0; bus < 160; bus++) {
            int line = Math.min(choices.from(0, 7), 4);
            fleet.append("%d,l%d,o%d,%d,%s\n"
                    .formatted(line % 2, line, choices.from(0, 2), bus, choices.oneIn(400) ? "35" : ""));
        }
        var scans = new StringBuilder("ts,bus,n\n");
        var said = new StringBuilder("ts,line,owner,bus,since,until\n");
        for (int until = 5; until <= 200; until += 5) {
            scans.append("%d,%d,%s\n".formatted(until - 5, choices.from(0, 159), choices.oneIn(12) ? "?" : "1"));
            int tier = choices.from(0, 2);
            for (int node = 0; node < List.of(5, 3, 160).get(tier); node++) {
                if (!choices.oneIn(tier == 2 ? 300 : 30)) {
                    said.append("%d,%s,%d,%d\n"
                            .formatted(
                                    until + choices.from(0, 8),
                                    List.of("l%d,*,", ",o%d,*", ",,%d")
                                            .get(tier)
                                            .formatted(node),
                                    until - 5,
                                    until));
                }
            }
        }
        StockWorkbench.write(folder.resolve("fleet.csv"), fleet.toString());
        StockWorkbench.write(folder.resolve("scans.csv"), scans.toString());
        StockWorkbench.write(folder.resolve("said.csv"), said.toString());
        return """
                CREATE TABLE fleet (kind BIGINT, line STRING, owner STRING, bus BIGINT, since BIGINT) WITH (path = 'fleet.csv');
                CREATE STREAM scans (ts BIGINT, bus BIGINT, n BIGINT) ORDER BY ts SLACK 10 WITH (path = 'scans.csv');
                CREATE STREAM said (ts BIGINT, line STRING, owner STRING, bus STRING, since BIGINT, until BIGINT) ORDER BY ts WITH (path = 'said.csv');
                CREATE HIERARCHY ON scans (kind, line, bus) FROM fleet;
                CREATE HIERARCHY ON scans (owner, bus) FROM fleet;
                CREATE COMPLETENESS ON scans FROM said;
                """;
    }

    /** @param selects each with a place for its columns */
    private void compareWithLabels(String declarations, Map<String, String> selects, boolean shaken) {
        var watched = new TreeMap<>(selects);
        watched.replaceAll((name, select) -> select.formatted("*"));
        Map<String, String> settings = Map.of("watch_interval", "2 ms");
        Function<Session, Job> watch = watching(declarations, watched);
        List<List<Object>> notices =
                (shaken ? kit.check(watch, settings) : StockWorkbench.STOCK.run(watch, settings)).rows();
        selects.forEach((name, select) -> {
            List<List<Object>> labels = StockWorkbench.run(
                            declarations + select.formatted("window_start, window_end, COMPLETENESS(), COVERAGE()")
                                    + " INCLUDE EMPTY",
                            folder)
                    .rows();
            Set<Object> withScope = labels.stream().map(row -> row.get(1)).collect(Collectors.toSet());
            List<List<Object>> finals = notices.stream()
                    .filter(row -> row.get(QUERY).equals(name) && row.get(FINAL).equals(true))
                    .toList();
            assertThat(finals.stream()
                            .filter(row -> withScope.contains(row.get(END)))
                            .map(row -> row.subList(START, FINAL)))
                    .as(name)
                    .containsExactlyElementsOf(labels);
            assertThat(finals)
                    .filteredOn(row -> !withScope.contains(row.get(END)))
                    .as(name + ", where it has no scope")
                    .allMatch(row -> row.get(LABEL).equals("UNKNOWN"));
            complete += (int)
                    labels.stream().filter(row -> row.get(2).equals("COMPLETE")).count();
        });
    }

    @Test
    void aWindowThatIsCompleteHasTheTrueRowsOfAnyQuery() {
        SeededTrials.run(150, (seed, report) -> {
            var choices = new SeededChoices(seed);
            List<GeneratedFleet> fleets =
                    List.of(GeneratedFleet.random("a", choices), GeneratedFleet.random("b", choices));
            RandomQuery query = Stream.generate(() -> RandomQuery.random(choices))
                    .filter(each -> each.from().isTimed() && !each.emitsChanges())
                    .findFirst()
                    .orElseThrow();
            String arrived = GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder));
            String truth = GeneratedFleet.declareAll(
                    fleets, folder, fleet -> fleet.declareTruth(folder, GeneratedFleet.ALL_TIME));
            report.append(SeededTrials.filesIn(folder)).append(arrived).append(query.sql(""));
            List<List<Object>> given = query.actual(StockWorkbench.run(arrived + query.sql(""), folder));
            List<List<Object>> real = query.actual(StockWorkbench.run(truth + query.sql(""), folder));
            Outcome notices = StockWorkbench.STOCK.run(watching(arrived, Map.of("q", query.sql(""))), Map.of());
            for (int index = 0; index < notices.rows().size(); index++) {
                List<Object> notice = notices.rows().get(index);
                if (notice.get(FINAL).equals(true) && notice.get(LABEL).equals("COMPLETE")) {
                    complete++;
                    Long time = notices.times().get(index);
                    assertThat(given)
                            .filteredOn(row -> row.get(0).equals(time))
                            .as("%s", notice)
                            .containsExactlyInAnyOrderElementsOf(real.stream()
                                    .filter(row -> row.get(0).equals(time))
                                    .toList());
                }
            }
        });
        assertThat(complete).isGreaterThan(150);
    }
}
