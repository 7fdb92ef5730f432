package weir.engine.runtime.subscription;

import org.jspecify.annotations.Nullable;
import weir.engine.runtime.history.SavedHistory;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * The intake of a live stream in a checkpoint.
 *
 * @param id also the name of its journal
 * @param batches how many it has published
 * @param counts its {@link LiveStreamIntakeCounts}, or empty if they are not known
 * @param history its stream's at that moment, if it adds to one
 */
public record CheckpointedStreamIntake(
        String id,
        String stream,
        long batches,
        ImmutableStateBytes state,
        ImmutableStateBytes counts,
        @Nullable SavedHistory history) {}
