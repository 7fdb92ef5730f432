package weir.engine.runtime.context;

import org.jspecify.annotations.Nullable;

/**
 * A task's place on a cluster.
 *
 * @param number among its peers, from 0
 * @param peers the readers of its stream or the shards of its stage, itself included
 * @param portion of its stream, as the source described it; null for all of it
 */
public record ClusterTaskAssignment(int number, int peers, byte @Nullable [] portion) {}
