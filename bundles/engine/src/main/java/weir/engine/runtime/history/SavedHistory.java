package weir.engine.runtime.history;

import java.util.List;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * What is kept of one stream or table, in a checkpoint.
 *
 * @param attachments the segments that its state names
 */
public record SavedHistory(String name, boolean ofTable, ImmutableStateBytes state, List<String> attachments) {}
