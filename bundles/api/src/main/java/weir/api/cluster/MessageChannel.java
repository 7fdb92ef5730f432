package weir.api.cluster;

import org.osgi.annotation.versioning.ConsumerType;

/** Carries messages. Those from one task to one address must keep their order. */
@ConsumerType
@FunctionalInterface
public interface MessageChannel {
    /** In the place of a stage: the message is for {@link ClusterQuery#receive}. */
    int SUBMITTER = 0;

    void send(int stage, int shard, byte[] message);
}
