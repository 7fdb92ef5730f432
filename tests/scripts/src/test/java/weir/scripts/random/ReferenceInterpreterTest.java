package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;

class ReferenceInterpreterTest {
    @TempDir
    Path folder;

    @Test
    void randomQueriesAgreeWithTheReferenceInterpreter() {
        compare(250, RandomQuery::random);
    }

    @Test
    void aSubqueryOverAContinuousWindowIsARelation() {
        compare(80, RandomQuery::overARelation);
    }

    @Test
    void aJoinThatBoundsTheTimesGivesWhatAllPairsWould() {
        compare(80, RandomQuery::overAnIntervalJoin);
    }

    private void compare(int trials, Function<SeededChoices, RandomQuery> queries) {
        var kit = new Kit(StockWorkbench.STOCK);
        SeededTrials.run(trials, (seed, report) -> {
            var choices = new SeededChoices(seed);
            var text = new StringBuilder();
            ReferenceInterpreterInput referenceInput = ReferenceInterpreterInput.write(choices, folder, text);
            RandomQuery query = queries.apply(choices);
            Script script = StockWorkbench.script(text.append(query.sql("")).toString(), folder);
            report.append(SeededTrials.filesIn(folder)).append(text);

            Outcome optimised = StockWorkbench.STOCK.run(script, Map.of());
            Outcome plain = StockWorkbench.STOCK.run(script, Map.of("optimiser", "off"));
            Outcome shaken = kit.shaken(script, Map.of(), choices.of(1, 2, 5), seed);

            List<List<Object>> expected = query.expected(referenceInput);
            assertThat(query.actual(optimised)).as("optimised").containsExactlyInAnyOrderElementsOf(expected);
            assertThat(query.actual(plain)).as("not optimised").containsExactlyInAnyOrderElementsOf(expected);
            assertThat(shaken.rows()).as("shaken").isEqualTo(optimised.rows());
        });
    }
}
