package weir.engine.plugins;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Library;
import weir.api.plugin.Plugin;

/** The services that come and go. Whoever uses plug-ins takes a snapshot, which does not change under it. */
public final class Whiteboard {
    private final Map<Object, List<Plugins.Offer>> offers = new LinkedHashMap<>();
    private @Nullable Plugins snapshot;

    /**
     * Adds or replaces a service. On equal rankings, the one that was added first wins.
     *
     * @param key tells this service from the others
     * @param service a {@link Plugin} or a {@link Library}
     */
    public void add(Object key, Object service, String bundle, int ranking) {
        List<Plugin> plugins = service instanceof Library library ? library.plugins() : List.of((Plugin) service);
        var offered = new ArrayList<Plugins.Offer>();
        for (Plugin plugin : plugins) {
            for (ExtensionPoint<?> point : ExtensionPoint.ALL) {
                if (point.type().isInstance(plugin)) {
                    offered.add(new Plugins.Offer(point, plugin, plugin.describe(), bundle, ranking));
                }
            }
        }
        synchronized (this) {
            offers.put(key, offered);
            snapshot = null;
        }
    }

    public synchronized void remove(Object key) {
        offers.remove(key);
        snapshot = null;
    }

    public synchronized Plugins snapshot() {
        if (snapshot == null) {
            snapshot =
                    new Plugins(offers.values().stream().flatMap(List::stream).toList());
        }
        return snapshot;
    }
}
