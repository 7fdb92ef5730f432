/** The running steps of one thread or one task on a cluster, and the changes that can be made to them between two batches. */
@NullMarked
package weir.engine.runtime.graph;

import org.jspecify.annotations.NullMarked;
