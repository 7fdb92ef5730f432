package weir.api.cluster;

import org.osgi.annotation.versioning.ProviderType;

/** One shard of one stage. */
@ProviderType
public interface StageTask extends ClusterTask {
    void receive(byte[] message);

    /**
     * What gives its sink the results of the last {@link #save}. Run it once that state is part of a completed checkpoint, on the
     * worker's thread. A later one stands for all earlier ones.
     */
    Runnable commit();

    /** No more messages will come, so the next commit is its last. */
    void finish();
}
