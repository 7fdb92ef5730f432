package weir.engine.fakes;

import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import weir.api.operator.Operator;
import weir.api.operator.OperatorContext;
import weir.api.operator.OperatorKind;
import weir.api.plan.Plan;
import weir.api.plugin.Description;
import weir.api.plugin.Plugin;
import weir.engine.planner.plugins.PluginWhiteboard;
import weir.engine.planner.plugins.QueryPlanningEnvironment;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.SessionQueryResources;

/** A whiteboard with no bundle behind it, a clock that a test sets, and the warnings so far. */
public final class FakeQueryEnvironments {
    public final PluginWhiteboard whiteboard = new PluginWhiteboard();
    public final List<String> warnings = new CopyOnWriteArrayList<>();
    public volatile long now = Instant.parse("2024-03-01T00:00:00Z").toEpochMilli();

    public FakeQueryEnvironments with(Plugin... plugins) {
        for (Plugin plugin : plugins) {
            whiteboard.add(plugin, plugin, "fake", 0);
        }
        return this;
    }

    /** @param settings keys and values in turn */
    public QueryPlanningEnvironment planning(String... settings) {
        InstantSource time = () -> Instant.ofEpochMilli(now);
        return new QueryPlanningEnvironment(
                whiteboard::snapshot,
                PrebuiltSyntaxTreeLanguage.options(settings),
                time.withZone(ZoneOffset.UTC),
                (topic, message) -> warnings.add(message),
                QueryPlanningEnvironment.Mode.TRANSIENT);
    }

    public RuntimeEnvironment running(String... settings) {
        return new RuntimeEnvironment(planning(settings), SessionQueryResources.ofNoSession());
    }

    /** One that passes its rows on. */
    public static OperatorKind operator(String name) {
        return new OperatorKind() {
            @Override
            public Description describe() {
                return Description.of(name, "Passes rows on.");
            }

            @Override
            public Operator.Stateless create(Plan step, OperatorContext context) {
                return (input, rows, out) -> out.emit(rows);
            }
        };
    }
}
