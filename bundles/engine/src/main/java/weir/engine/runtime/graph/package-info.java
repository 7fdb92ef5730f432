/** The running steps of the queries on one thread, and the changes that can be made to them between two batches. */
@NullMarked
package weir.engine.runtime.graph;

import org.jspecify.annotations.NullMarked;
