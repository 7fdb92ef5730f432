package weir.engine.runtime.subscription;

import java.util.List;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * The live streams in a checkpoint.
 *
 * @param closedCounts what was read and dropped by the publishers that it does not hold
 */
public record CheckpointedLiveStreams(List<CheckpointedStreamIntake> publishers, ImmutableStateBytes closedCounts) {}
