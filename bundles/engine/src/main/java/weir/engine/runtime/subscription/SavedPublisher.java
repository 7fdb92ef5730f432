package weir.engine.runtime.subscription;

import weir.engine.runtime.store.StoredBytes;

/**
 * The intake of a live stream in a checkpoint.
 *
 * @param id also the name of its journal
 * @param batches how many it has published
 * @param counts its {@link PublisherCounts}, or empty if they are not known
 */
public record SavedPublisher(String id, String stream, long batches, StoredBytes state, StoredBytes counts) {}
