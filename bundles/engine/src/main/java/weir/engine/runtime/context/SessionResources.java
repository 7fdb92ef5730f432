package weir.engine.runtime.context;

import org.jspecify.annotations.Nullable;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.store.SessionDataFolder;

/** What a session gives each query that it runs. */
public record SessionResources(@Nullable SessionDataFolder dataFolder, HeapBudget heap, SessionStatistics statistics) {
    public static SessionResources ofNoSession() {
        return new SessionResources(null, new HeapBudget(), SessionStatistics.NOBODY);
    }
}
