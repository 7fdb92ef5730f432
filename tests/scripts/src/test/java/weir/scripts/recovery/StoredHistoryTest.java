package weir.scripts.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.engine.Query;
import weir.kit.StoredDataFolderFixture;
import weir.kit.Tail;
import weir.scripts.StockWorkbench;

/** A data folder of format 2, halfway through its readings: a kept history, results that can still be revised, and a materialized view. */
class StoredHistoryTest {
    private static final StoredDataFolderFixture FIXTURE = new StoredDataFolderFixture("history");
    private static final int HALFWAY = 70;

    @TempDir
    Path root;

    private final List<String> readings = readings();

    @Test
    void itOpensAndFinishesAsAnUndisturbedRunDid() throws Exception {
        if (FIXTURE.isToBeStored()) {
            store();
        }
        var tape = new ReplayableTransport();
        // What was read before the checkpoint must not be needed again.
        tape.lines.addAll(Collections.nCopies(HALFWAY, "spoilt"));
        try (var weir =
                new SessionInDataFolder(StockWorkbench.STOCK.with(tape), FIXTURE.unpackTo(root.resolve("data")))) {
            weir.open().resume();
            assertThat(finish(weir, tape))
                    .isEqualTo(FIXTURE.results())
                    .hasSize(6)
                    .allSatisfy(
                            (name, text) -> assertThat(text.lines()).as(name).hasSizeGreaterThan(2));
        }
    }

    private void store() throws Exception {
        Map<String, String> undisturbed;
        var whole = new ReplayableTransport();
        try (SessionInDataFolder weir = begin(whole, "undisturbed")) {
            undisturbed = finish(weir, whole);
        }
        var half = new ReplayableTransport();
        try (SessionInDataFolder weir = begin(half, "stored")) {
            half.lines.addAll(readings.subList(0, HALFWAY));
            Tail.await(
                    "half was read",
                    () -> weir.session.intakes().stream()
                                    .filter(intake -> intake.read() == HALFWAY)
                                    .count()
                            == 2);
            weir.checkpoint();
            FIXTURE.store(weir.folder, undisturbed);
        }
    }

    private SessionInDataFolder begin(ReplayableTransport tape, String name) throws IOException {
        var weir = new SessionInDataFolder(StockWorkbench.STOCK.with(tape), FIXTURE.copyGivenTo(root.resolve(name)));
        weir.open().start(weir.read("script.cql"));
        return weir;
    }

    /** The net of each file, and the rows of the view and of the history. */
    private Map<String, String> finish(SessionInDataFolder weir, ReplayableTransport tape) throws Exception {
        tape.lines.addAll(readings.subList(tape.lines.size(), readings.size()));
        tape.ended = true;
        for (Query query : weir.session.queries()) {
            weir.await(query.name(), Query.State.ENDED);
        }
        var results = new TreeMap<String, String>();
        StoredDataFolderFixture.textsIn(weir.folder.resolve("out"))
                .forEach((file, text) -> results.put(
                        file, text.startsWith("op,") ? String.join("\n", LiveRevisionTest.netOf(text)) : text));
        results.put("view", String.join("\n", weir.select("SELECT * FROM steps ORDER BY 1, 2")));
        results.put(
                "history",
                String.join("\n", weir.select("SELECT window_start, SUM(v), COVERAGE() FROM HISTORY(s) [TUMBLE 50]")));
        return results;
    }

    /** Three devices report every 5 ticks. Some rows never come, some come late, and some come again with another value. */
    private static List<String> readings() {
        var random = new Random(1);
        var byArrival = new TreeMap<Double, String>();
        for (int time = 0; time < 250; time += 5) {
            for (String device : List.of("a", "b", "c")) {
                for (int copy = random.nextInt(6) == 0 ? random.nextInt(3) : 1; copy > 0; copy--) {
                    byArrival.put(
                            time + random.nextDouble() * (random.nextInt(4) == 0 ? 70 : 4),
                            "{\"ts\": %d, \"k\": \"%s\", \"v\": %d}".formatted(time, device, random.nextInt(9)));
                }
            }
        }
        return List.copyOf(byArrival.values());
    }
}
