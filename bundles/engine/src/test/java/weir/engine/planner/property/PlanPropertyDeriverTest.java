package weir.engine.planner.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import weir.api.algebra.Aggregate;
import weir.api.algebra.AggregateCall;
import weir.api.algebra.Filter;
import weir.api.algebra.Join;
import weir.api.algebra.Project;
import weir.api.algebra.RowGrouping;
import weir.api.algebra.Scan;
import weir.api.algebra.TimeSort;
import weir.api.algebra.Union;
import weir.api.algebra.WindowCall;
import weir.api.algebra.WindowStep;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.operator.Lineage;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.operator.Reach;
import weir.api.plan.Assignment;
import weir.api.plan.CommonParameters;
import weir.api.plan.Expression;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.property.ChangelogMode;
import weir.api.property.PlanProperties;
import weir.api.property.PlanPropertyLookup;
import weir.api.property.StepPropertyDeclarer;
import weir.api.property.TemporalForm;
import weir.api.property.TimeOrder;
import weir.api.syntax.JoinType;
import weir.engine.planner.plugins.MissingPluginException;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.plugins.PluginWhiteboard;

class PlanPropertyDeriverTest {
    private static final Field TS = new Field("ts", Type.BIGINT);
    private static final Field K = new Field("k", Type.STRING);
    private static final Field V = new Field("v", Type.BIGINT);
    private static final Schema BOUNDS = Schema.of(new Field("start", Type.BIGINT), new Field("end", Type.BIGINT));
    private static final Plan SORTED = stream("sorted", null);
    private static final Plan SLACK = stream("slack", 5L);
    private static final Plan TABLE =
            new Scan("t", Schema.of(new Field("name", Type.STRING)), true, true, null, null, Parameters.NONE).plan();

    private final Map<String, OperatorKind> kinds = new HashMap<>();
    private final PlanPropertyLookup lookup = new PlanPropertyDeriver(
            step -> Optional.ofNullable(kinds.get(step.kind())),
            window -> !window.name().equals("unbounded"));

    private record FakeKind(Lineage lineage, Consumer<StepPropertyDeclarer> declaration) implements OperatorKind {
        @Override
        public Description describe() {
            return Description.of("fake", "Only declares.");
        }

        @Override
        public Operator create(Plan step, OperatorContext context) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Lineage lineage(Plan step) {
            return lineage;
        }

        @Override
        public void declare(Plan step, StepPropertyDeclarer properties) {
            declaration.accept(properties);
        }
    }

    @Test
    void onlyAWindowThatEvictsRetracts() {
        assertThat(of(continuous("range", SORTED)).changelog()).isEqualTo(ChangelogMode.RETRACT);
        assertThat(of(continuous("unbounded", SORTED)).changelog()).isEqualTo(ChangelogMode.APPEND);
        assertThat(of(timed(SORTED, null)).changelog()).isEqualTo(ChangelogMode.APPEND);
    }

    @Test
    void aContinuousAggregateUpsertsByItsKeysForAsLongAsTheyAreKept() {
        Plan groups = sumByK(continuous("range", SORTED), RowGrouping.INSTANT);
        Plan renamed = new Project(groups, List.of(new Assignment("name", column(K)))).plan();
        Plan sums = new Project(groups, List.of(Assignment.keep(groups.schema().field("sum")))).plan();

        assertThat(of(groups).changelog()).isEqualTo(ChangelogMode.UPSERT);
        assertThat(of(filter(groups)).key()).contains(List.of("k"));
        assertThat(of(renamed).key()).contains(List.of("name"));
        assertThat(of(sums).changelog()).isEqualTo(ChangelogMode.RETRACT);
    }

    @Test
    void aKeyEndsWhereRetractionsAreLeftOut() {
        Plan groups = sumByK(continuous("range", SORTED), RowGrouping.INSTANT);
        PlanProperties insertions = of(plugIn(groups, new Lineage.RowByRow(), declared -> declared.retracts(false)));

        assertThat(insertions.changelog()).isEqualTo(ChangelogMode.APPEND);
        assertThat(insertions.key()).isEmpty();
    }

    @Test
    void aWindowedAggregateHasItsBoundsInItsKey() {
        PlanProperties groups = of(sumByK(timed(SORTED, null), RowGrouping.STEP));

        assertThat(groups.key()).contains(List.of("start", "end", "k"));
        assertThat(groups.changelog()).isEqualTo(ChangelogMode.APPEND);
    }

    @Test
    void aRelationOnlyGrowsUntilSomethingTakesItsRowsAway() {
        Plan other = new Project(SLACK, List.of(new Assignment("w", column(V)))).plan();

        assertThat(of(distinct(SORTED)).form()).isEqualTo(TemporalForm.GROWING_RELATION);
        assertThat(of(join(SORTED, other, JoinType.INNER)).form()).isEqualTo(TemporalForm.GROWING_RELATION);
        assertThat(of(join(SORTED, other, JoinType.LEFT)).form()).isEqualTo(TemporalForm.CHANGING_RELATION);
        assertThat(of(distinct(continuous("range", SORTED))).form()).isEqualTo(TemporalForm.CHANGING_RELATION);
        assertThat(of(timed(distinct(SORTED), null)).form()).isEqualTo(TemporalForm.STREAM);
    }

    @Test
    void aPlugInThatRetractsGivesAChangingRelation() {
        PlanProperties latest = of(plugIn(
                SORTED,
                new Lineage.Undeclared(),
                declared -> declared.retracts(true).key(List.of("k"))));

        assertThat(latest.changelog()).isEqualTo(ChangelogMode.UPSERT);
        assertThat(latest.form()).isEqualTo(TemporalForm.CHANGING_RELATION);
    }

    @Test
    void rowsAreSortedOnlyWhereEveryStepSaysSo() {
        assertThat(of(filter(SORTED)).order()).isEqualTo(TimeOrder.SORTED);
        assertThat(of(filter(SLACK)).order()).isEqualTo(TimeOrder.UNSORTED);
        assertThat(of(new TimeSort(SLACK).plan()).order()).isEqualTo(TimeOrder.SORTED);
        assertThat(of(plugIn(SORTED, new Lineage.RowByRow(), declared -> {})).order())
                .isEqualTo(TimeOrder.UNSTATED);
        assertThat(of(plugIn(SLACK, new Lineage.RowByRow(), declared -> {})).order())
                .isEqualTo(TimeOrder.UNSORTED);
        assertThat(of(plugIn(SORTED, new Lineage.RowByRow(), StepPropertyDeclarer::keepsOrder))
                        .order())
                .isEqualTo(TimeOrder.SORTED);
    }

    @Test
    void aSortHoldsRowsBackOnlyIfTheyAreOutOfOrder() {
        assertThat(of(timed(new TimeSort(SLACK).plan(), 5L)).holdsRowsBack()).isTrue();
        assertThat(of(timed(new TimeSort(SORTED).plan(), 5L)).holdsRowsBack()).isFalse();
        assertThat(of(timed(SORTED, null)).holdsRowsBack()).isTrue();
        assertThat(of(new Union(List.of(TABLE, TABLE), TABLE.schema()).plan()).holdsRowsBack())
                .isFalse();
    }

    @Test
    void earlyResultsAreRevisedButAreNoRelation() {
        PlanProperties groups = of(sumByK(timed(SLACK, 5L), RowGrouping.REVISED));

        assertThat(groups.earlyBy()).hasValue(5);
        assertThat(groups.mayRetract()).isTrue();
        assertThat(groups.isRelation()).isFalse();
    }

    @Test
    void theEventTimeIsFollowedThroughCopiesUntilAStepDelaysTheRows() {
        Plan renamed = new Project(SORTED, List.of(new Assignment("at", column(TS)), Assignment.keep(V))).plan();
        Plan lookedUp = new Join(
                        TABLE, renamed, JoinType.INNER, Expression.Literal.TRUE, null, Join.Side.LEFT, List.of())
                .plan();

        assertThat(lookedUp.schema().names().stream().filter(of(lookedUp)::isEventTime))
                .containsExactly("at");
        assertThat(of(timed(SORTED, null)).isEventTime("ts")).isFalse();
        assertThat(of(plugIn(SORTED, new Lineage.Undeclared(), declared -> {})).isEventTime("ts"))
                .isFalse();
        assertThat(of(plugIn(SORTED, new Lineage.RowByRow(), declared -> {})).isEventTime("ts"))
                .isTrue();
    }

    @Test
    void aStepThatDropsRowsReadsItsColumnsWhateverIsWanted() {
        var basis = new Lineage.History(List.of("k"), new Reach.Rows(1), Set.of("v"));

        assertThat(of(plugIn(SORTED, basis, declared -> {})).columnsRead(Set.of("ts")))
                .containsOnly("ts");
        assertThat(of(plugIn(SORTED, new Lineage.Filtering(basis), declared -> {}))
                        .columnsRead(Set.of("ts")))
                .containsOnly("ts", "k", "v");
        assertThat(of(sumByK(SORTED, RowGrouping.WHOLE)).columnsRead(Set.of())).containsOnly("k");
        assertThat(of(sumByK(SORTED, RowGrouping.WHOLE)).columnsRead(Set.of("sum")))
                .containsOnly("k", "v");
    }

    @Test
    void anAdvisedStepIsATableWhateverItsOtherInputsAre() {
        Parameters advised = Parameters.NONE.with(CommonParameters.ADVISED, true);

        assertThat(of(Plan.carrying("note", advised, List.of(TABLE, SORTED), Schema.EMPTY))
                        .isTable())
                .isTrue();
        assertThat(of(Plan.carrying("note", Parameters.NONE, List.of(TABLE, SORTED), Schema.EMPTY))
                        .isTable())
                .isFalse();
    }

    @Test
    void aStepOfTheAlgebraKeepsItsLineageUnderAReplacementThatDeclaresNothing() {
        kinds.put(Filter.KIND, new FakeKind(new Lineage.Undeclared(), declared -> {}));

        assertThat(Lineage.of(filter(SORTED), lookup)).isEqualTo(Filter.of(filter(SORTED)));
    }

    @Test
    void aStepThatIsReadTwiceAtEachOfManyLevelsIsDerivedOnce() {
        var asked = new AtomicInteger();
        Plan plan = plugIn(SORTED, new Lineage.RowByRow(), declared -> asked.incrementAndGet());
        for (int level = 0; level < 100; level++) {
            plan = new Union(List.of(plan, plan), plan.schema()).plan();
        }

        assertThat(of(plan)).isSameAs(of(plan));
        assertThat(asked).hasValue(1);
    }

    @Test
    void anOperatorIsNotMadeOnAGuessAboutAPlugInThatHasLeft() {
        Supplier<PluginRegistrySnapshot> none = new PluginWhiteboard()::snapshot;
        Plan plan = Plan.carrying("gone", Parameters.NONE, List.of(SORTED), BOUNDS);

        assertThat(Lineage.of(plan, PlanPropertyDeriver.lenient(none))).isEqualTo(new Lineage.Undeclared());
        assertThatThrownBy(() -> PlanPropertyDeriver.strict(none).properties(filter(plan)))
                .isInstanceOf(MissingPluginException.class)
                .hasMessageContaining("the operator gone");
    }

    private PlanProperties of(Plan plan) {
        return lookup.properties(plan);
    }

    private Plan plugIn(Plan input, Lineage lineage, Consumer<StepPropertyDeclarer> declaration) {
        String name = "fake" + kinds.size();
        kinds.put(name, new FakeKind(lineage, declaration));
        return Plan.carrying(name, Parameters.NONE, List.of(input), Schema.EMPTY);
    }

    private static Plan stream(String name, @Nullable Long slack) {
        return new Scan(name, Schema.of(TS, K, V), false, false, "ts", slack, Parameters.NONE).plan();
    }

    private static Expression column(Field field) {
        return Expression.Reference.to(field);
    }

    private static Plan filter(Plan input) {
        return new Filter(input, Expression.Literal.TRUE).plan();
    }

    private static Plan continuous(String window, Plan input) {
        return new WindowStep(
                        input,
                        new WindowCall(window, Parameters.NONE),
                        WindowStep.Shape.CONTINUOUS,
                        List.of(),
                        Schema.EMPTY,
                        null)
                .plan();
    }

    private static Plan timed(Plan input, @Nullable Long earlyBy) {
        return new WindowStep(
                        input,
                        new WindowCall("tumble", Parameters.NONE),
                        WindowStep.Shape.TIMED,
                        List.of(),
                        BOUNDS,
                        earlyBy)
                .plan();
    }

    private static Plan sumByK(Plan input, RowGrouping grouping) {
        var sum = new AggregateCall("sum", "sum", List.of(column(V)), false, null, Type.BIGINT);
        return new Aggregate(
                        input,
                        grouping,
                        input.schema().has("start") ? BOUNDS : Schema.EMPTY,
                        List.of(Assignment.keep(K)),
                        List.of(sum))
                .plan();
    }

    private static Plan distinct(Plan input) {
        return new Aggregate(input, RowGrouping.INSTANT, Schema.EMPTY, List.of(Assignment.keep(K)), List.of()).plan();
    }

    private static Plan join(Plan left, Plan right, JoinType type) {
        return new Join(left, right, type, Expression.Literal.TRUE, RowGrouping.INSTANT, Join.Side.NEITHER, List.of())
                .plan();
    }
}
