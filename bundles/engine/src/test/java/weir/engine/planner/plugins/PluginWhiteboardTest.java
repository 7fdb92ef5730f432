package weir.engine.planner.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import weir.api.io.Transport;
import weir.api.operator.OperatorKind;
import weir.engine.fakes.FakeQueryEnvironments;

class PluginWhiteboardTest {
    private final FakeQueryEnvironments surroundings = new FakeQueryEnvironments();
    private final OperatorKind first = FakeQueryEnvironments.operator("step");
    private final OperatorKind second = FakeQueryEnvironments.operator("STEP");

    @Test
    void theHigherRankingWinsAndOfEqualOnesTheEarlier() {
        QueryPlanningEnvironment environment = surroundings.with(first, second).planning();
        assertThat(environment.findPlugin(OperatorKind.class, "Step")).containsSame(first);

        surroundings.whiteboard.add(second, second, "fake", 1);
        assertThat(environment.findPlugin(OperatorKind.class, "Step")).containsSame(second);
        assertThat(environment.findPlugin(Transport.class, "Step")).isEmpty();
    }

    @Test
    void whatRunsKeepsItsPlugInAndLearnsThatItWasOutrankedOrHasLeft() {
        QueryPlanningEnvironment environment = surroundings.with(first).planning();
        PluginsUsedByQuery used = environment.newPlugins();
        QueryPlanningEnvironment noting = environment.noting(used);
        assertThat(noting.findPlugin(OperatorKind.class, "step")).containsSame(first);
        assertThat(used.isCurrent()).isTrue();

        surroundings.whiteboard.add(second, second, "fake", 1);
        assertThat(noting.findPlugin(OperatorKind.class, "step")).containsSame(first);
        assertThat(used.isCurrent()).isFalse();
        assertThat(used.isIntact()).isTrue();

        surroundings.whiteboard.remove(first);
        assertThat(used.isIntact()).isFalse();
    }
}
