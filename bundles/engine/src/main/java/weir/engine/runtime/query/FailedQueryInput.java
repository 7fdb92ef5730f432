package weir.engine.runtime.query;

import java.util.List;
import weir.engine.runtime.subscription.SubscriptionEndPosition;

/**
 * The input that a live query had when it failed. A restart may still go on with it, so it is counted only when the query is given up.
 *
 * @param held the rows of its open windows
 */
public record FailedQueryInput(long held, List<SubscriptionEndPosition> streams) {}
