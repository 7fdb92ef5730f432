package weir.api.cluster;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Makes the tasks of one query. One thread at a time uses it, and each task. What fails throws a {@link RunException}. */
@ProviderType
public interface TaskFactory {
    /** @param state one of {@link ClusterQuery#readers}, or what a reader has saved */
    ReaderTask reader(byte[] state, MessageChannel channel, Runnable wake);

    /**
     * @param stage from 1
     * @param state what that shard's worker has saved, or null at the first start
     * @param committed whether the {@link StageTask#commit} of that state is known to have run, as after a clean stop
     */
    StageTask worker(int stage, int shard, byte @Nullable [] state, boolean committed, MessageChannel channel);
}
