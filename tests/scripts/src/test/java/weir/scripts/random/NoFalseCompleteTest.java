package weir.scripts.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.syntax.Script;
import weir.api.time.Span;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.kit.Workbench;
import weir.scripts.StockWorkbench;

/** A COMPLETE row is the row that its query gives on the true data. */
class NoFalseCompleteTest {
    private static final Workbench BENCH = StockWorkbench.STOCK.with(RunningSumLineagePlugins.values());
    private static final String STATUS = ", COMPLETENESS() AS status";

    private static final Pattern READS_B = Pattern.compile("\\bb\\b");

    @TempDir
    Path folder;

    private final Kit kit = new Kit(BENCH);
    private final Map<LabelledQueryShape, Integer> complete = new EnumMap<>(LabelledQueryShape.class);
    private int wrongButNotComplete;

    /** Otherwise the true rows are worked out only if some row is COMPLETE. */
    private boolean countsAllWrongRows;

    @Test
    void noCompleteRowDiffersFromTheTrueOne() {
        var tried = EnumSet.noneOf(LabelledQueryShape.class);
        run(500, (seed, report) -> {
            tried.add(LabelledQueryShape.of(seed));
            trial(LabelledQueryShape.of(seed), seed, report, null);
        });

        assertThat(tried)
                .allSatisfy(shape -> assertThat(complete.get(shape))
                        .as("COMPLETE rows of %s", shape)
                        .isGreaterThan(20));
        assertThat(wrongButNotComplete)
                .as("wrong rows, which the labels had to catch")
                .isGreaterThan(200);
    }

    /** A window is given early over spoilt cells or tied rows, or a row owes its instant or its window to one that is not true. */
    @ParameterizedTest
    @ValueSource(longs = {5198, 8175, 10793, 12735, 14645, 31735, 37900, 48270, 56842, 109975})
    void rareTrialsKeepThePromiseToo(long seed) {
        trial(LabelledQueryShape.RELATIONAL, seed, new StringBuilder(), null);
    }

    /** The day that a FILTER names lies wholly after the rows. */
    @Test
    void aNamedDayIsFoundThoughFarTimesOverflow() {
        trial(LabelledQueryShape.PERIODS, 205924, new StringBuilder(), null);
    }

    @Test
    void noCompleteRowDiffersFromTheTrueOneWhereATableNamesThePeriods() {
        run(80, (seed, report) -> {
            var choices = new SeededChoices(seed);
            tryQuestion(
                    LabelledQueryShape.PERIODS,
                    TimePartQueryGenerator.ofShifts(choices, folder),
                    choices,
                    seed,
                    report,
                    null);
        });
        assertThat(complete.get(LabelledQueryShape.PERIODS)).as("COMPLETE rows").isGreaterThan(10);
    }

    @Test
    void noCompleteRowOfAnAsofJoinDiffersFromTheTrueOne() {
        run(60, (seed, report) -> {
            var choices = new SeededChoices(seed);
            tryQuestion(
                    LabelledQueryShape.BOUNDED_JOINS, AsofQueryGenerator.random(choices), choices, seed, report, null);
        });
        assertThat(complete.get(LabelledQueryShape.BOUNDED_JOINS))
                .as("COMPLETE rows")
                .isGreaterThan(20);
    }

    @Test
    void noCompleteRowOfASelectWithASubqueryDiffersFromTheTrueOne() {
        run(80, (seed, report) -> {
            var choices = new SeededChoices(seed);
            tryQuestion(
                    LabelledQueryShape.SUBQUERIES,
                    NestedSelectQueryGenerator.random(choices),
                    choices,
                    seed,
                    report,
                    null);
        });
        assertThat(complete.get(LabelledQueryShape.SUBQUERIES))
                .as("COMPLETE rows")
                .isGreaterThan(20);
    }

    @Test
    void noCompleteRowOverUnnestOrAnOwnAggregateDiffersFromTheTrueOne() {
        run(60, (seed, report) -> {
            var choices = new SeededChoices(seed);
            tryQuestion(
                    LabelledQueryShape.SUBQUERIES, UnnestQueryGenerator.random(choices), choices, seed, report, null);
        });
        assertThat(complete.get(LabelledQueryShape.SUBQUERIES))
                .as("COMPLETE rows")
                .isGreaterThan(20);
    }

    @ParameterizedTest
    @EnumSource
    void aBrokenRuleOfScopeIsCaught(DeliberatelyBrokenScopeRule rule) {
        assertThatThrownBy(() -> run(700, (seed, report) -> trial(rule.shape, seed, report, rule)))
                .hasMessageContaining("is among the true rows");
    }

    @Test
    void noCompleteRowDiffersFromTheTrueOneWhenRowsAreShed() {
        countsAllWrongRows = true;
        run(
                150,
                (seed, report) ->
                        tryRandomQuery(seed, report, null, RandomShedding.random(new SeededChoices(~seed), folder)));
        assertThat(complete.get(LabelledQueryShape.RELATIONAL))
                .as("COMPLETE rows")
                .isGreaterThan(30);
        assertThat(wrongButNotComplete)
                .as("wrong rows, which the labels had to catch")
                .isGreaterThan(200);
    }

    /** The files are read for the report only if a trial fails. */
    private void run(int usually, SeededTrials.Trial trial) {
        SeededTrials.run(usually, (seed, report) -> {
            try {
                trial.run(seed, report);
            } catch (RuntimeException | AssertionError failure) {
                report.insert(0, SeededTrials.filesIn(folder));
                throw failure;
            }
        });
    }

    /** @param rule null for none */
    private void trial(LabelledQueryShape shape, long seed, StringBuilder report, DeliberatelyBrokenScopeRule rule) {
        if (shape == LabelledQueryShape.RELATIONAL) {
            tryRandomQuery(seed, report, rule, UnaryOperator.identity());
            return;
        }
        var choices = new SeededChoices(seed);
        tryQuestion(shape, shape.question(choices, folder), choices, seed, report, rule);
    }

    private void tryQuestion(
            LabelledQueryShape shape,
            RandomLabelledQuery question,
            SeededChoices choices,
            long seed,
            StringBuilder report,
            DeliberatelyBrokenScopeRule rule) {
        String labelled = question.declarations() + question.sql().apply(STATUS);
        GeneratedFleet first = GeneratedFleet.random("a", choices);
        List<GeneratedFleet> fleets = shape == LabelledQueryShape.PERIODS
                ? List.of(first.recordedWithin(new Span(choices.from(-10, 20), choices.from(35, 75))))
                : READS_B.matcher(labelled).find()
                        ? List.of(first, GeneratedFleet.random("b", choices))
                        : List.of(first);
        Script script = arrived(fleets, labelled, report);
        Outcome outcome = (rule == null ? BENCH : BENCH.wrapping(rule)).run(script, Map.of());
        compare(shape, fleets, question, outcome, question::rowsOf);
        if (rule == null && choices.oneIn(10)) {
            compareShaken(script, outcome, choices, seed);
        }
    }

    /** @param shedding puts declarations around the query */
    private void tryRandomQuery(
            long seed, StringBuilder report, DeliberatelyBrokenScopeRule rule, UnaryOperator<String> shedding) {
        var choices = new SeededChoices(seed);
        List<GeneratedFleet> fleets = List.of(GeneratedFleet.random("a", choices), GeneratedFleet.random("b", choices));
        RandomQuery query = RandomQuery.thatCanBeLabelled(choices);
        String labelled = !query.emitsChanges() && choices.oneIn(3)
                ? "SELECT *" + STATUS + " FROM (" + query.sql("") + ") AS q"
                : query.sql(STATUS);
        Script script = arrived(fleets, shedding.apply(labelled), report);
        Outcome outcome = (rule == null ? BENCH : BENCH.wrapping(rule)).run(script, Map.of());
        RandomLabelledQuery question = query.isTimed()
                ? RandomLabelledQuery.windowed("", query::sql)
                : RandomLabelledQuery.ofAllRows("", query::sql);
        compare(LabelledQueryShape.RELATIONAL, fleets, question, outcome, query::actual);
        if (rule != null) {
            return;
        }
        if (choices.oneIn(4)) {
            compareShaken(script, outcome, choices, seed);
        }
        if (query.emitsChanges()) {
            compareEmits(query, script, outcome, fleets);
        }
    }

    private Script arrived(List<GeneratedFleet> fleets, String query, StringBuilder report) {
        String text = GeneratedFleet.declareAll(fleets, folder, fleet -> fleet.declareArrived(folder)) + query;
        report.append(text);
        return StockWorkbench.script(text, folder);
    }

    /** @param rowsOf gives the rows to compare, which in the labelled outcome end in their label */
    private void compare(
            LabelledQueryShape shape,
            List<GeneratedFleet> fleets,
            RandomLabelledQuery question,
            Outcome labelled,
            Function<Outcome, List<List<Object>>> rowsOf) {
        List<List<Object>> rows = rowsOf.apply(labelled);
        if (!countsAllWrongRows && rows.stream().noneMatch(NoFalseCompleteTest::isComplete)) {
            return;
        }
        String truth = GeneratedFleet.declareAll(
                fleets,
                folder,
                fleet -> fleet.declareTruth(
                        folder,
                        question.timed()
                                ? GeneratedFleet.ALL_TIME
                                : question.speaksOf().apply(new ReferenceCoverage(fleet, Long.MAX_VALUE).span())));
        List<List<Object>> trueRows = rowsOf.apply(BENCH.run(
                StockWorkbench.script(
                        truth + question.declarations() + question.sql().apply(""), folder),
                Map.of()));
        var unmatched = new ArrayList<>(trueRows);
        for (List<Object> row : rows) {
            List<Object> values = row.subList(0, row.size() - 1);
            if (isComplete(row)) {
                complete.merge(shape, 1, Integer::sum);
                if (!unmatched.remove(values)) {
                    throw new AssertionError("expected that " + row + " is among the true rows " + trueRows);
                }
            } else if (!trueRows.contains(values)) {
                wrongButNotComplete++;
            }
        }
    }

    private static boolean isComplete(List<Object> row) {
        return "COMPLETE".equals(row.get(row.size() - 1));
    }

    private void compareShaken(Script script, Outcome plain, SeededChoices choices, long seed) {
        assertThat(kit.shaken(script, Map.of(), choices.of(1, 3, 50), seed).rows())
                .as("shaken")
                .isEqualTo(plain.rows());
    }

    private void compareEmits(RandomQuery query, Script changes, Outcome revised, List<GeneratedFleet> fleets) {
        var once = new RandomQuery(query.from(), query.select(), query.yield(), query.operator(), query.other(), false);
        List<List<Object>> closed =
                once.actual(StockWorkbench.run(changes.text().replace(" EMIT CHANGES", ""), folder));
        assertThat(query.actual(revised)).as("the net of EMIT CHANGES").containsExactlyInAnyOrderElementsOf(closed);
        Script early = StockWorkbench.script(changes.text().replace("EMIT CHANGES", "EMIT WHEN COMPLETE"), folder);
        Outcome released = StockWorkbench.STOCK.run(early, Map.of());
        assertThat(kit.shaken(early, Map.of(), 7, 0).rows())
                .as("EMIT WHEN COMPLETE, shaken")
                .isEqualTo(released.rows());
        if (fleets.stream().noneMatch(fleet -> fleet.hasRepeatsOrStrangers() || fleet.wrapsWithinAMillisecond())) {
            assertThat(once.actual(released)).as("EMIT WHEN COMPLETE").containsExactlyInAnyOrderElementsOf(closed);
        } else if (fleets.stream().noneMatch(GeneratedFleet::hasStrangers)) {
            // What comes afterwards may take back the proof, but the row was the true one.
            compare(
                    LabelledQueryShape.RELATIONAL,
                    fleets,
                    RandomLabelledQuery.windowed("", once::sql),
                    released,
                    once::actual);
        }
    }
}
