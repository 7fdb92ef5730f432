package weir.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ServiceScope;
import weir.api.cluster.ClusterPlanner;
import weir.api.cluster.ClusterQuery;
import weir.api.cluster.TaskFactory;
import weir.api.engine.Engine;
import weir.api.engine.Query;
import weir.api.engine.Session;

/** The engine as one bundle sees it, so that what the bundle opened ends with it. */
@Component(
        service = {Engine.class, ClusterPlanner.class},
        scope = ServiceScope.BUNDLE)
public final class BundleScopedEngine implements Engine, ClusterPlanner {
    private final LocalEngine engine;

    @Activate
    public BundleScopedEngine(@Reference EngineOsgiComponent component) {
        engine = component.engine();
    }

    @Deactivate
    void deactivate() {
        engine.closeSessionsOf(this);
    }

    @Override
    public Session open(Map<String, String> settings, Consumer<String> warnings) {
        return engine.open(this, null, settings, warnings);
    }

    @Override
    public Session open(Path data, Map<String, String> settings, Consumer<String> warnings) {
        return engine.open(this, data, settings, warnings);
    }

    @Override
    public List<Query> queries() {
        return engine.queries();
    }

    @Override
    public List<Query> queriesUsing(Set<String> bundles) {
        return engine.queriesUsing(
                bundles,
                type -> Optional.ofNullable(FrameworkUtil.getBundle(type))
                        .map(Bundle::getSymbolicName)
                        .orElse(""));
    }

    @Override
    public List<Engine.Installed> plugins() {
        return engine.plugins();
    }

    @Override
    public ClusterQuery divide(Query query, int shards) {
        return engine.planner().divide(query, shards);
    }

    @Override
    public List<ClusterQuery> resume(List<ClusterQuery> queries, List<String> savedPlans) {
        return engine.planner().resume(queries, savedPlans);
    }

    @Override
    public void checkSinks(List<Query> queries) {
        engine.planner().checkSinks(queries);
    }

    @Override
    public TaskFactory open(byte[] blueprint) {
        return engine.planner().open(blueprint);
    }
}
