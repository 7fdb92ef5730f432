package weir.engine.planner.plugins;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;

/** The services that come and go. Whoever uses plug-ins takes a snapshot, and does not keep it. */
public final class PluginWhiteboard {
    private final Map<Object, List<PluginRegistrySnapshot.RegisteredPlugin>> registeredPlugins = new LinkedHashMap<>();
    private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
    private final AtomicLong services = new AtomicLong();
    private volatile @Nullable PluginRegistrySnapshot snapshot;

    /** Has something run after each change, on the thread that made it and under no lock. */
    public void watch(Runnable watcher) {
        watchers.add(watcher);
    }

    /**
     * Adds or replaces a service. On equal rankings, the one that was added first wins.
     *
     * @param key tells this service from the others
     * @param service a {@link Plugin} or a {@link Library}
     */
    public void add(Object key, Object service, String bundle, int ranking) {
        List<Plugin> plugins = service instanceof Library library ? library.plugins() : List.of((Plugin) service);
        long number = services.incrementAndGet();
        var offered = new ArrayList<PluginRegistrySnapshot.RegisteredPlugin>();
        for (Plugin plugin : plugins) {
            for (ExtensionPoint<?> point : ExtensionPoint.ALL) {
                if (point.type().isInstance(plugin)) {
                    offered.add(new PluginRegistrySnapshot.RegisteredPlugin(
                            point, plugin, plugin.describe(), bundle, ranking, number));
                }
            }
        }
        synchronized (this) {
            registeredPlugins.put(key, offered);
            snapshot = null;
        }
        watchers.forEach(Runnable::run);
    }

    public void remove(Object key) {
        synchronized (this) {
            registeredPlugins.remove(key);
            snapshot = null;
        }
        watchers.forEach(Runnable::run);
    }

    public PluginRegistrySnapshot snapshot() {
        PluginRegistrySnapshot known = snapshot;
        return known != null ? known : takeSnapshot();
    }

    private synchronized PluginRegistrySnapshot takeSnapshot() {
        if (snapshot == null) {
            snapshot = new PluginRegistrySnapshot(
                    registeredPlugins.values().stream().flatMap(List::stream).toList());
        }
        return snapshot;
    }
}
