package weir.engine.runtime.graph;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weir.api.time.EventTime;
import weir.engine.runtime.subscription.CheckpointedStreamSubscription;

/**
 * A node in a checkpoint. Queries that share one have the same object.
 *
 * @param told the last watermark that a step was given
 * @param state null for one that starts from nothing
 * @param subscription for a live stream that has not ended
 */
public record SavedGraphNode(
        long told,
        long watermark,
        @Nullable SavedOperatorState state,
        @Nullable Supplier<CheckpointedStreamSubscription> subscription) {
    static final SavedGraphNode FRESH = new SavedGraphNode(EventTime.BEGINNING, EventTime.BEGINNING, null, null);

    boolean holdsState() {
        return state != null && !state.isEmpty();
    }
}
