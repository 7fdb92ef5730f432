/** The results that wait for a sink, and how each comes to be written once: across failures, refusals, restarts and changes of the sink. */
@NullMarked
package weir.engine.runtime.sink;

import org.jspecify.annotations.NullMarked;
