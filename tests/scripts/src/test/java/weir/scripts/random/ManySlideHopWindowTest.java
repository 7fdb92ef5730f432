package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.scripts.StockWorkbench;

class ManySlideHopWindowTest {
    @TempDir
    Path folder;

    /** Without the optimiser, each window is given all its rows. With it, long windows are merged from blocks of slices. */
    @Test
    void aWindowOfManySlidesGivesWhatItsRowsDo() {
        SeededTrials.run(12, (seed, report) -> {
            var random = new Random(seed * 7919);
            var rows = new StringBuilder("ts,k,v\n");
            long time = -random.nextInt(300);
            for (int row = 0; row < 250; row++) {
                time += random.nextInt(20) == 0 ? random.nextInt(100) : random.nextInt(4);
                rows.append(time)
                        .append(",k")
                        .append(random.nextInt(4))
                        .append(',')
                        .append(random.nextInt(9))
                        .append('\n');
            }
            StockWorkbench.write(folder.resolve("s.csv"), rows.toString());
            int slide = 1 + random.nextInt(5);
            String text = """
                    CREATE STREAM s (ts BIGINT, k STRING, v BIGINT) ORDER BY ts WITH (path = 's.csv');
                    SELECT window_end, k, COUNT(*), SUM(v), AVG(v), FIRST(v), LAST(v), MEDIAN(v), COUNT(DISTINCT v)
                    FROM s [RANGE %d SLIDE %d] GROUP BY k""".formatted(slide * (7 + random.nextInt(100)) + random.nextInt(2), slide);
            report.append(text);
            Script script = StockWorkbench.script(text, folder);
            assertThat(new Kit(StockWorkbench.STOCK)
                            .shaken(script, Map.of(), 7, seed)
                            .rows())
                    .isEqualTo(StockWorkbench.STOCK
                            .run(script, Map.of("optimiser", "off"))
                            .rows());
        });
    }
}
