package weir.engine.runtime.context;

import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.plan.Plan;
import weir.engine.planner.plugins.MissingPluginException;
import weir.engine.planner.plugins.PluginReference;
import weir.engine.planner.plugins.PluginRegistrySnapshot;
import weir.engine.planner.plugins.PluginsUsedByQuery;

/**
 * Keeps track of the plug-ins behind something that runs, across their comings and goings. Its owner's thread changes it, and any may
 * read it.
 */
public final class PluginDependencyTracker {
    private final RuntimeEnvironment environment;
    private final Supplier<PluginRegistrySnapshot> offered;
    private final Map<PluginReference, String> references = new ConcurrentHashMap<>();
    private volatile @Nullable PluginsUsedByQuery plugins;
    private volatile String obstacle = "";

    /** Makes the thing that runs. */
    @FunctionalInterface
    public interface InstanceFactory<T> {
        T make(RuntimeEnvironment environment) throws IOException;
    }

    /** @param known the needs that show in the plan. Others are learnt as they are looked up */
    public PluginDependencyTracker(RuntimeEnvironment environment, Collection<PluginReference> known) {
        this(environment, known, environment::plugins);
    }

    /** For the operator of a step, which is made by a kind that accepts it. */
    public PluginDependencyTracker(RuntimeEnvironment environment, Collection<PluginReference> known, Plan step) {
        this(environment, known, () -> environment.plugins().forStep(step));
    }

    private PluginDependencyTracker(
            RuntimeEnvironment environment,
            Collection<PluginReference> known,
            Supplier<PluginRegistrySnapshot> offered) {
        this.environment = environment;
        this.offered = offered;
        known.forEach(
                reference -> references.put(reference, offered.get().bundleOf(reference.point(), reference.name())));
    }

    /** Whether what was made stands, and would be made of the same plug-ins now. */
    public boolean isCurrent() {
        PluginsUsedByQuery held = plugins;
        return held != null && held.isCurrent();
    }

    /** Whether it holds a plug-in that has left. */
    public boolean holdsDeparted() {
        PluginsUsedByQuery held = plugins;
        return held != null && !held.isIntact();
    }

    /** Why nothing can be made, or else the empty text. */
    public String obstacle() {
        return obstacle;
    }

    public Set<String> bundles() {
        learn();
        return Set.copyOf(references.values());
    }

    /** Makes a new one. If a plug-in is missing, it lets go of the others and notes the obstacle. If the factory throws, nothing changes. */
    public <T> Optional<T> make(InstanceFactory<T> factory) throws IOException {
        learn();
        PluginsUsedByQuery fresh = new PluginsUsedByQuery(offered);
        RuntimeEnvironment noting = environment.over(environment.noting(fresh));
        Optional<PluginReference> missing = references.keySet().stream()
                .filter(reference -> noting.plugins()
                        .find(reference.point(), reference.name())
                        .isEmpty())
                .min(Comparator.comparing(PluginReference::toString));
        if (missing.isPresent()) {
            release(missing.get() + " has left with " + references.get(missing.get())
                    + "; install or start a bundle that has it");
            return Optional.empty();
        }
        try {
            T made = factory.make(noting);
            plugins = fresh;
            obstacle = "";
            return Optional.of(made);
        } catch (MissingPluginException upstream) {
            release(String.valueOf(upstream.getMessage()));
            return Optional.empty();
        }
    }

    /** What was made has been thrown away. */
    public void release(String why) {
        learn();
        plugins = null;
        obstacle = why;
    }

    private void learn() {
        PluginsUsedByQuery held = plugins;
        if (held != null) {
            references.putAll(held.references());
        }
    }
}
