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
import weir.engine.planner.plugins.QueryEnvironment;
import weir.engine.runtime.context.RuntimeEnvironment;
import weir.engine.runtime.context.SessionResources;

/** A whiteboard with no bundle behind it, a clock that a test sets, and the warnings so far. */
public final class FakeSurroundings {
    public final PluginWhiteboard whiteboard = new PluginWhiteboard();
    public final List<String> warnings = new CopyOnWriteArrayList<>();
    public volatile long now = Instant.parse("2024-03-01T00:00:00Z").toEpochMilli();

    public FakeSurroundings with(Plugin... plugins) {
        for (Plugin plugin : plugins) {
            whiteboard.add(plugin, plugin, "fake", 0);
        }
        return this;
    }

    /** @param settings keys and values in turn */
    public QueryEnvironment planning(String... settings) {
        InstantSource time = () -> Instant.ofEpochMilli(now);
        return new QueryEnvironment(
                whiteboard::snapshot,
                SyntaxTrees.options(settings),
                time.withZone(ZoneOffset.UTC),
                (topic, message) -> warnings.add(message),
                QueryEnvironment.Mode.TRANSIENT);
    }

    public RuntimeEnvironment running(String... settings) {
        return new RuntimeEnvironment(planning(settings), SessionResources.ofNoSession());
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
