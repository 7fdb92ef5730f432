package weir.flink;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.streaming.api.operators.collect.AbstractCollectResultBuffer;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.jspecify.annotations.Nullable;

/**
 * The messages that the submitter has fetched. Each is handed on before the next fetch acknowledges it, so a checkpoint holds all that
 * was not. Flink's own buffers acknowledge first, and begin only at a job's first message, so a killed submitter would lose some.
 */
final class FetchedJobOutputBuffer extends AbstractCollectResultBuffer<byte[]> {
    private final Deque<byte[]> messages = new ArrayDeque<>();

    /** The sender takes a new one at each of its starts. */
    private String version = "";

    private long fetched;

    FetchedJobOutputBuffer() {
        super(BytePrimitiveArraySerializer.INSTANCE);
    }

    @Override
    public void dealWithResponse(CollectCoordinationResponse response, long first) throws IOException {
        if (!response.getVersion().equals(version)) {
            version = response.getVersion();
            fetched = response.getLastCheckpointedOffset();
        }
        List<byte[]> fresh = response.getResults(BytePrimitiveArraySerializer.INSTANCE).stream()
                .skip(Math.max(0, fetched - first))
                .toList();
        messages.addAll(fresh);
        fetched += fresh.size();
    }

    @Override
    public byte @Nullable [] next() {
        return messages.poll();
    }

    @Override
    public long getOffset() {
        return fetched;
    }

    @Override
    public String getVersion() {
        return version;
    }

    @Override
    protected void sinkRestarted(long checkpointed) {}

    @Override
    protected void maintainVisibility(long visible, long checkpointed) {}
}
