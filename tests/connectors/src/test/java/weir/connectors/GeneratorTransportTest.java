package weir.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.generator.GeneratorTransport;
import weir.kit.Kit;
import weir.kit.Outcome;

class GeneratorTransportTest {
    private static final String FAULTS =
            "length = '20 minutes', outages = 0.2, outage_length = '1 minute', disorder = '25 seconds', bad_values = 0.1";

    @TempDir
    Path folder;

    @Test
    void theManualsExampleGivesWhatItSays() throws IOException {
        List<String> blocks = Pattern.compile("(?s)```\\w+\n(.*?)```")
                .matcher(Files.readString(Path.of("../../docs/generator.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(RunningScript.run(folder, blocks.get(0)).csv()).isEqualTo(blocks.get(1));
    }

    @Test
    void theSeedDecidesTheRowsAndTheBatchSizeDoesNot() {
        String script = transit(FAULTS + ", seed = 5") + "SELECT * FROM s;";
        Outcome rows = new Kit(RunningScript.BENCH).check(new Script("test.cql", script, folder), Map.of());
        assertThat(rows.summary()).isEmpty();
        assertThat(rows.rows()).hasSizeBetween(1000, 1300);
        assertThat(RunningScript.run(folder, script.replace("seed = 5", "seed = 6"))
                        .rows())
                .isNotEqualTo(rows.rows());
    }

    @Test
    void faultsLeaveTheOtherRowsAsTheyWere() {
        Outcome clean = RunningScript.run(folder, transit("length = '20 minutes'") + "SELECT * FROM s;");
        assertThat(clean.rows()).hasSize(12 * 120);
        assertThat(new HashSet<>(clean.rows()))
                .containsAll(RunningScript.run(folder, transit(FAULTS) + "SELECT * FROM s WHERE NOT faulty;")
                        .rows());
        assertThat(RunningScript.run(
                                folder,
                                transit(FAULTS) + "SELECT * FROM s WHERE faulty <> (boardings < 0 OR speed > 100);")
                        .rows())
                .isEmpty();
        assertThat(RunningScript.run(folder, transit(FAULTS) + "SELECT * FROM s WHERE faulty;")
                        .rows())
                .hasSizeBetween(80, 160);
    }

    @Test
    void disorderMakesRowsLateUnderTooShortASlack() {
        String script = transit(FAULTS).replace("SLACK 25", "SLACK 5") + "SELECT DISTINCT reason FROM DROPPED(s);";
        assertThat(RunningScript.run(folder, script).rows()).isNotEmpty().containsOnly(List.of("late"));
    }

    @Test
    void theRosterMatchesTheTraffic() {
        assertThat(RunningScript.run(folder, """
                CREATE TABLE roads (road STRING, section STRING, detector STRING)
                  WITH (transport = 'generator', scenario = 'traffic', devices = 7, roster = true);
                CREATE STREAM s (ts TIMESTAMP, detector STRING, cars BIGINT FROM 'vehicles', speed DOUBLE, occupancy DOUBLE) ORDER BY ts
                  WITH (transport = 'generator', scenario = 'traffic', devices = 7, every = '1 minute', length = '4 hours');
                CREATE HIERARCHY ON s (road, section, detector) FROM roads;
                CREATE COMPLETENESS ON s WITH (every = '1 minute');
                SELECT section, COUNT(*) AS n, COMPLETENESS() AS status FROM s [TUMBLE 2 HOURS]
                WHERE cars >= 0 AND speed > 0 AND occupancy < 100 GROUP BY section;
                """).csv())
                .isEqualTo("section,n,status\n"
                        + "R1-1,240,COMPLETE\nR1-2,240,COMPLETE\nR1-3,240,COMPLETE\nR2-1,120,COMPLETE\n".repeat(2));
    }

    @Test
    void itGoesOnFromAnyPosition() throws Exception {
        var stream = new SourceAndSinkFixtureFactory(new GeneratorTransport(), folder, transit(FAULTS));
        RecordByRecordReader reader = stream.open();
        var resumed = new ArrayList<String>();
        while (resumed.size() < 300) {
            resumed.add(reader.next());
            reader = stream.open(reader.leave());
        }
        assertThat(resumed).isEqualTo(stream.open().next(300));
    }

    @Test
    void aLiveStreamKeepsItsPaceAndNeverPassesTheClock() throws Exception {
        var now = new AtomicReference<>(Instant.ofEpochSecond(100));
        InstantSource time = now::get;
        var stream = new SourceAndSinkFixtureFactory(
                new GeneratorTransport(),
                RunningScript.BENCH.at(time.withZone(ZoneOffset.UTC)),
                folder,
                "CREATE STREAM s (ts TIMESTAMP) WITH (transport = 'generator', devices = 1, start = '1970-01-01', pace = 10);");
        try (RecordByRecordReader reader = stream.open()) {
            assertThat(reader.next()).isEqualTo("0");
            now.set(Instant.ofEpochSecond(102));
            assertThat(reader.next(2)).containsExactly("10000", "20000");
            assertThat(reader.source.read(10).size()).isZero();
            assertThat(reader.source.isCaughtUp(0)).isFalse();
            now.set(Instant.ofEpochSecond(125));
            assertThat(reader.next(10)).endsWith("120000");
            reader.quietUntilCaughtUp();
        }
    }

    @Test
    void aLiveStreamStartsAtTheClock() throws Exception {
        try (var runningScript = new RunningScript(
                folder,
                "CREATE STREAM s (ts TIMESTAMP, vehicle STRING) WITH (transport = 'generator', devices = 2); SELECT * FROM s;")) {
            assertThat(runningScript.tail.next(2)).containsExactly("1893456000000 1A", "1893456000000 1B");
        }
    }

    @Test
    void slipsAreRefusedWithTheirCure() {
        assertThatThrownBy(() -> RunningScript.run(folder, transit(FAULTS).replace("boardings", "bordings")))
                .hasMessageContaining("did you mean 'boardings'?");
        assertThatThrownBy(() -> RunningScript.run(folder, transit(FAULTS).replace("speed DOUBLE", "speed STRING")))
                .hasMessageContaining("speed is a DOUBLE");
        assertThatThrownBy(() -> RunningScript.run(folder, transit("outages = 20")))
                .hasMessageContaining("outages must be from 0 to 1");
        assertThatThrownBy(() -> RunningScript.run(folder, transit("every = 10")))
                .hasMessageContaining("every must be a duration with a unit");
        assertThatThrownBy(() -> RunningScript.run(folder, transit(FAULTS + ", pace = 2")))
                .hasMessageContaining("leave out pace or length");
    }

    private static String transit(String options) {
        return """
                CREATE STREAM s (ts TIMESTAMP, vehicle STRING, seq BIGINT, stop BIGINT, boardings BIGINT, speed DOUBLE, faulty BOOLEAN)
                  ORDER BY ts SLACK 25 SECONDS WITH (transport = 'generator', %s);
                """.formatted(options);
    }
}
