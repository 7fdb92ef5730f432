/** Lays a plan out for a cluster: which steps run in shards, and how rows get from one task to the next in their order. */
@NullMarked
package weir.engine.cluster.layout;

import org.jspecify.annotations.NullMarked;
