package weir.engine.runtime.subscription;

import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * The intake of a live stream in a checkpoint.
 *
 * @param id also the name of its journal
 * @param batches how many it has published
 * @param counts its {@link LiveStreamIntakeCounts}, or empty if they are not known
 */
public record CheckpointedStreamIntake(
        String id, String stream, long batches, ImmutableStateBytes state, ImmutableStateBytes counts) {}
