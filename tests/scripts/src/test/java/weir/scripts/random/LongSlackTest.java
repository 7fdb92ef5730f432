package weir.scripts.random;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.data.Batch;
import weir.api.operator.Losses;
import weir.api.operator.Operator;
import weir.api.operator.Output;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.kit.Workbench;
import weir.kit.WrappedOperatorKind;
import weir.scripts.StockWorkbench;
import weir.support.rows.CompositeState;

/** Under a slack of many windows, neither spilling nor restoring changes an early result. A restored step works out all its labels afresh. */
class LongSlackTest {
    private static final int SLACK = 150;
    private static final int END = 500;
    private static final int BEAT = 7;
    private static final int STATED = 40;
    private static final List<String> DEVICES = List.of("a", "b", "c", "d");

    private record Line(long arrival, String text) {}

    @TempDir
    Path folder;

    @Test
    void revisionsAreTheSameOnDiskAndEndInTheFinalResult() {
        SeededTrials.run(6, (seed, report) -> {
            var choices = new SeededChoices(seed);
            String select = declare(choices, (int) (seed % 6)) + select(choices);
            report.append(SeededTrials.filesIn(folder)).append(select);
            var script = StockWorkbench.script(select + " EMIT CHANGES", folder);
            Outcome inHeap = StockWorkbench.STOCK.run(script, Map.of());
            assertSame(
                    "spilled", spilling(seed).run(script, Map.of("batch_size", choices.of("3", "10", "40"))), inHeap);
            assertSame("shaken", new Kit(StockWorkbench.STOCK).shaken(script, Map.of(), 8, seed), inHeap);
            assertThat(net(inHeap))
                    .containsExactlyInAnyOrderElementsOf(
                            StockWorkbench.run(select, folder).rows());
        });
    }

    /** It shows the rows around the first difference. */
    private static void assertSame(String how, Outcome actual, Outcome expected) {
        int first = Arrays.mismatch(actual.rows().toArray(), expected.rows().toArray());
        assertThat(actual.rows().stream().skip(Math.max(0, first - 2)).limit(8).toList())
                .as("%s, near row %d", how, first)
                .isEqualTo(expected.rows().stream()
                        .skip(Math.max(0, first - 2))
                        .limit(8)
                        .toList());
    }

    private static List<List<Object>> net(Outcome changes) {
        var rows = new ArrayList<List<Object>>();
        for (List<Object> change : changes.rows()) {
            List<Object> row = change.subList(1, change.size());
            assertThat(change.get(0).equals("insert") ? rows.add(row) : rows.remove(row))
                    .isTrue();
        }
        return rows;
    }

    private static String select(SeededChoices choices) {
        String window = choices.of("[TUMBLE 20]", "[TUMBLE 20]", "[RANGE 30 SLIDE 15]");
        String labels = choices.of(
                "COMPLETENESS() AS status",
                "COVERAGE() AS coverage, MISSING_ROWS() AS missing",
                "MISSING_PARTS() AS parts");
        return choices.of(
                        "SELECT window_start, k, COUNT(*), MAX(v), %s FROM s %s GROUP BY k",
                        "SELECT window_start, k, COUNT(*), %s FROM s %s GROUP BY k INCLUDE EMPTY",
                        "SELECT window_start, g, MEDIAN(v), %s FROM s %s GROUP BY g",
                        "SELECT window_start, g, v, %s FROM s %s GROUP BY g, v HAVING COUNT(*) < 2",
                        "SELECT window_start, SUM(v), %s FROM s %s",
                        "SELECT window_start, k, SUM(v) AS total, %s FROM s %s GROUP BY k ORDER BY total, k LIMIT 2",
                        "SELECT l.k, COUNT(*), %s FROM s %2$s AS l JOIN s %2$s AS r ON l.k = r.k AND l.v < r.v GROUP BY l.k")
                .formatted(labels, window);
    }

    /** Rows are lost, repeated, unreadable or a stranger's, and come at any time within the slack or just past it. */
    private String declare(SeededChoices choices, int evidence) {
        int jitter = evidence == 0 ? 0 : 1;
        var lines = new ArrayList<Line>();
        var statements = new ArrayList<Line>();
        for (String device : DEVICES) {
            var counts = new int[END / STATED + 1];
            for (int beat = 1; beat * BEAT < END; beat++) {
                long time = (long) beat * BEAT + choices.from(0, jitter);
                counts[(int) time / STATED]++;
                String key = choices.oneIn(150) ? choices.of("", "stranger") : device;
                for (int copies = choices.oneIn(30) ? choices.of(0, 0, 2) : 1; copies > 0; copies--) {
                    long delay = choices.oneIn(8) ? choices.from(0, SLACK + 20) : 0;
                    String shown = choices.oneIn(300) ? "?" : Long.toString(time);
                    lines.add(new Line(time + delay, shown + "," + key + "," + choices.from(0, 3) + "," + beat));
                }
            }
            for (int part = 0; part < counts.length; part++) {
                long said = (part + 1L) * STATED + choices.from(0, SLACK / 2);
                statements.add(new Line(
                        said,
                        "%d,%s,%d,%d,%s"
                                .formatted(
                                        said,
                                        device,
                                        part * STATED,
                                        (part + 1) * STATED,
                                        evidence == 3 ? "" : counts[part])));
            }
        }
        write("s.csv", "ts,k,v,seq", lines);
        write("said.csv", "ts,k,since,until,row_count", statements);
        StockWorkbench.write(folder.resolve("fleet.csv"), "g,k\np,a\np,b\nq,c\nq,d\n");
        String sequence = "CREATE COMPLETENESS ON s WITH (sequence = 'seq');";
        String stated = "CREATE COMPLETENESS ON s FROM said WITH (max_statement = '%d');".formatted(STATED);
        return """
                CREATE TABLE fleet (g STRING, k STRING) WITH (path = 'fleet.csv');
                CREATE STREAM s (ts BIGINT, k STRING, v BIGINT, seq BIGINT) ORDER BY ts SLACK %d WITH (path = 's.csv', on_error = 'drop');
                CREATE STREAM said (ts BIGINT, k STRING, since BIGINT, until BIGINT, row_count BIGINT) ORDER BY ts SLACK 0 WITH (path = 'said.csv');
                CREATE HIERARCHY ON s (g, k) FROM fleet;
                """.formatted(SLACK)
                + switch (evidence) {
                    case 0, 1 ->
                        "CREATE COMPLETENESS ON s WITH (every = '%d', tolerance = '%d', stamped = '%s');"
                                .formatted(BEAT, jitter, choices.of("start", "end"));
                    case 2 -> sequence;
                    case 3, 4 -> stated;
                    default -> sequence + stated;
                };
    }

    private void write(String file, String header, List<Line> lines) {
        StockWorkbench.write(
                folder.resolve(file),
                lines.stream()
                        .sorted(Comparator.comparingLong(Line::arrival))
                        .map(Line::text)
                        .collect(joining("\n", header + "\n", "\n")));
    }

    private static Workbench spilling(long seed) {
        return StockWorkbench.STOCK.wrapping(kind -> new WrappedOperatorKind(kind, (step, context) -> {
            Operator operator = kind.create(step, context);
            return operator instanceof Operator.Stateless
                    ? operator
                    : new SpillingOften(operator, new SplittableRandom(seed));
        }));
    }

    private record SpillingOften(Operator operator, SplittableRandom random) implements Operator, CompositeState {
        @Override
        public void accept(int input, Batch rows, Output out) {
            operator.accept(input, rows, out);
            maybeSpill();
        }

        @Override
        public void lose(int input, Losses losses, Output out) {
            operator.lose(input, losses, out);
        }

        @Override
        public long advance(long watermark, Output out) {
            long own = operator.advance(watermark, out);
            maybeSpill();
            return own;
        }

        private void maybeSpill() {
            if (random.nextInt(4) == 0) {
                operator.spill();
            }
        }

        @Override
        public long deadline() {
            return operator.deadline();
        }

        @Override
        public List<Operator> parts() {
            return List.of(operator);
        }
    }
}
