package weir.engine.planner.plugins;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The plug-ins that one operator, source or sink was made from. Each look-up gives the same one from then on, so its owner decides
 * when to change over. Nothing else that runs holds a plug-in, and a bundle that has left can be collected.
 */
public final class PluginsUsedByQuery {
    private final Supplier<PluginRegistrySnapshot> current;
    private final Map<PluginReference, PluginRegistrySnapshot.RegisteredPlugin> used = new ConcurrentHashMap<>();

    private final Set<Class<?>> services = ConcurrentHashMap.newKeySet();

    public PluginsUsedByQuery(Supplier<PluginRegistrySnapshot> current) {
        this.current = current;
    }

    PluginRegistrySnapshot plugins() {
        return current.get().notedBy(this);
    }

    Optional<PluginRegistrySnapshot.RegisteredPlugin> pin(
            PluginReference reference, Supplier<Optional<PluginRegistrySnapshot.RegisteredPlugin>> winner) {
        return Optional.ofNullable(
                used.computeIfAbsent(reference, first -> winner.get().orElse(null)));
    }

    void note(Object service) {
        services.add(service.getClass());
    }

    /** The classes of the services that plug-ins have said they use. */
    public Set<Class<?>> services() {
        return Set.copyOf(services);
    }

    /** Each with the bundle that met it. */
    public Map<PluginReference, String> references() {
        var references = new HashMap<PluginReference, String>();
        used.forEach((reference, plugin) -> references.put(reference, plugin.bundle()));
        return references;
    }

    /** Whether each is still the one of its name that wins. */
    public boolean isCurrent() {
        PluginRegistrySnapshot now = current.get();
        try {
            return used.entrySet().stream()
                    .allMatch(entry -> now.best(
                                    entry.getKey().point(), entry.getKey().name())
                            .filter(entry.getValue()::isSame)
                            .isPresent());
        } catch (RuntimeException | LinkageError whileDeclining) {
            // The owner asks again as it changes over, where a failure reaches its own queries and no others.
            return false;
        }
    }

    /** Whether each is still on offer, outranked or not. */
    public boolean isIntact() {
        PluginRegistrySnapshot now = current.get();
        return used.entrySet().stream()
                .allMatch(entry -> now.rivals(entry.getKey()).stream().anyMatch(entry.getValue()::isSame));
    }
}
