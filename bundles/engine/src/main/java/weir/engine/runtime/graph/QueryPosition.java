package weir.engine.runtime.graph;

import java.util.List;
import weir.engine.runtime.subscription.SubscriptionEndPosition;

/**
 * How far a live query has got.
 *
 * @param watermark that of its results
 * @param streams its places in those that have not ended
 */
public record QueryPosition(long watermark, List<SubscriptionEndPosition> streams, boolean replaying) {}
