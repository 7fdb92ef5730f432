package weir.engine.share;

import java.util.List;
import weir.engine.store.StoredBytes;

/**
 * The live streams in a checkpoint.
 *
 * @param closedCounts what was read and dropped by the hubs that it does not hold
 */
public record SavedStreams(List<SavedPublisher> hubs, StoredBytes closedCounts) {}
