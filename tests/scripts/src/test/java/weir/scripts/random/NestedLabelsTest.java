package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.scripts.Bench;

/** A COMPLETE row is a true one also over a relation's subquery, and over an outer join whose NULL rows speak of their future. */
class NestedLabelsTest {
    @TempDir
    Path folder;

    private int complete;
    private int caught;

    @Test
    void overARelation() {
        compare(RandomQuery::overARelation);
    }

    @Test
    void overAnIntervalJoin() {
        compare(RandomQuery::overAnIntervalJoin);
    }

    private void compare(Function<Dice, RandomQuery> queries) {
        Trials.run(100, (seed, report) -> {
            var dice = new Dice(seed);
            List<Fleet> fleets = List.of(Fleet.random("a", dice), Fleet.random("b", dice));
            RandomQuery query = queries.apply(dice);
            String arrived = Fleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder))
                    + query.sql(", COMPLETENESS() AS status");
            String truth = Fleet.declareAll(fleets, folder, fleet -> fleet.declareTruth(folder, Fleet.ALL_TIME));
            report.append(Trials.filesIn(folder)).append(arrived);

            List<List<Object>> trueRows = query.actual(Bench.run(truth + query.sql(""), folder));
            var unmatched = new ArrayList<>(trueRows);
            for (List<Object> row : query.actual(Bench.run(arrived, folder))) {
                List<Object> values = row.subList(0, row.size() - 1);
                if (row.get(row.size() - 1).equals("COMPLETE")) {
                    complete++;
                    assertThat(unmatched.remove(values))
                            .as("%s is among the true rows %s", row, trueRows)
                            .isTrue();
                } else if (!trueRows.contains(values)) {
                    caught++;
                }
            }
        });
        assertThat(complete).as("COMPLETE rows").isPositive();
        assertThat(caught).as("wrong rows, which the labels had to catch").isPositive();
    }
}
