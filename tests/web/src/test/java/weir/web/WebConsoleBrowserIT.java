package weir.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

class WebConsoleBrowserIT {
    private static final String EVIL = "<script>alert(1)</script>";

    private static HeadlessBrowser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void open() {
        browser = new HeadlessBrowser();
    }

    @AfterAll
    static void close() {
        Optional.ofNullable(browser).ifPresent(HeadlessBrowser::close);
    }

    @AfterEach
    void nothingWentWrongAndNoTextBecameAScript() {
        assertThat(browser.errors()).isEmpty();
        assertThat(browser.texts("body script")).isEmpty();
    }

    @Test
    void aQueryIsSubmittedItsRowsAreSeenAndAGapIsFound() throws Exception {
        try (var server = new ServerUnderTest(folder)) {
            server.write("cars.csv", "depot,car\nnorth,a\nnorth," + EVIL + "\n");
            server.write(
                    "speeds.csv",
                    "ts,car,speed\n" + minute(0, "a", EVIL) + minute(1, "a") + EVIL + "\n" + minute(2, "a"));
            server.write("speeds.ttl", ServerUnderTest.ONTOLOGY);
            server.run("""
        CREATE TABLE cars (depot STRING, car STRING) WITH (path = 'cars.csv');
        CREATE STREAM speeds (ts TIMESTAMP, car STRING, speed DOUBLE) ORDER BY ts SLACK 0s WITH (path = 'speeds.csv', follow = true);
        CREATE HIERARCHY ON speeds (depot, car) FROM cars;
        CREATE COMPLETENESS ON speeds WITH (every = '1 minute');
        CREATE QUALITY ON speeds WITH (ontology = 'speeds.ttl');""");
            browser.driver.get(server.address.toString());
            browser.type("#token", "not-the-token", Keys.ENTER);
            browser.await(".alarm", "not this server's token");
            browser.type("#token", server.token, Keys.ENTER);
            browser.await(".notice", "no query reads speeds");

            browser.click("nav a", "Queries");
            browser.type("textarea", "SELECT car, COMPLETENESS() AS status, MAX(sped)");
            browser.type("textarea", Keys.ENTER, "FROM speeds [TUMBLE 1 MINUTE] GROUP BY car INCLUDE EMPTY");
            browser.await(".problem", "1:43 unknown column 'sped'; did you mean 'speed'?");
            assertThat(browser.texts("mark")).containsExactly("sped");
            browser.type("textarea", Keys.UP, Keys.END, Keys.LEFT, Keys.LEFT, "e");
            browser.click("button", "Run");
            browser.await(".results tr.unknown", EVIL + " ○ UNKNOWN NULL");
            assertThat(browser.texts(".results tbody tr"))
                    .containsExactly(
                            "a ● COMPLETE 50", EVIL + " ○ UNKNOWN NULL", "a ● COMPLETE 50", EVIL + " ● COMPLETE 200");
            browser.await(".plan tr", "weir.files 4");

            browser.click("nav a", "Completeness");
            browser.click(".outage", "still out, 1 min");
            browser.await(".line[aria-selected=true]", EVIL + " 50% ◐");
            assertThat(browser.texts(".line[aria-selected=true] .run")).hasSize(2);
            server.append("speeds.csv", minute(3, "a", EVIL) + minute(4, "a"));
            browser.await(".outage", EVIL + " 2 min from 2026-03-02 08:01:00");

            browser.click("nav a", "Quality");
            browser.await("tbody tr", EVIL + " 0 tooFast: speed = 200.0");
            browser.click("nav a", "Dropped");
            browser.await("td code", EVIL);
            browser.click("nav a", "Plug-ins");
            browser.await("tbody tr", "window tumble weir.windows");
        }
        browser.await(".alarm", "The server does not answer");
    }

    @Test
    void aLabelThatLateRowsRaiseIsShownOnceInItsPlaceAndMarked() throws Exception {
        try (var server = new ServerUnderTest(folder)) {
            server.write("cars.csv", "car\na\nb\n");
            server.write(
                    "speeds.csv",
                    "ts,car,speed\n" + minute(0, "a", "b") + minute(1, "a") + minute(2, "a", "b") + minute(3, "a", "b")
                            + minute(4, "a", "b"));
            server.run(
                    """
                    CREATE TABLE cars (car STRING) WITH (path = 'cars.csv');
                    CREATE STREAM speeds (ts TIMESTAMP, car STRING, speed DOUBLE) ORDER BY ts SLACK 0s LATE 1 HOUR WITH (path = 'speeds.csv', follow = true);
                    CREATE HIERARCHY ON speeds (car) FROM cars;
                    CREATE COMPLETENESS ON speeds WITH (every = '1 minute');
                    CREATE QUERY changes AS %1$s EMIT CHANGES;
                    CREATE MATERIALIZED VIEW counts AS %1$s;""".formatted(
                                    "SELECT window_start, COUNT(*) AS n, COMPLETENESS() AS status FROM speeds [TUMBLE 2 MINUTES]"));
            browser.driver.get(server.address + "#token=" + server.token);
            browser.click("nav a", "Queries");
            browser.await(".results tr.partial", "08:00:00Z 3 ◐ PARTIAL");
            browser.await(".results tr.complete", "08:02:00Z 4 ● COMPLETE");

            server.append("speeds.csv", minute(1, "b"));

            for (String name : List.of("changes", "counts")) {
                browser.click(".list button", name);
                browser.await(".bar h2", name);
                browser.await(".results tr.complete.revised", "was PARTIAL");
                assertThat(browser.texts(".results tbody tr"))
                        .containsExactly(
                                "2026-03-02T08:02:00Z 4 ● COMPLETE",
                                "2026-03-02T08:00:00Z 4 ● COMPLETE ↻ revised, was PARTIAL");
            }
            browser.click(".bar button", "Select");
            browser.await(".bar", "ended");
            browser.await(".results tr.complete", "08:00:00Z 4 ● COMPLETE");
        }
    }

    /** The picture is worked out in the browser from outages, and the engine's labels from the evidence. */
    @Test
    void theReportOfTenThousandLeavesAgreesWithTheEnginesOwnCoverage() throws Exception {
        Files.writeString(folder.resolve("fleet.cql"), """
        CREATE TABLE fleet (line STRING, vehicle STRING) WITH (transport = 'generator', devices = 10000, roster = true);
        CREATE STREAM reports (ts TIMESTAMP, vehicle STRING) ORDER BY ts
          WITH (transport = 'generator', devices = 10000, every = '1 minute', length = '20 minutes', outages = 0.1, seed = 5);
        CREATE HIERARCHY ON reports (line, vehicle) FROM fleet;
        CREATE COMPLETENESS ON reports WITH (every = '1 minute');
        SELECT line, FLOOR(COVERAGE() * 1000) / 10, COMPLETENESS(), '</script><script>' FROM reports GROUP BY line""");
        var expected = new HashSet<String>();
        InstalledPrograms.succeed(InstalledPrograms.command(
                        folder, InstalledPrograms.WEIR, "run", "fleet.cql", "--report", "fleet.html"))
                .lines()
                .map(line -> line.split(",", -1))
                .filter(cells -> cells.length >= 4)
                .forEach(cells -> expected.add("▸ line " + cells[0] + " 4 devices " + cells[1] + "% "
                        + (cells[2].equals("COMPLETE") ? "●" : "◐")));

        browser.driver.get(folder.resolve("fleet.html").toUri().toString());
        browser.await(".figure", "10,000 devices");
        browser.click(".more", "2,450 more");
        assertThat(browser.texts(".line[aria-level='2']"))
                .hasSize(150)
                .isSubsetOf(expected)
                .anyMatch(line -> line.endsWith("●"))
                .anyMatch(line -> line.endsWith("◐"));
        browser.type("input[type=search]", "2500c");
        assertThat(browser.texts(".line .text")).containsExactly("reports", "line 2500", "vehicle 2500C");
        browser.click("nav a", "Results");
        browser.await(".results td", "</script><script>");
        assertThat(browser.driver.executeScript("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
    }

    private static String minute(int minute, String... cars) {
        return Stream.of(cars)
                .map(car -> "2026-03-02 08:0" + minute + "," + car + "," + (car.equals(EVIL) ? 200 : 50) + "\n")
                .collect(Collectors.joining());
    }
}
