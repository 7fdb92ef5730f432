package weir.engine.runtime.query;

import java.util.List;
import weir.engine.runtime.store.ImmutableStateBytes;

/**
 * What a query has yet to pass on, in a checkpoint.
 *
 * @param attachments what it has spilt while paused
 * @param dropped the rows that it has set aside
 * @param version its {@link QueryVersion}, or empty for one that gives all its results
 */
public record CheckpointedPendingResults(
        ImmutableStateBytes state,
        List<String> attachments,
        ImmutableStateBytes dropped,
        ImmutableStateBytes version) {}
