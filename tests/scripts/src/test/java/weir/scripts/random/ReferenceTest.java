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
import weir.scripts.Bench;

class ReferenceTest {
    @TempDir
    Path folder;

    @Test
    void randomQueriesAgreeWithTheReferenceInterpreter() {
        compare(400, RandomQuery::random);
    }

    @Test
    void aSubqueryOverAContinuousWindowIsARelation() {
        compare(80, RandomQuery::overARelation);
    }

    @Test
    void aJoinThatBoundsTheTimesGivesWhatAllPairsWould() {
        compare(80, RandomQuery::overAnIntervalJoin);
    }

    private void compare(int trials, Function<Dice, RandomQuery> queries) {
        var kit = new Kit(Bench.STOCK);
        Trials.run(trials, (seed, report) -> {
            var dice = new Dice(seed);
            var text = new StringBuilder();
            World world = World.write(dice, folder, text);
            RandomQuery query = queries.apply(dice);
            Script script = Bench.script(text.append(query.sql("")).toString(), folder);
            report.append(Trials.filesIn(folder)).append(text);

            Outcome optimised = Bench.STOCK.run(script, Map.of());
            Outcome plain = Bench.STOCK.run(script, Map.of("optimiser", "off"));
            Outcome shaken = kit.shaken(script, Map.of(), dice.of(1, 2, 5), seed);

            List<List<Object>> expected = query.expected(world);
            assertThat(query.actual(optimised)).as("optimised").containsExactlyInAnyOrderElementsOf(expected);
            assertThat(query.actual(plain)).as("not optimised").containsExactlyInAnyOrderElementsOf(expected);
            assertThat(shaken.rows()).as("shaken").isEqualTo(optimised.rows());
        });
    }
}
