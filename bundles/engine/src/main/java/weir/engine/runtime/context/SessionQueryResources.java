package weir.engine.runtime.context;

import org.jspecify.annotations.Nullable;
import weir.engine.runtime.history.KeptHistories;
import weir.engine.runtime.store.HeapBudget;
import weir.engine.runtime.store.SessionDataFolder;

/** What a session gives each query that it runs. */
public record SessionQueryResources(
        @Nullable SessionDataFolder dataFolder,
        HeapBudget heap,
        RunningSessionView statistics,
        @Nullable KeptHistories histories) {
    public static SessionQueryResources ofNoSession() {
        return new SessionQueryResources(null, new HeapBudget(), RunningSessionView.NOBODY, null);
    }
}
