package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Outcome;
import weir.kit.RestartingScriptRunner;
import weir.scripts.StockWorkbench;

class RandomRestartEquivalenceTest {
    @TempDir
    Path folder;

    @TempDir
    Path data;

    private int restarts;

    @Test
    void restartsChangeNoRowLabelOrCountOfLosses() {
        SeededTrials.run(40, (seed, report) -> {
            var choices = new SeededChoices(seed);
            List<GeneratedFleet> fleets =
                    List.of(GeneratedFleet.random("a", choices), GeneratedFleet.random("b", choices));
            RandomQuery query = RandomQuery.thatCanBeLabelled(choices);
            String text = GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder))
                    + query.sql(", COMPLETENESS() AS status");
            report.append(SeededTrials.filesIn(folder)).append(text);
            Script script = StockWorkbench.script(text, folder);

            Outcome undisturbed = StockWorkbench.STOCK.run(script, Map.of());
            var restarted = new RestartingScriptRunner(
                    StockWorkbench.STOCK,
                    script,
                    Map.of("batch_size", choices.of("1", "3", "50")),
                    data.resolve("seed" + seed),
                    () -> 1 + choices.from(0, 1 + undisturbed.rows().size() / 2));
            assertThat(restarted.rows()).isEqualTo(undisturbed.rows());
            assertThat(restarted.summary()).isEqualTo(undisturbed.summary());
            restarts += restarted.restarts();
        });
        assertThat(restarts).isGreaterThan(40);
    }
}
