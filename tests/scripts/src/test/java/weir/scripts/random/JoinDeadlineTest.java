package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.JoinType;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

/** Each left row has a deadline of its own, so rows leave in another order than they came. The oracle tries all pairs. */
class JoinDeadlineTest {
    private static final int ROWS = 1500;

    @TempDir
    Path folder;

    @TempDir
    Path spool;

    private record DatedRow(long ts, long id, Long k, Long due) {}

    @Test
    void itGivesWhatAllPairsWouldInTheHeapAndOnDisk() {
        SeededTrials.run(8, (seed, report) -> {
            var choices = new SeededChoices(seed);
            JoinType type = List.of(JoinType.values()).get((int) (seed % JoinType.values().length));
            boolean keyed = !choices.oneIn(4);
            int least = choices.from(-60, 20);
            List<DatedRow> rows = write(choices, keyed ? 400 : 30);
            report.append("SELECT a.id, b.id FROM s AS a %s JOIN s AS b ON %s AND b.ts >= a.ts + %d AND b.ts <= a.due"
                    .formatted(type, keyed ? "a.k = b.k" : "a.k > b.k", least));
            Script script = StockWorkbench.script(
                    "CREATE STREAM s (ts BIGINT, id BIGINT, k BIGINT, due BIGINT) ORDER BY ts SLACK 0 WITH (path = 's.csv');"
                            + report,
                    folder);

            Outcome inHeap = StockWorkbench.STOCK.run(script, Map.of());
            Outcome spilled = StockWorkbench.STOCK.run(
                    script, Map.of("max_state", "160 KB", "batch_size", "100", "spool_folder", spool.toString()));

            assertThat(IntStream.range(0, inHeap.rows().size())
                            .mapToObj(row -> inHeap.times().get(row) + " "
                                    + inHeap.rows().get(row))
                            .sorted())
                    .isEqualTo(
                            expected(rows, type, keyed, least).stream().sorted().toList());
            assertThat(inHeap.times()).isSorted();
            assertThat(spilled.rows()).isEqualTo(inHeap.rows());
        });
    }

    private static List<String> expected(List<DatedRow> rows, JoinType type, boolean keyed, int least) {
        var results = new ArrayList<String>();
        var rightMatched = new boolean[ROWS];
        for (DatedRow a : rows) {
            int before = results.size();
            for (DatedRow b : rows) {
                boolean keysMatch = a.k != null && b.k != null && (keyed ? a.k.equals(b.k) : a.k > b.k);
                if (keysMatch && a.due != null && b.ts >= a.ts + least && b.ts <= a.due) {
                    results.add(Math.max(a.ts, b.ts) + " " + List.of(a.id, b.id));
                    rightMatched[(int) b.id] = true;
                }
            }
            if (results.size() == before && type.keepsLeft()) {
                results.add(Math.max(a.ts, a.due == null ? 0 : a.due) + " " + Arrays.asList(a.id, null));
            }
        }
        rows.stream()
                .filter(b -> type.keepsRight() && !rightMatched[(int) b.id])
                .forEach(b -> results.add((b.ts + Math.max(0, -least)) + " " + Arrays.asList(null, b.id)));
        return results;
    }

    private List<DatedRow> write(SeededChoices choices, int longestWait) {
        var rows = new ArrayList<DatedRow>();
        var csv = new StringBuilder("ts,id,k,due\n");
        for (long id = 0, time = 0; id < ROWS; id++, time += choices.from(0, 1)) {
            var row = new DatedRow(
                    time,
                    id,
                    choices.oneIn(30) ? null : (Long) (long) choices.from(1, 300),
                    choices.oneIn(30) ? null : (Long) (time + choices.from(-20, longestWait)));
            rows.add(row);
            csv.append(time + "," + id + "," + Objects.toString(row.k, "") + "," + Objects.toString(row.due, ""))
                    .append('\n');
        }
        StockWorkbench.write(folder.resolve("s.csv"), csv.toString());
        return rows;
    }
}
