package weir.scripts.uncertainty;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.syntax.Script;
import weir.kit.Kit;
import weir.kit.Outcome;
import weir.scripts.StockWorkbench;
import weir.scripts.random.SeededTrials;
import weir.scripts.uncertainty.RandomFormulas.Formula;
import weir.scripts.uncertainty.RandomFormulas.WorldValues;
import weir.scripts.uncertainty.UncertainRelation.UncertainRow;
import weir.scripts.uncertainty.UncertainRelation.WeightedWorld;

/** Holds random queries on small generated inputs against an enumeration of their possible worlds. */
class PossibleWorldsTest {
    private static final int TRIALS = 15;
    private static final int SHAKEN_EVERY = 15;
    private static final String SETUP = """
            CREATE STREAM r (%1$s) ORDER BY id WITH (path = 'r.csv');
            CREATE UNCERTAINTY ON r WITH %2$s;
            CREATE STREAM s (%1$s) ORDER BY id WITH (path = 's.csv');
            CREATE UNCERTAINTY ON s WITH %2$s;
            CREATE TABLE t (%1$s) WITH (path = 's.csv');
            CREATE UNCERTAINTY ON t WITH %2$s;
            CREATE TABLE sites (site BIGINT, factor BIGINT) WITH (path = 'sites.csv');
            """.formatted(UncertainRelation.COLUMNS, UncertainRelation.UNCERTAINTY);

    @TempDir
    Path folder;

    /** A row of a plain query's result in one world. */
    private record WorldResult(long key, @Nullable Number value) {}

    /** An aggregate, as CQL and as what it gives for some rows. */
    private record TestAggregate(String cql, Function<List<UncertainRow>, @Nullable Number> meaning) {}

    @Test
    void filtersLowerExistenceAndConditionValues() {
        trials(trial -> {
            Formula<Boolean> inner = trial.formulas.condition(2);
            Formula<Boolean> outer = trial.formulas.condition(1);
            Formula<Long> value = trial.formulas.number(2);
            trial.checkRows(
                    "id",
                    "v",
                    "(SELECT id, x, y, %s AS v FROM r WHERE %s) WHERE %s"
                            .formatted(value.cql(), inner.cql(), outer.cql()),
                    trial.first.worlds(),
                    rows -> where(where(rows, inner), outer).stream()
                            .map(row -> new WorldResult(row.id(), value.of(row.values()))));
        });
    }

    @Test
    void aProbabilityIsGivenThatTheRowPassed() {
        trials(trial -> {
            Formula<Boolean> filter = trial.formulas.condition(1);
            Formula<Boolean> asked = trial.formulas.condition(2);
            Map<Long, PossibleValueWeights> truth = weights(
                    trial.first.worlds(),
                    rows -> where(rows, filter).stream()
                            .map(row -> new WorldResult(row.id(), asked.holds(row.values()) ? 1 : 0)));
            trial.check(
                    "SELECT id, PROBABILITY(%s) FROM r WHERE %s".formatted(asked.cql(), filter.cql()),
                    truth.keySet(),
                    (key, row) -> assertClose(
                            row.get(1), requireNonNull(truth.get(key)).mean()));
        });
    }

    @Test
    void aJoinMultipliesExistence() {
        trials(trial -> {
            Formula<Boolean> on = trial.formulas.condition(1);
            Formula<Long> value = trial.formulas.number(1);
            String pairs =
                    "(SELECT a.id * 10 + b.id AS id, %s AS v FROM (SELECT id, site, x FROM r) a JOIN (SELECT id, site, y FROM %s) b ON a.site = b.site AND %s)";
            trial.checkRows(
                    "id",
                    "v",
                    pairs.formatted(value.cql(), trial.random.nextBoolean() ? "s" : "t", on.cql()),
                    trial.together(PossibleWorldsTest::joined),
                    rows -> where(rows, on).stream().map(row -> new WorldResult(row.id(), value.of(row.values()))));
        });
    }

    @Test
    void aggregatesOfFilteredRowsHaveTheDistributionOfTheWorlds() {
        trials(trial -> {
            Formula<Boolean> filter = trial.formulas.condition(1);
            TestAggregate aggregate = trial.aggregate();
            trial.checkGroups(
                    "site",
                    aggregate,
                    "r WHERE %s GROUP BY site".formatted(filter.cql()),
                    trial.first.worlds(),
                    (rows, site) -> where(rows, filter).stream()
                            .filter(row -> row.site() == site)
                            .toList());
        });
    }

    @Test
    void eachOfSomeOverlappingWindowsIsAggregatedByItself() {
        trials(trial -> trial.checkGroups(
                "window_start",
                trial.aggregate(),
                "r [RANGE 3 SLIDE 1] GROUP BY window_start",
                trial.first.worlds(),
                (rows, start) -> rows.stream()
                        .filter(row -> row.id() >= start && row.id() < start + 3)
                        .toList()));
    }

    @Test
    void rowsStayIndependentThroughAUnionAndAJoinByATablesKey() {
        trials(trial -> trial.checkGroups(
                "site",
                trial.aggregate(),
                "(SELECT site, x * factor AS x, y FROM (SELECT site, x, y FROM r UNION ALL SELECT site, x, y FROM s) JOIN sites USING (site)) GROUP BY site",
                trial.together((left, right) ->
                        Stream.concat(left.stream(), right.stream()).toList()),
                (rows, site) -> rows.stream()
                        .filter(row -> row.site() == site)
                        .map(PossibleWorldsTest::scaled)
                        .toList()));
    }

    @Test
    void groupsThatPassHavingCanBeAggregatedAgain() {
        trials(trial -> {
            TestAggregate aggregate = trial.aggregate();
            int limit = 1 + trial.random.nextInt(5);
            Function<List<UncertainRow>, Stream<WorldResult>> groups =
                    rows -> rows.stream().collect(Collectors.groupingBy(UncertainRow::site)).entrySet().stream()
                            .map(group -> new WorldResult(group.getKey(), aggregate.meaning.apply(group.getValue())))
                            .filter(group -> group.value != null && group.value.doubleValue() <= limit);
            String inner =
                    "(SELECT site, %1$s AS v FROM r GROUP BY site HAVING %1$s <= %2$d)".formatted(aggregate.cql, limit);
            Map<Long, PossibleValueWeights> existence = weights(trial.first.worlds(), groups);
            trial.check(
                    "SELECT site, EXISTENCE() FROM " + inner,
                    existence.keySet(),
                    (key, row) -> assertClose(
                            row.get(1), requireNonNull(existence.get(key)).weight()));
            var count = new PossibleValueWeights();
            trial.first
                    .worlds()
                    .forEach(world -> count.add(groups.apply(world.rows()).count(), world.weight()));
            trial.check(
                    "SELECT 0, %s FROM %s".formatted(PossibleValueWeights.readings("COUNT(*)"), inner),
                    Set.of(0L),
                    (key, row) -> count.check(row.subList(1, 4)));
        });
    }

    private void trials(Consumer<WorldsTrial> test) {
        StockWorkbench.write(folder.resolve("sites.csv"), "site,factor\n0,2\n1,3\n");
        SeededTrials.run(TRIALS, (seed, report) -> test.accept(new WorldsTrial(seed, report)));
    }

    private static UncertainRow scaled(UncertainRow row) {
        Long x = row.values().x();
        return new UncertainRow(
                row.id(),
                row.site(),
                new WorldValues(
                        x == null ? null : x * (2 + row.site()), row.values().y()));
    }

    private static List<UncertainRow> joined(List<UncertainRow> left, List<UncertainRow> right) {
        return left.stream()
                .flatMap(a -> right.stream()
                        .filter(b -> a.site() == b.site())
                        .map(b -> new UncertainRow(
                                a.id() * 10 + b.id(),
                                a.site(),
                                new WorldValues(a.values().x(), b.values().y()))))
                .toList();
    }

    private static List<UncertainRow> where(List<UncertainRow> rows, Formula<Boolean> condition) {
        return rows.stream().filter(row -> condition.holds(row.values())).toList();
    }

    private static Map<Long, PossibleValueWeights> weights(
            List<WeightedWorld> worlds, Function<List<UncertainRow>, Stream<WorldResult>> query) {
        var weights = new HashMap<Long, PossibleValueWeights>();
        for (WeightedWorld world : worlds) {
            query.apply(world.rows())
                    .forEach(result -> weights.computeIfAbsent(result.key, key -> new PossibleValueWeights())
                            .add(result.value, world.weight()));
        }
        return weights;
    }

    private static void assertClose(@Nullable Object actual, double expected) {
        assertThat((Double) actual).isCloseTo(expected, within(PossibleValueWeights.PRECISION));
    }

    private final class WorldsTrial {
        final Random random;
        final RandomFormulas formulas;
        final UncertainRelation first;
        final UncertainRelation second;
        private final long seed;
        private final StringBuilder report;

        WorldsTrial(long seed, StringBuilder report) {
            this.seed = seed;
            this.report = report;
            random = new Random(new SplittableRandom(seed).nextLong());
            formulas = new RandomFormulas(random);
            first = new UncertainRelation(random, 3 + random.nextInt(2));
            second = new UncertainRelation(random, first.worlds().size() > 125 ? 1 : 2);
            StockWorkbench.write(folder.resolve("r.csv"), first.csv());
            StockWorkbench.write(folder.resolve("s.csv"), second.csv());
            report.append(first.csv()).append(second.csv());
        }

        List<WeightedWorld> together(BinaryOperator<List<UncertainRow>> combine) {
            return first.worlds().stream()
                    .flatMap(left -> second.worlds().stream()
                            .map(right -> new WeightedWorld(
                                    left.weight() * right.weight(), combine.apply(left.rows(), right.rows()))))
                    .toList();
        }

        TestAggregate aggregate() {
            Formula<Long> value = formulas.number(1);
            Formula<Boolean> filter =
                    random.nextInt(3) == 0 ? formulas.condition(0) : new Formula<>("TRUE", row -> true);
            Function<List<UncertainRow>, LongStream> values = rows -> where(rows, filter).stream()
                    .map(row -> value.of(row.values()))
                    .filter(Objects::nonNull)
                    .mapToLong(Long::longValue);
            String rest = "(%s) FILTER (WHERE %s)".formatted(value.cql(), filter.cql());
            return switch (random.nextInt(4)) {
                case 0 -> new TestAggregate("COUNT(*)", List::size);
                case 1 ->
                    new TestAggregate("COUNT" + rest, rows -> values.apply(rows).count());
                case 2 ->
                    new TestAggregate("SUM" + rest, rows -> values.apply(rows).sum());
                default ->
                    new TestAggregate(
                            "AVG" + rest,
                            rows -> values.apply(rows).average().stream()
                                    .boxed()
                                    .findFirst()
                                    .orElse(null));
            };
        }

        void checkRows(
                String key,
                String value,
                String from,
                List<WeightedWorld> worlds,
                Function<List<UncertainRow>, Stream<WorldResult>> query) {
            Map<Long, PossibleValueWeights> values = weights(worlds, query);
            Map<Long, PossibleValueWeights> existence =
                    weights(worlds, query.andThen(results -> results.map(row -> new WorldResult(row.key, 1))));
            check(
                    "SELECT %s, EXISTENCE(), %s FROM %s".formatted(key, PossibleValueWeights.readings(value), from),
                    values.keySet(),
                    (id, row) -> {
                        assertClose(
                                row.get(1), requireNonNull(existence.get(id)).weight());
                        requireNonNull(values.get(id)).check(row.subList(2, 5));
                    });
        }

        /** Asks for the moments by themselves too, since they are then worked out in another way. */
        void checkGroups(
                String key,
                TestAggregate aggregate,
                String from,
                List<WeightedWorld> worlds,
                BiFunction<List<UncertainRow>, Long, List<UncertainRow>> members) {
            var values = new HashMap<Long, PossibleValueWeights>();
            var existence = new HashMap<Long, Double>();
            for (long group = -2; group < 4; group++) {
                for (WeightedWorld world : worlds) {
                    List<UncertainRow> rows = members.apply(world.rows(), group);
                    values.computeIfAbsent(group, unused -> new PossibleValueWeights())
                            .add(aggregate.meaning.apply(rows), world.weight());
                    if (!rows.isEmpty()) {
                        existence.merge(group, world.weight(), Double::sum);
                    }
                }
            }
            int limit = 1 + random.nextInt(5);
            String shape = "SELECT %s, EXISTENCE(), PROBABILITY(%s < %d), %s FROM %s";
            check(
                    shape.formatted(key, aggregate.cql, limit, PossibleValueWeights.readings(aggregate.cql), from),
                    existence.keySet(),
                    (group, row) -> {
                        PossibleValueWeights valueWeights = requireNonNull(values.get(group));
                        assertClose(row.get(1), requireNonNull(existence.get(group)));
                        assertClose(row.get(2), valueWeights.weightWhere(value -> value < limit));
                        valueWeights.check(row.subList(3, 6));
                    });
            String moments = "SELECT %1$s, EXPECTED(%2$s), VARIANCE_OF(%2$s) FROM %3$s";
            check(
                    moments.formatted(key, aggregate.cql, from),
                    existence.keySet(),
                    (group, row) -> requireNonNull(values.get(group)).checkMoments(row.subList(1, 3)));
        }

        /** The query's first column is a key, and it must give one row for each of these. */
        void check(String query, Set<Long> keys, BiConsumer<Long, List<@Nullable Object>> checkRow) {
            report.append(query).append('\n');
            Script script = StockWorkbench.script(SETUP + query, folder);
            Map<String, String> settings = Map.of("optimiser", seed % 4 == 1 ? "off" : "on");
            Outcome outcome = seed % SHAKEN_EVERY == 0
                    ? new Kit(StockWorkbench.STOCK).check(script, settings)
                    : StockWorkbench.STOCK.run(script, settings);
            report.append(outcome.csv());
            assertThat(outcome.rows().stream().map(row -> (Long) row.get(0))).containsExactlyInAnyOrderElementsOf(keys);
            outcome.rows().forEach(row -> checkRow.accept((Long) requireNonNull(row.get(0)), row));
        }
    }
}
