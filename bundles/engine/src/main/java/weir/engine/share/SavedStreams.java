package weir.engine.share;

import java.util.List;
import weir.engine.store.Bytes;

/**
 * The live streams in a checkpoint.
 *
 * @param closedCounts what was read and dropped by the hubs that it does not hold
 */
public record SavedStreams(List<SavedHub> hubs, Bytes closedCounts) {}
