/** The tasks of a query on a cluster, and the messages between them. The cluster's host does all that involves another machine. */
@NullMarked
package weir.engine.cluster.task;

import org.jspecify.annotations.NullMarked;
