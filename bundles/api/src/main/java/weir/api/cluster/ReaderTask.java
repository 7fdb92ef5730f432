package weir.api.cluster;

import org.osgi.annotation.versioning.ProviderType;

/** Reads streams, or a portion of one, and runs the steps that need no exchange. */
@ProviderType
public interface ReaderTask extends ClusterTask {
    /** Reads one batch. False if nothing is at hand: ask again when woken, or within some hundredths of a second. */
    boolean read();

    /** The least of its streams' watermarks. It is {@link EventTime#END} once they have ended. */
    long watermark();

    /** Whether its streams end by themselves. Such a reader should wait for those behind it, or their rows pile up further on. */
    boolean isFinite();
}
