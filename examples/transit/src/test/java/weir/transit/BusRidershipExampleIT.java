package weir.transit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import weir.api.engine.Job;
import weir.api.engine.LossSummary;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.api.syntax.ScriptFile;
import weir.launcher.felix.EmbeddedWeir;

class BusRidershipExampleIT {
    private static String csv;

    @BeforeAll
    static void runTheExample() throws InterruptedException {
        var printed = new ByteArrayOutputStream();
        var warnings = new CopyOnWriteArrayList<String>();
        try (var weir = EmbeddedWeir.start();
                Session session = weir.engine().open(Map.of(), warnings::add)) {
            Job job = session.prepare(ScriptFile.read(Path.of("ridership.cql"), Options.NONE));
            job.queries().get(0).print("csv", Map.of(), printed);
            job.start();
            job.await();
            assertThat(job.queries().get(0).status()).isEqualTo(Query.Status.of(Query.State.ENDED));
            assertThat(LossSummary.of(job.intakes())).isEmpty();
        }
        assertThat(warnings).isEmpty();
        csv = printed.toString(StandardCharsets.UTF_8);
    }

    @Test
    void theTableShowsTheOutageTheStuckReaderAndTheTrueZero() {
        assertThat(csv).isEqualTo("""
                hour,bus,boardings,status,coverage,genuine,trust
                2026-03-02T06:00:00Z,1A,25,COMPLETE,1,1,yes
                2026-03-02T06:00:00Z,1B,21,COMPLETE,1,1,yes
                2026-03-02T06:00:00Z,2A,12,COMPLETE,1,1,yes
                2026-03-02T06:00:00Z,2B,17,COMPLETE,1,1,yes
                2026-03-02T07:00:00Z,1A,47,COMPLETE,1,1,yes
                2026-03-02T07:00:00Z,1B,57,COMPLETE,1,1,yes
                2026-03-02T07:00:00Z,2A,29,PARTIAL,0.6,1,NO: scans missing
                2026-03-02T07:00:00Z,2B,46,COMPLETE,1,1,yes
                2026-03-02T08:00:00Z,1A,54,COMPLETE,1,1,yes
                2026-03-02T08:00:00Z,1B,140,COMPLETE,1,0.16,NO: reader stuck
                2026-03-02T08:00:00Z,2A,0,UNKNOWN,0,,NO: no news
                2026-03-02T08:00:00Z,2B,39,COMPLETE,1,1,yes
                2026-03-02T09:00:00Z,1A,19,COMPLETE,1,1,yes
                2026-03-02T09:00:00Z,1B,22,COMPLETE,1,1,yes
                2026-03-02T09:00:00Z,2A,16,PARTIAL,0.42,1,NO: scans missing
                2026-03-02T09:00:00Z,2B,0,COMPLETE,1,,yes: a true zero
                """);
    }

    @Test
    void theReadmeShowsRowsOfTheTable() throws IOException {
        List<String> shown = Files.readAllLines(Path.of("../../README.md")).stream()
                .filter(line -> line.startsWith("2026-03-02T"))
                .map(line ->
                        line.replaceAll("[●◐○] ", "").replaceAll(" {2,}", ",").replace("NULL", ""))
                .toList();

        assertThat(shown).hasSize(5).isSubsetOf(csv.lines().toList());
    }

    @Test
    void aCountIsTrustedOnlyIfThatManyPeopleReallyBoarded() {
        List<GeneratedMorning.CardScan> boardings = GeneratedMorning.boardings();

        assertThat(csv.lines().skip(1).map(line -> line.split(",", -1)))
                .hasSize(16)
                .allSatisfy(row -> {
                    long boarded = boardings.stream()
                            .filter(scan ->
                                    scan.time().truncatedTo(ChronoUnit.HOURS).equals(Instant.parse(row[0])))
                            .filter(scan -> scan.bus().equals(row[1]))
                            .count();
                    assertThat(row[6].startsWith("NO") || Long.parseLong(row[2]) == boarded)
                            .as(String.join(",", row))
                            .isTrue();
                });
    }
}
