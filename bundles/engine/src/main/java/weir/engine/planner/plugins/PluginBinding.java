package weir.engine.planner.plugins;

import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of the plug-ins behind something that runs, across their comings and goings. Its owner's thread changes it, and any may
 * read it.
 */
public final class PluginBinding {
    private final QueryEnvironment environment;
    private final Map<PluginReference, String> needs = new ConcurrentHashMap<>();
    private volatile @Nullable UsedPlugins usage;
    private volatile String obstacle = "";

    /** Makes the thing that runs. */
    @FunctionalInterface
    public interface Maker<T> {
        T make(QueryEnvironment environment) throws IOException;
    }

    /** @param known the needs that show in the plan. Others are learnt as they are looked up */
    public PluginBinding(QueryEnvironment environment, Collection<PluginReference> known) {
        this.environment = environment;
        known.forEach(need -> needs.put(need, environment.plugins().bundleOf(need.point(), need.name())));
    }

    /** Whether what was made stands, and would be made of the same plug-ins now. */
    public boolean isCurrent() {
        UsedPlugins held = usage;
        return held != null && held.isCurrent();
    }

    /** Whether it holds a plug-in that has left. */
    public boolean holdsDeparted() {
        UsedPlugins held = usage;
        return held != null && !held.isIntact();
    }

    /** Why nothing can be made, or else the empty text. */
    public String obstacle() {
        return obstacle;
    }

    public Set<String> bundles() {
        learn();
        return Set.copyOf(needs.values());
    }

    /** Makes a new one. If a plug-in is missing, it lets go of the others and notes the obstacle. If the maker throws, nothing changes. */
    public <T> Optional<T> make(Maker<T> maker) throws IOException {
        learn();
        UsedPlugins fresh = environment.newUsage();
        QueryEnvironment noting = environment.noting(fresh);
        Optional<PluginReference> missing = needs.keySet().stream()
                .filter(need -> noting.plugins().find(need.point(), need.name()).isEmpty())
                .min(Comparator.comparing(PluginReference::toString));
        if (missing.isPresent()) {
            letGo(missing.get() + " has left with " + needs.get(missing.get())
                    + "; install or start a bundle that has it");
            return Optional.empty();
        }
        T made = maker.make(noting);
        usage = fresh;
        obstacle = "";
        return Optional.of(made);
    }

    /** What was made has been thrown away. */
    public void letGo(String why) {
        learn();
        usage = null;
        obstacle = why;
    }

    private void learn() {
        UsedPlugins held = usage;
        if (held != null) {
            needs.putAll(held.needs());
        }
    }
}
