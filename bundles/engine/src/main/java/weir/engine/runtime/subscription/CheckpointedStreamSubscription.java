package weir.engine.runtime.subscription;

import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * A subscription in a checkpoint.
 *
 * @param batches how many of its publisher's batches it accounts for
 * @param state its positions in the log
 * @param log the entries at those positions. It is one object for all the subscriptions that were saved together, and is stored once. A query
 *     that has failed is carried into later checkpoints with the log as it was then
 * @param attachments the segments that the log names
 */
public record CheckpointedStreamSubscription(
        String publisher, long batches, ImmutableStateBytes state, ImmutableStateBytes log, List<String> attachments) {

    /**
     * @param watermark the last that its reader was given
     * @param streamRows how many rows the stream had when the backlog stopped following its log
     * @param replay its place in the stream's history, if it has yet to get to its backlog
     * @param streamWatermark the stream's at that moment
     */
    public static ImmutableStateBytes stateOf(
            SubscriptionBacklog backlog,
            long watermark,
            long streamRows,
            long streamWatermark,
            byte @Nullable [] replay) {
        return ImmutableStateBytes.of(out -> {
            out.writeLong(watermark);
            out.writeLong(streamRows);
            out.writeLong(streamWatermark);
            backlog.save(out);
            ChecksummedSections.writeOptional(out, replay);
        });
    }
}
