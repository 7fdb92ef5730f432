/** Runs a job's plans as one graph, on one thread. */
@NullMarked
package weir.engine.run;

import org.jspecify.annotations.NullMarked;
