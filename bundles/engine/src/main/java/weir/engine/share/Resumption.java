package weir.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import weir.api.algebra.Scan;
import weir.engine.plugins.Environment;

/** Gives restored readers their taps, and restores each hub for the first. */
public final class Resumption {
    private final Shared shared;
    private final Map<String, SavedHub> saved;
    private final Map<String, Hub> hubs = new HashMap<>();

    public Resumption(Shared shared, List<SavedHub> saved) {
        this.shared = shared;
        this.saved = saved.stream().collect(Collectors.toMap(SavedHub::id, hub -> hub));
    }

    public Tap tap(SavedTap tap, Scan scan, Environment environment) {
        Hub hub = hubs.computeIfAbsent(tap.hub(), id -> Hub.restored(requireNonNull(saved.get(id)), scan, environment));
        Tap made = shared.tap(hub, environment);
        hub.attach(made, tap);
        return made;
    }
}
