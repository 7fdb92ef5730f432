package weir.engine.planner.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.plan.Parameters;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.problem.Place;
import weir.engine.fakes.FakeQueryEnvironments;

class QueryPlannerTest {
    private static final Schema COLUMNS = Schema.of(new Field("k", Type.BIGINT));

    private final FakeQueryEnvironments surroundings =
            new FakeQueryEnvironments().with(FakeQueryEnvironments.operator("step"));

    private record FakeRewrite(String name, Phase phase, UnaryOperator<String> change) implements Rewrite {
        @Override
        public Description describe() {
            return Description.of(name, "Changes the text that a step holds.");
        }

        @Override
        public Plan apply(Plan plan, PlanContext context) {
            return step(change.apply(plan.parameters().text("text")));
        }
    }

    @Test
    void rewritesRunByPhaseAndWithinOneByName() {
        surroundings.with(
                appending("a", Rewrite.Phase.IMPLEMENT),
                appending("c", Rewrite.Phase.ANNOTATE),
                appending("b", Rewrite.Phase.ANNOTATE),
                appending("d", Rewrite.Phase.ADD_COLUMNS),
                new FakeRewrite("idle", Rewrite.Phase.ANNOTATE, text -> text));

        QueryPlanner.OptimisedPlan planned = plan("");

        assertThat(planned.plan()).isEqualTo(step("dbca"));
        assertThat(planned.rewrites()).containsExactly("d", "b", "c", "a");
    }

    @Test
    void theOptimiserRunsUntilNothingChangesUnlessItIsOff() {
        surroundings.with(new FakeRewrite("cancel", Rewrite.Phase.OPTIMISE, text -> text.replace("()", "")));

        assertThat(plan("((()))x").plan()).isEqualTo(step("x"));
        assertThat(plan("((()))x", "optimiser", "off").plan()).isEqualTo(step("((()))x"));
    }

    @Test
    @Timeout(10)
    void aRewriteThatNeverSettlesDoesNotHangThePlanner() {
        surroundings.with(appending("x", Rewrite.Phase.OPTIMISE));

        assertThat(plan("").plan().parameters().text("text")).matches("x+");
    }

    @Test
    void aRewriteMustKeepTheColumnsOfTheResult() {
        surroundings.with(appending("x", Rewrite.Phase.IMPLEMENT));
        Plan wider = Plan.making(
                "step", step("").parameters(), List.of(), COLUMNS.plus(Schema.of(new Field("v", Type.DOUBLE))));

        assertThatThrownBy(() -> new QueryPlanner(surroundings.planning()).plan(wider, Place.NOWHERE))
                .hasMessage("the rewrite x changed the columns of the result");
    }

    @Test
    void aStepThatNoOperatorRunsIsRefusedAtItsQuery() {
        Plan gaps = Plan.making("gaps", Parameters.NONE, List.of(), COLUMNS);

        assertThatThrownBy(() -> new QueryPlanner(surroundings.planning()).plan(gaps, new Place("a.cql", 3, 1, "")))
                .hasMessageContaining("a.cql:3:1")
                .hasMessageContaining("GAPS needs the completeness bundle");
    }

    private static Rewrite appending(String name, Rewrite.Phase phase) {
        return new FakeRewrite(name, phase, text -> text + name);
    }

    private static Plan step(String text) {
        return Plan.making("step", Parameters.NONE.with("text", text), List.of(), COLUMNS);
    }

    private QueryPlanner.OptimisedPlan plan(String text, String... settings) {
        return new QueryPlanner(surroundings.planning(settings)).plan(step(text), Place.NOWHERE);
    }
}
