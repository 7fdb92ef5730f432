package weir.engine.runtime.subscription;

import java.util.List;
import weir.engine.runtime.store.StoredBytes;

/**
 * The live streams in a checkpoint.
 *
 * @param closedCounts what was read and dropped by the publishers that it does not hold
 */
public record SavedStreams(List<SavedPublisher> publishers, StoredBytes closedCounts) {}
