package weir.api.cluster;

import org.osgi.annotation.versioning.ProviderType;

/** What readers and workers have in common. */
@ProviderType
public interface ClusterTask extends AutoCloseable {
    /** Sends its watermarks. Rows are sent at once, but no window closes without this, so call it often, and last of all. */
    void flush();

    /** Its state, which is consistent with the messages that it has taken and sent. */
    byte[] save();

    /** How many rows it has taken in since it was made. */
    long rows();

    /** An estimate of the heap that its state holds, in bytes. */
    long footprint();

    @Override
    void close();
}
