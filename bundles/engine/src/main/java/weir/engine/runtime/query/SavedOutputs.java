package weir.engine.runtime.query;

import java.util.List;
import weir.engine.runtime.store.StoredBytes;

/**
 * What a query has yet to pass on, in a checkpoint.
 *
 * @param attachments what it has spilt while paused
 * @param dropped the rows that it has set aside
 */
public record SavedOutputs(StoredBytes state, List<String> attachments, StoredBytes dropped) {}
