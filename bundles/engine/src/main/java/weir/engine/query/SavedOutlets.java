package weir.engine.query;

import java.util.List;
import weir.engine.store.Bytes;

/**
 * What a query has yet to pass on, in a checkpoint.
 *
 * @param attachments what it has spilt while paused
 */
public record SavedOutlets(Bytes state, List<String> attachments) {}
