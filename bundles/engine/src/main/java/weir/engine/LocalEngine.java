package weir.engine;

import java.net.URL;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import weir.api.cluster.ClusterPlanner;
import weir.api.engine.Engine;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.engine.cluster.task.EngineClusterPlanner;
import weir.engine.planner.plugins.EngineSettings;
import weir.engine.planner.plugins.PluginWhiteboard;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.store.SessionDataFolder;
import weir.engine.runtime.task.TaskSupervisor;
import weir.engine.session.EngineWideServices;
import weir.engine.session.LocalSession;

/** The engine of this process, as plain Java: it needs no framework, only a whiteboard of plug-ins. */
public final class LocalEngine implements Engine, AutoCloseable {
    private final EngineWideServices services;

    /** Each with whoever opened it. */
    private final Map<LocalSession, Object> sessions = new ConcurrentHashMap<>();

    private final Set<Path> dataFolders = ConcurrentHashMap.newKeySet();
    private volatile Options defaults = Options.NONE;

    public LocalEngine(PluginWhiteboard whiteboard, Clock clock) {
        this(whiteboard, clock, resource -> List.of());
    }

    /** @param neighbours gives the resources in and below the folder of one in a bundle */
    LocalEngine(PluginWhiteboard whiteboard, Clock clock, Function<URL, List<URL>> neighbours) {
        services = new EngineWideServices(whiteboard, new TaskSupervisor(), new HeapBudget(), clock, neighbours);
        whiteboard.watch(services.supervisor()::pluginsChanged);
    }

    /** The settings that later sessions start from. */
    void configure(Map<String, String> settings) {
        defaults = Options.of(settings);
    }

    @Override
    public Session open(Map<String, String> settings, Consumer<String> warnings) {
        return open(this, null, settings, warnings);
    }

    @Override
    public Session open(Path data, Map<String, String> settings, Consumer<String> warnings) {
        return open(this, data, settings, warnings);
    }

    Session open(Object owner, @Nullable Path data, Map<String, String> settings, Consumer<String> warnings) {
        Options fixed = Options.of(settings);
        Options weaker = defaults;
        EngineSettings.check(weaker, services.whiteboard().snapshot());
        EngineSettings.check(fixed, services.whiteboard().snapshot());
        SessionDataFolder dataFolder = data == null ? null : SessionDataFolder.open(data, dataFolders);
        var session = new LocalSession(services, weaker, fixed, warnings, dataFolder, sessions::remove);
        try {
            session.restore();
        } catch (RuntimeException failure) {
            Optional.ofNullable(dataFolder).ifPresent(SessionDataFolder::close);
            throw failure;
        }
        sessions.put(session, owner);
        return session;
    }

    @Override
    public List<Query> queries() {
        return sessions.keySet().stream()
                .flatMap(session -> session.queries().stream())
                .toList();
    }

    @Override
    public List<Query> queriesUsing(Set<String> bundles) {
        return queriesUsing(bundles, inNoBundle -> "");
    }

    List<Query> queriesUsing(Set<String> bundles, Function<Class<?>, String> bundleOf) {
        return sessions.keySet().stream()
                .flatMap(session -> session.queriesUsing(bundles, bundleOf))
                .toList();
    }

    @Override
    public List<Engine.Installed> plugins() {
        return services.whiteboard().snapshot().installed();
    }

    void closeSessionsOf(Object owner) {
        sessions.forEach((session, opener) -> {
            if (opener.equals(owner)) {
                session.close();
            }
        });
    }

    /** Closes every session. */
    @Override
    public void close() {
        sessions.keySet().forEach(Session::close);
    }

    public ClusterPlanner planner() {
        return new EngineClusterPlanner(services.whiteboard(), services.clock());
    }
}
